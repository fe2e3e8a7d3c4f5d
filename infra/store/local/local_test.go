package local

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/storetest"
)

func mustOpen(t *testing.T, dir string) *Backend {
	t.Helper()
	b, err := New(dir)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Backend { return mustOpen(t, t.TempDir()) })
}

func TestTemporariesAreHiddenAndSweptWhenOld(t *testing.T) {
	dir := t.TempDir()
	leave := func(name string, age time.Duration) string {
		file := filepath.Join(dir, temporaryFolder, name)
		written := time.Now().Add(-age)
		for _, err := range []error{
			os.MkdirAll(filepath.Dir(file), folderMode), os.WriteFile(file, nil, 0o600), os.Chtimes(file, written, written),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
		return file
	}
	abandoned, inUse := leave("1", 2*abandonedAfter), leave("2", 0)

	if keys, err := mustOpen(t, dir).List(t.Context(), ""); err != nil || len(keys) != 0 {
		t.Errorf("List = %v, %v; want nothing", keys, err)
	}
	if _, err := os.Stat(abandoned); !os.IsNotExist(err) {
		t.Errorf("the abandoned file was not swept: %v", err)
	}
	if _, err := os.Stat(inUse); err != nil {
		t.Errorf("another writer's file was swept: %v", err)
	}
}

func TestFileInPlaceOfFolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := New(file); !store.Permanent(err) {
		t.Errorf("got %v, want a permanent error", err)
	}
}
