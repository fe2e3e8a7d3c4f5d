package outdir

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// results returns a manifest and the named files, all of which say which run made them.
func results(study, run string, names ...string) map[string][]byte {
	manifest, _ := json.Marshal(map[string]any{"name": study, "run": run, "files": append(names, Manifest)})
	files := map[string][]byte{Manifest: manifest}
	for _, name := range names {
		files[name] = []byte(run)
	}
	return files
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func plant(t *testing.T, dir string, files map[string][]byte) {
	t.Helper()
	for name, content := range files {
		must(t, writeSynced(filepath.Join(dir, name), Bytes(content)))
	}
}

func mine(names ...string) map[string][]byte {
	files := map[string][]byte{}
	for _, name := range names {
		files[name] = []byte("mine")
	}
	return files
}

// wantFiles requires the folder to hold exactly these sets of files, and nothing staged.
func wantFiles(t *testing.T, dir string, sets ...map[string][]byte) {
	t.Helper()
	got, want := map[string]string{}, map[string]string{}
	for _, set := range sets {
		for name, content := range set {
			want[name] = string(content)
		}
	}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && !strings.HasPrefix(entry.Name(), stagingPrefix) {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		got[name] = string(content)
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestANewFolderLeavesNothingBesideIt(t *testing.T) {
	parent := filepath.Join(t.TempDir(), "results")
	dir, files := filepath.Join(parent, "study"), results("study", "1", "table.csv", "figures/a.svg")
	must(t, Check(dir, Owner{"study", []string{"table.csv"}}))
	wantFiles(t, filepath.Dir(parent))
	must(t, Write(dir, "study", files))
	wantFiles(t, dir, files)
	if entries, err := os.ReadDir(parent); err != nil || len(entries) != 1 {
		t.Errorf("the parent holds %v, %v", entries, err)
	}
}

func TestARerunReplacesOnlyWhatTheEarlierRunWrote(t *testing.T) {
	dir, others := t.TempDir(), mine("notes.txt", "figures/mine.svg")
	plant(t, dir, others)
	must(t, Write(dir, "study", results("study", "1", "table.csv", "figures/old.svg")))
	second := results("study", "2", "table.csv", "figures/new.svg")
	must(t, Write(dir, "study", second))
	wantFiles(t, dir, others, second)
}

func TestWhatIsNotOursIsRefused(t *testing.T) {
	addedLater := results("study", "1", "table.csv")
	maps.Copy(addedLater, mine("figures/a.svg"))
	for complaint, existing := range map[string]map[string][]byte{
		"table.csv was not written":     mine("table.csv"),
		"manifest.json was not written": {Manifest: []byte(`{"name": "study"}`)},
		"a.svg was not written":         addedLater,
		`another study, "other"`:        results("other", "1", "other.csv"),
		"figures is a file":             mine("figures"),
	} {
		t.Run(complaint, func(t *testing.T) {
			dir, names := t.TempDir(), []string{"table.csv", "figures/a.svg"}
			plant(t, dir, existing)
			for _, err := range []error{Check(dir, Owner{"study", append(names, Manifest)}), Write(dir, "study", results("study", "2", names...))} {
				if !errors.Is(err, ErrTaken) || !strings.Contains(err.Error(), complaint) {
					t.Errorf("got %v", err)
				}
			}
			wantFiles(t, dir, existing)
		})
	}
}

func TestAManifestCannotClaimFilesOutsideItsFolder(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "study")
	plant(t, dir, results("study", "1", "../outside.txt"))
	must(t, Write(dir, "study", results("study", "2")))
	if _, err := os.Stat(filepath.Join(parent, "outside.txt")); err != nil {
		t.Error(err)
	}
}

func TestAFailureToStageChangesNothing(t *testing.T) {
	dir, first := t.TempDir(), results("study", "1", "table.csv")
	must(t, Write(dir, "study", first))
	err := Write(dir, "study", results("study", "2", "table.csv", strings.Repeat("long", 100)))
	if err == nil || !strings.Contains(err.Error(), "cannot write the results to "+dir+":") || strings.Contains(err.Error(), stagingPrefix) {
		t.Errorf("got %v, want an error that names only the folder", err)
	}
	wantFiles(t, dir, first)
}

func TestAReplacementCutShortHasNoManifestAndCanBeRedone(t *testing.T) {
	dir := t.TempDir()
	must(t, Write(dir, "study", results("study", "1", "a.csv", "old.csv", "z.csv")))
	obstacle := filepath.Join(dir, "z.csv")
	must(t, errors.Join(os.Remove(obstacle), os.MkdirAll(filepath.Join(obstacle, "inside"), 0o777)))
	if err := Write(dir, "study", results("study", "2", "a.csv", "passing.csv", "z.csv")); err == nil || exists(filepath.Join(dir, Manifest)) {
		t.Fatalf("got %v, want a failure that leaves no manifest", err)
	}
	must(t, os.RemoveAll(obstacle))
	if err := Check(dir, Owner{Name: "other"}); !errors.Is(err, ErrTaken) {
		t.Errorf("another study got %v", err)
	}
	third := results("study", "3", "a.csv", "z.csv")
	must(t, Write(dir, "study", third))
	wantFiles(t, dir, third)
}

func TestOnlyAbandonedStagingIsSwept(t *testing.T) {
	dir, live := t.TempDir(), filepath.Join(stagingPrefix+"live", "table.csv")
	plant(t, dir, mine(live, stagingPrefix+"abandoned/table.csv", "old/notes.txt"))
	yesterday := time.Now().Add(-24 * time.Hour)
	for _, name := range []string{stagingPrefix + "abandoned", "old"} {
		must(t, os.Chtimes(filepath.Join(dir, name), yesterday, yesterday))
	}
	files := results("study", "1")
	must(t, Write(dir, "study", files))
	must(t, errors.Join(os.Remove(filepath.Join(dir, live)), os.Remove(filepath.Join(dir, filepath.Dir(live)))))
	wantFiles(t, dir, files, mine("old/notes.txt"))
}

func TestSimultaneousRunsLeaveTheFilesOfOne(t *testing.T) {
	filesOf := func(run string) map[string][]byte {
		return results("study", run, "a.csv", "b.csv", "figures/c.svg", "figures/only-"+run+".svg")
	}
	for range 20 {
		dir := filepath.Join(t.TempDir(), "study")
		var runs errgroup.Group
		for run := range 6 {
			runs.Go(func() error {
				return errors.Join(Check(dir, Owner{"study", []string{"a.csv", Manifest}}), Write(dir, "study", filesOf(strconv.Itoa(run))))
			})
		}
		must(t, runs.Wait())
		last, err := os.ReadFile(filepath.Join(dir, "a.csv"))
		must(t, err)
		wantFiles(t, dir, filesOf(string(last)))
	}
}
