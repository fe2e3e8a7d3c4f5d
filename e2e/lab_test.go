package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/results"
)

// A lab is one user's working folder, home and store.
type lab struct {
	*testing.T
	dir, store string
	env        []string
}

func emptyLab(t *testing.T) lab {
	l := lab{T: t, dir: t.TempDir(), env: environment(t.TempDir())}
	return l.withStore(filepath.Join(t.TempDir(), "store"))
}

// newLab returns a lab that holds the studies and tables of testdata/project.
func newLab(t *testing.T) lab {
	l := emptyLab(t)
	l.must(os.CopyFS(l.dir, os.DirFS("testdata/project")))
	return l
}

func (l lab) withEnv(pairs ...string) lab {
	l.env = slices.Concat(l.env, pairs)
	return l
}

func (l lab) withStore(location string) lab {
	l.store = location
	return l.withEnv("LESIONLAB_STORE=" + location)
}

func (l lab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l lab) decode(text string, into any) {
	l.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		l.Fatalf("%v in:\n%s", err, text)
	}
}

type tally struct{ Total, Computed, Reused int }

// outcome is what run prints with --json.
type outcome struct {
	ID, Name, Out string
	Digest        string `json:"results_sha256"`
	Blocks        tally
	Summary       []results.Summary
}

func (l lab) startRun(args ...string) *process {
	l.Helper()
	return l.start(append([]string{"run", "--json"}, args...)...)
}

func (l lab) outcomeOf(run *process) (o outcome) {
	l.Helper()
	l.decode(run.succeeds(), &o)
	if len(o.Digest) != 64 || o.Blocks.Total == 0 || o.Blocks.Computed+o.Blocks.Reused != o.Blocks.Total {
		l.Fatalf("the run reports digest %q and blocks %+v", o.Digest, o.Blocks)
	}
	return o
}

func (l lab) run(args ...string) outcome {
	l.Helper()
	return l.outcomeOf(l.startRun(args...))
}

// fresh runs a study with an empty store, and leaves the lab as it was.
func (l lab) fresh(args ...string) outcome {
	l.Helper()
	return l.withStore(l.TempDir()).run(append(args, "--out", l.TempDir())...)
}

func (l lab) wantSameResults(got, want outcome) {
	l.Helper()
	if got.Digest != want.Digest {
		l.Errorf("results_sha256 is %s, want %s", got.Digest, want.Digest)
	}
}

func (l lab) wantComputed(got outcome, blocks int) {
	l.Helper()
	if got.Blocks.Computed != blocks {
		l.Errorf("blocks are %+v, want %d computed", got.Blocks, blocks)
	}
}

// pending returns, by stage, the number of blocks that check says are still to be computed.
func (l lab) pending(args ...string) map[string]int {
	l.Helper()
	var plan struct {
		Stages []struct {
			Stage          string
			Blocks, Stored int
		}
	}
	l.decode(l.start(append([]string{"check", "--json"}, args...)...).succeeds(), &plan)
	pending := map[string]int{}
	for _, stage := range plan.Stages {
		if stage.Stored != stage.Blocks {
			pending[stage.Stage] = stage.Blocks - stage.Stored
		}
	}
	return pending
}

func total(pending map[string]int) (blocks int) {
	for _, count := range pending {
		blocks += count
	}
	return blocks
}

// objects lists the store's files of one kind, or of every kind for "*".
func (l lab) objects(kind string) []string {
	paths, err := filepath.Glob(filepath.Join(l.store, kind, "??", "*"))
	l.must(err)
	return paths
}

// noteObjects returns a function that lists which of the present objects have since been
// rewritten or removed.
func (l lab) noteObjects() (changed func() []string) {
	l.Helper()
	paths, before := l.objects("*"), map[string]os.FileInfo{}
	for _, path := range paths {
		info, err := os.Stat(path)
		l.must(err)
		before[path] = info
	}
	return func() []string {
		return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			now, err := os.Stat(path)
			return err == nil && os.SameFile(now, before[path]) && now.ModTime().Equal(before[path].ModTime())
		})
	}
}

func (l lab) keyOf(object string) string {
	return filepath.ToSlash(strings.TrimPrefix(object, l.store+string(filepath.Separator)))
}
