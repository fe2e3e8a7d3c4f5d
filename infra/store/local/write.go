package local

import (
	"os"
	"path/filepath"
	"time"
)

const (
	// temporaryFolder is not a valid key, so listings never show it.
	temporaryFolder = ".lesionlab-tmp"
	// abandonedAfter is far longer than any live writer leaves a file untouched.
	abandonedAfter = time.Hour
)

func (b *Backend) writeAtomically(file string, parts [][]byte) error {
	temporaries := filepath.Join(b.root, temporaryFolder)
	for _, folder := range []string{temporaries, filepath.Dir(file)} {
		if err := os.MkdirAll(folder, folderMode); err != nil {
			return err
		}
	}
	temporary, err := os.CreateTemp(temporaries, "")
	if err != nil {
		return err
	}
	if err = writeAndClose(temporary, parts); err == nil {
		err = os.Rename(temporary.Name(), file)
	}
	if err != nil {
		_ = os.Remove(temporary.Name()) // if this fails too, a later sweep takes it
		return err
	}
	return syncFolder(filepath.Dir(file))
}

func writeAndClose(file *os.File, parts [][]byte) (err error) {
	defer func() {
		if closeErr := file.Close(); err == nil {
			err = closeErr
		}
	}()
	for _, part := range parts {
		if _, err := file.Write(part); err != nil {
			return err
		}
	}
	return file.Sync()
}

// sweepTemporaries removes what killed processes left. It ignores errors, since
// the store may be read-only or another process may be sweeping too.
func (b *Backend) sweepTemporaries() {
	folder := filepath.Join(b.root, temporaryFolder)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
