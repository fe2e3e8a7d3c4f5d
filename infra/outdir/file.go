package outdir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// ErrExists means that a file is in the way.
var ErrExists = errors.New("already exists; choose another file with --out, or replace it with --force")

// CheckFile reports whether WriteFile would refuse the path. Call it before the work.
func CheckFile(path string, replace bool) error {
	if !replace && exists(path) {
		return fmt.Errorf("%s %w", path, ErrExists)
	}
	return nil
}

// WriteFile makes a single file appear whole or not at all, with any folders that it needs.
func WriteFile(path string, replace bool, write func(io.Writer) error) error {
	temporary := filepath.Join(filepath.Dir(path), ".lesionlab-"+rand.Text())
	defer func() { _ = os.Remove(temporary) }()
	if err := writeSynced(temporary, write); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, causeOf(err))
	}
	// A link never replaces a file. Where a file system has no links, looking first must do.
	if !replace && os.Link(temporary, path) == nil {
		return nil
	}
	if err := CheckFile(path, replace); err != nil {
		return err
	}
	if err := os.Rename(temporary, path); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, causeOf(err))
	}
	return nil
}
