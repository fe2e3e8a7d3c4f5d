//go:build unix

package local

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/lesionlab/lesionlab/infra/store"
)

func TestEverythingIsPrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	if err := mustOpen(t, filepath.Join(dir, "store")).Put(t.Context(), "a/b/c", []byte("x")); err != nil {
		t.Fatal(err)
	}
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// A limit on file size fails a write halfway as a full disk does, without root.
func TestFailedWriteDamagesNothing(t *testing.T) {
	b := mustOpen(t, t.TempDir())
	if err := b.Put(t.Context(), "key", []byte("before")); err != nil {
		t.Fatal(err)
	}
	var original syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &original); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: original.Max}); err != nil {
		t.Fatal(err)
	}
	putErr := b.Put(t.Context(), "key", make([]byte, 2<<20))
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &original); err != nil {
		t.Fatal(err)
	}

	if !store.Permanent(putErr) {
		t.Errorf("got %v, want a permanent error", putErr)
	}
	if object, err := b.Get(t.Context(), "key"); err != nil || string(object) != "before" {
		t.Errorf("Get = %.20q, %v; want the earlier object", object, err)
	}
	if left, err := os.ReadDir(filepath.Join(b.Location(), temporaryFolder)); err != nil || len(left) != 0 {
		t.Errorf("temporaries left: %v, %v", left, err)
	}
}

func TestWhichFailuresArePermanent(t *testing.T) {
	for errno, want := range map[syscall.Errno]bool{
		syscall.ENOSPC: true, syscall.EROFS: true, syscall.EACCES: true, syscall.EIO: false, syscall.EMFILE: false,
	} {
		err := explain(&fs.PathError{Op: "write", Path: "temporary", Err: errno})
		if store.Permanent(err) != want || err.Error() != errno.Error() {
			t.Errorf("%q: permanent is %v; want %q and %v", err, !want, errno, want)
		}
	}
}
