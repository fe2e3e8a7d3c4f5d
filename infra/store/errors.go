package store

import "errors"

var (
	// ErrNotFound means that nothing is stored under the key.
	ErrNotFound = errors.New("no such object")
	// ErrCorrupt means that the object is not what was saved under its key.
	// Saving it again repairs it.
	ErrCorrupt = errors.New("object is corrupt")
	// ErrUnknownFormat means that the object is intact but was written by a
	// release with another format.
	ErrUnknownFormat = errors.New("unknown object format")
)

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

// MarkPermanent returns an error that reads like err and satisfies [Permanent].
func MarkPermanent(err error) error { return permanentError{err} }

// Permanent reports whether a retry cannot help until a person acts, as with a
// full disk, a refused permission, a missing bucket or an unknown format.
func Permanent(err error) bool {
	_, ok := errors.AsType[permanentError](err)
	return ok
}

// Lacking reports whether saving the object again would cure the error.
func Lacking(err error) bool { return errors.Is(err, ErrNotFound) || errors.Is(err, ErrCorrupt) }
