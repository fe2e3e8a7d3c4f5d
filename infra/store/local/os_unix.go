//go:build unix

package local

import (
	"errors"
	"os"
	"syscall"
)

var permanentErrnos = []syscall.Errno{
	syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG, syscall.EROFS,
	syscall.ENOTDIR, syscall.EISDIR, syscall.EEXIST, syscall.EXDEV, syscall.ENAMETOOLONG,
}

// syncFolder makes a rename survive a power cut.
func syncFolder(name string) error {
	folder, err := os.Open(name)
	if err != nil {
		return err
	}
	defer folder.Close()
	err = folder.Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil // some network file systems cannot sync folders
	}
	return err
}
