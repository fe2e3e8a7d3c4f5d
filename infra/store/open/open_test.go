package open_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/lesionlab/lesionlab/infra/store/open"
	"github.com/lesionlab/lesionlab/internal/testserver"
)

func TestLocations(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	testserver.Setenv(t, "HOME="+dir, "XDG_CACHE_HOME="+dir, "LocalAppData="+dir)
	testserver.Setenv(t, testserver.AWSEnv("http://"+testserver.Refused(t))...)
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}

	for location, want := range map[string]string{
		"":                    filepath.Join(cache, "lesionlab", "store"),
		"relative/folder":     filepath.Join(dir, "relative", "folder"),
		"s3://bucket/prefix/": "s3://bucket/prefix",
	} {
		s, err := open.Store(t.Context(), location)
		if err != nil {
			t.Fatalf("Store(%q): %v", location, err)
		}
		if s.Location() != want {
			t.Errorf("Store(%q) is at %s, want %s", location, s.Location(), want)
		}
	}
	for _, location := range []string{"gs://bucket", "file:///folder", "s3://", "s3:/bucket"} {
		if _, err := open.Store(t.Context(), location); !errors.Is(err, open.ErrLocation) {
			t.Errorf("Store(%q): %v, want ErrLocation", location, err)
		}
	}
}
