// Package store keeps checksummed objects under keys, in a folder or a bucket.
//
// A [Backend] moves bytes; a [Store] wraps them in an envelope, so that what
// is loaded is exactly what was saved under that key, or an error.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"
)

// probeTimeout bounds each step of a probe.
const probeTimeout = 5 * time.Second

// A Store saves and loads verified objects. It is safe for concurrent use.
type Store struct {
	backend Backend
	// cache is nil unless [Store.WithCache] made the store.
	cache *cache
}

// New returns a store that keeps its objects in backend.
func New(backend Backend) *Store { return &Store{backend: backend} }

// Location is the absolute folder or URL that opens this store again.
func (s *Store) Location() string { return s.backend.Location() }

// Save stores the parts as one payload, atomically replacing any earlier one.
func (s *Store) Save(ctx context.Context, key string, parts ...[]byte) error {
	return s.describe("save "+key, s.save(ctx, key, parts...))
}

// Load returns the payload saved under key, aligned for any numeric type. The
// error may wrap [ErrNotFound], [ErrCorrupt] or [ErrUnknownFormat].
func (s *Store) Load(ctx context.Context, key string) ([]byte, error) {
	payload, err := s.load(ctx, key)
	return payload, s.describe("load "+key, err)
}

// List returns the sorted keys that start with prefix, without verifying
// their objects. The prefix may end in the middle of a name.
func (s *Store) List(ctx context.Context, prefix string) ([]string, error) {
	objects, err := s.Objects(ctx, prefix)
	var keys []string
	for _, object := range objects {
		keys = append(keys, object.Key)
	}
	return keys, err
}

// Objects is [Store.List] with sizes.
func (s *Store) Objects(ctx context.Context, prefix string) ([]Object, error) {
	objects, err := s.backend.List(ctx, prefix)
	return objects, s.describe("list "+prefix+"*", err)
}

// Delete removes the object saved under key. A missing object is not an error.
func (s *Store) Delete(ctx context.Context, key string) error {
	return s.describe("delete "+key, s.backend.Delete(ctx, key))
}

// Probe lists, then writes, reads and deletes a small object, so that an unusable
// store is reported within seconds and before any work is done.
func (s *Store) Probe(ctx context.Context) error {
	key := "probe-" + strings.ToLower(rand.Text())
	step := func(ctx context.Context, action string, do func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		return s.describe(action, do(ctx))
	}

	// Listing comes first because some S3 servers create a bucket on the first
	// write, which would hide a misspelt name.
	if err := step(ctx, "open", func(ctx context.Context) error {
		_, err := s.backend.List(ctx, key)
		return err
	}); err != nil {
		return err
	}
	if err := step(ctx, "write", func(ctx context.Context) error { return s.save(ctx, key) }); err != nil {
		return err
	}
	readErr := step(ctx, "read", func(ctx context.Context) error {
		_, err := s.load(ctx, key)
		return err
	})
	deleteErr := step(context.WithoutCancel(ctx), "delete", func(ctx context.Context) error {
		return s.backend.Delete(ctx, key)
	})
	return cmp.Or(readErr, deleteErr)
}

func (s *Store) save(ctx context.Context, key string, parts ...[]byte) error {
	header := newHeader(formatVersion, key, parts)
	return s.backend.Put(ctx, key, append([][]byte{header}, parts...)...)
}

func (s *Store) load(ctx context.Context, key string) ([]byte, error) {
	object, err := s.backend.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	return payloadOf(key, object)
}

func (s *Store) describe(action string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("store %s: cannot %s: %w", s.Location(), action, err)
}
