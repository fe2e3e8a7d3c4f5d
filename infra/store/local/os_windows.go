package local

import (
	"syscall"

	"golang.org/x/sys/windows"
)

var permanentErrnos = []syscall.Errno{
	windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED,
	windows.ERROR_WRITE_PROTECT, syscall.ENOTDIR,
}

// syncFolder does nothing, because Windows cannot sync a folder.
func syncFolder(string) error { return nil }
