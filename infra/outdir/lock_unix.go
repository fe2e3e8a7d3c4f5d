//go:build unix

package outdir

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// lock makes other runs wait for a folder until the returned function is called, or this process
// dies. An absent folder, or one on a file system without locks, goes unlocked.
func lock(dir string) (unlock func()) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return func() {}
	}
	for {
		if err := unix.Flock(int(folder.Fd()), unix.LOCK_EX); !errors.Is(err, unix.EINTR) {
			return func() { _ = folder.Close() }
		}
	}
}
