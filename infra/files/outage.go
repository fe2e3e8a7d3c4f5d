package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync/atomic"
)

// Outage is a failure of the service that holds a file, which says nothing about the file itself.
type Outage struct{ error }

func (o *Outage) Unwrap() error { return o.error }

// IsOutage reports whether an error is or wraps an [Outage].
func IsOutage(err error) bool {
	_, found := errors.AsType[*Outage](err)
	return found
}

// Watched returns the path, and a function that gives the first [Outage] met through it or through
// any path reached from it. Readers may reword an error, or take it for a file's absence.
func (p Path) Watched() (Path, func() error) {
	p.outage = &atomic.Pointer[Outage]{}
	return p, func() error {
		if outage := p.outage.Load(); outage != nil {
			return outage
		}
		return nil
	}
}

// note returns the cause of an error, and remembers it if it is an outage.
func (p Path) note(err error) error {
	err = causeOf(err)
	isAnswer := err == nil || errors.Is(err, io.EOF) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid)
	if p.outage != nil && !isAnswer && (!p.IsLocal() || errors.Is(err, ErrOutside)) {
		p.outage.CompareAndSwap(nil, &Outage{fmt.Errorf("%s: %w", p, err)})
	}
	return err
}

type watchedFile struct {
	file io.ReaderAt
	path Path
}

func (w watchedFile) ReadAt(into []byte, offset int64) (int, error) {
	n, err := w.file.ReadAt(into, offset)
	return n, w.path.note(err)
}
