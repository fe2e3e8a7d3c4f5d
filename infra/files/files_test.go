package files

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/internal/testserver"
)

func TestResolve(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the expected paths are those of Unix")
	}
	testserver.Setenv(t, testserver.AWSEnv("http://"+testserver.Refused(t))...)
	t.Setenv("HOME", "/home/user")
	local := Local("study")
	remote, err := Resolve(t.Context(), local, "s3://bucket/cohort/")
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		base              Path
		name, want, fault string
	}{
		{local, `eeg\a.edf`, "study/eeg/a.edf", ""},
		{local, "../../a.edf", "../a.edf", ""},
		{local, "/data//a.edf", "/data/a.edf", ""},
		{local, "~/a.edf", "/home/user/a.edf", ""},
		{local, "S3://bucket", "s3://bucket/.", ""},
		{local, `C:\a.edf`, "", "Windows drive"},
		{local, "https://user:secret@host/a.edf", "", "https:// addresses cannot be read"},
		{local, "s3://user:secret@bucket/a.edf", "", "expected s3://bucket/key"},
		{local, "", "", "empty"},
		{remote, `..\second\a.edf`, "s3://bucket/second/a.edf", ""},
		{remote, "s3://second/a.edf", "s3://second/a.edf", ""},
		{remote, "../../a.edf", "", "leads out of s3://bucket/"},
		{remote, "/data/a.edf", "", "local path"},
		{remote, "~/a.edf", "", "local path"},
		{remote, `\\server\a.edf`, "", "local path"},
		{remote, "file:///data/a.edf", "", "cannot be read"},
	} {
		path, err := Resolve(t.Context(), test.base, test.name)
		if path.String() != test.want || err != nil && (!strings.Contains(err.Error(), test.fault) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%q from %s: got %q, %v", test.name, test.base, path, err)
		}
	}
}

func TestBrokenLinkSaysToFetch(t *testing.T) {
	link := filepath.Join(t.TempDir(), "a.FDT")
	if err := os.Symlink("annex/object", link); err != nil {
		t.Skip(err)
	}
	companion, _ := Local(link).Companion("a.fdt")
	if _, err := companion.Open(); err == nil || !strings.Contains(err.Error(), "datalad get") {
		t.Errorf("got %v", err)
	}
}
