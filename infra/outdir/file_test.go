package outdir

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteFileReplacesOnlyWhenToldTo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "features.csv")
	want := func(content string) {
		t.Helper()
		got, err := os.ReadFile(path)
		must(t, err)
		if entries, _ := os.ReadDir(filepath.Dir(path)); string(got) != content || len(entries) != 1 {
			t.Errorf("the file holds %q among %v, want %q alone", got, entries, content)
		}
	}
	err := WriteFile(path, false, func(io.Writer) error { return WriteFile(path, false, Bytes([]byte("meanwhile"))) })
	if !errors.Is(err, ErrExists) {
		t.Errorf("writing over a file that appeared meanwhile gave %v", err)
	}
	want("meanwhile")
	if err := WriteFile(path, true, func(io.Writer) error { return io.ErrShortWrite }); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("a failed write gave %v", err)
	}
	want("meanwhile")
	must(t, WriteFile(path, true, Bytes([]byte("forced"))))
	want("forced")
}
