// Package e2e tests lesionlab as its users meet it: through the built binary.
package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// binaryFolder holds the lesionlab under test.
var binaryFolder string

func TestMain(m *testing.M) {
	// Several tests mostly wait for servers and timeouts. The command line may still say otherwise.
	_ = flag.Set("test.parallel", strconv.Itoa(runtime.GOMAXPROCS(0)+2))
	status, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot build lesionlab:", err)
	}
	os.Exit(status)
}

func buildAndRun(m *testing.M) (status int, err error) {
	if binaryFolder, err = os.MkdirTemp("", "lesionlab-e2e-"); err != nil {
		return 1, err
	}
	defer os.RemoveAll(binaryFolder)
	build := exec.Command("go", "build", "-ldflags=-s", "-o", binaryFolder, "..") // it links faster without symbols
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return 1, err
	}
	return m.Run(), nil
}

// watchSources keeps go test from answering from its cache after the program has changed. It
// tracks the folders that a test reads, but not those that TestMain or a child process reads.
var watchSources = sync.OnceFunc(func() {
	_ = filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
})

// environment is all that the binary sees, so no setting of the developer's can reach it.
func environment(home string) []string {
	watchSources()
	pairs := []string{"PATH=" + binaryFolder, "AWS_EC2_METADATA_DISABLED=true", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
	for name := range strings.FieldsSeq("HOME USERPROFILE XDG_CACHE_HOME LocalAppData TMPDIR TMP") {
		pairs = append(pairs, name+"="+home)
	}
	return pairs
}
