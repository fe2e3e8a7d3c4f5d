package e2e

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func (l lab) stores(objects int) func() bool {
	return func() bool { return len(l.objects("*")) >= objects }
}

// wantResumed requires the same command to compute only what is missing, and returns how much
// that was.
func (l lab) wantResumed(want outcome) (missing int) {
	l.Helper()
	missing = total(l.pending("everything.yaml"))
	changed := l.noteObjects()
	got := l.run("everything.yaml")
	l.wantSameResults(got, want)
	l.wantComputed(got, missing)
	l.wantNoneRedone(changed())
	return missing
}

func (l lab) wantNoneRedone(changed []string) {
	l.Helper()
	// Aggregate saves its tables and then the findings, and redoes all if it was stopped between them.
	if redone := slices.DeleteFunc(changed, func(path string) bool { return filepath.Ext(path) == ".parquet" || filepath.Ext(path) == ".csv" }); len(redone) > 0 {
		l.Errorf("finished work was redone: %q", redone)
	}
}

// Moments are counts of stored objects rather than times, so they mean the same on any machine.
func TestAKilledRunCarriesOn(t *testing.T) {
	t.Parallel()
	want, objects := undisturbedRun(t)
	draws := rand.New(rand.NewPCG(1, 2))
	partlyReused := false
	for _, moments := range [][]int{
		{0, 1, 2 + draws.IntN(5)}, // starting and training
		slices.Sorted(slices.Values(draws.Perm(objects - 3)[:5])),
		{objects - 3, objects - 2, objects - 1, objects}, // aggregating, reporting and publishing
	} {
		l := newLab(t)
		for _, moment := range moments {
			run := l.startRun("everything.yaml")
			if !run.reaches(l.stores(moment)) {
				run.succeeds()
			}
			run.kill()
			if _, err := os.Stat(l.path(want.Out)); err == nil {
				l.wholeFolder(want.Out)
			}
		}
		missing := l.wantResumed(want)
		partlyReused = partlyReused || missing > 0 && missing < want.Blocks.Total
	}
	if !partlyReused {
		t.Error("no kill left a study half done")
	}
}

func TestAnInterruptKeepsFinishedWork(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	planned := total(l.pending(endless...))
	run := l.startRun(endless...)
	run.reaches(l.stores(3))
	run.interrupt().fails(130, "interrupted; finished work is kept")
	if left := total(l.pending(endless...)); left == 0 || left >= planned {
		t.Errorf("%d of %d blocks are left", left, planned)
	}
	if _, err := os.Stat(l.path("results")); err == nil {
		t.Error("an unfinished study has results")
	}
}
