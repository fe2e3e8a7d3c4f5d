package store

import (
	"context"
	"slices"
	"strings"
)

// An Object is an entry of a listing.
type Object struct {
	Key   string
	Bytes int64
}

// SortObjects puts a listing in the byte order of its keys.
func SortObjects(objects []Object) {
	slices.SortFunc(objects, func(a, b Object) int { return strings.Compare(a.Key, b.Key) })
}

// A Backend holds bytes under keys. It is safe for concurrent use, also by
// several processes.
//
// Every method refuses a key that fails [CheckKey] or a prefix that fails
// [CheckPrefix], and does nothing once its context has ended. An error states
// only the cause, in one line; [Store] adds the location and the key. Errors
// that a retry cannot cure go through [MarkPermanent].
type Backend interface {
	// Get returns the object in a new slice, or ErrNotFound.
	Get(ctx context.Context, key string) ([]byte, error)

	// Put stores the parts, joined, replacing any earlier object. It is
	// atomic: a reader sees the whole of one object or none, even after a
	// failure or a crash. It neither keeps nor changes the parts. A key must
	// not also be a folder of other keys, as "a" is for "a/b".
	Put(ctx context.Context, key string, parts ...[]byte) error

	// List returns, in byte order, all objects whose keys start with prefix, which
	// may be empty or end in the middle of a name. It includes every finished Put.
	List(ctx context.Context, prefix string) ([]Object, error)

	// Delete removes the object. A missing object is not an error.
	Delete(ctx context.Context, key string) error

	// Location is the absolute folder or URL that opens this backend again.
	Location() string
}
