package e2e

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/infra/store/open"
)

// wantOnly runs a study and requires that check foresees just this work, that the run does it and
// rewrites nothing, and that the results are those of a run from nothing.
func (l lab) wantOnly(work map[string]int, args ...string) outcome {
	l.Helper()
	if pending := l.pending(args...); !maps.Equal(pending, work) {
		l.Errorf("check foresees %v, want %v", pending, work)
	}
	changed := l.noteObjects()
	got := l.run(args...)
	l.wantComputed(got, total(work))
	if rewritten := changed(); len(rewritten) > 0 {
		l.Errorf("the run rewrote %q", rewritten)
	}
	l.wantSameResults(got, l.fresh(args...))
	return got
}

// work is so many blocks of the first three stages, and the two stages that follow any change.
func work(prepare, train, evaluate int) map[string]int {
	blocks := map[string]int{"PrepareInputs": prepare, "TrainHealthy": train, "DamageAndEvaluate": evaluate, "Aggregate": 1, "WriteReport": 1}
	maps.DeleteFunc(blocks, func(_ string, count int) bool { return count == 0 })
	return blocks
}

func replicates(count int) string { return fmt.Sprintf("--set=replicates=%d", count) }

func TestWhatDoesNotChangeResultsComputesNothing(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	first := l.run("shapes.yaml")
	l.wantOnly(nil, "shapes.yaml")

	l.edit("shapes.yaml", "replicates: 40\n", "# Another comment.\n")
	l.write("shapes.yaml", l.read("shapes.yaml")+"seed: 1 # the default\nreplicates: 40\n")
	l.wantOnly(nil, "shapes.yaml")

	l.write("moved/kept.csv", l.read("patterns.csv"))
	l.must(os.Remove(l.path("patterns.csv")))
	l.edit("shapes.yaml", "patterns.csv", "kept.csv")
	l.edit("shapes.yaml", "cues.csv", "../cues.csv")
	l.must(os.Rename(l.path("shapes.yaml"), l.path("moved/shapes.yaml")))
	l.wantSameResults(l.wantOnly(nil, "moved/shapes.yaml"), first)
}

func TestEditingAnInputRecomputesWhatDependsOnIt(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	first := l.run("shapes.yaml")
	l.edit("cues.csv", "\nbar,", "\nring,")
	otherCues := l.wantOnly(work(1, 0, 1), "shapes.yaml")
	l.edit("patterns.csv", ",0.9,", ",0,")
	otherPatterns := l.wantOnly(work(1, 1, 1), "shapes.yaml")
	if otherCues.Digest == first.Digest || otherPatterns.Digest == otherCues.Digest {
		t.Error("an edit did not change the results")
	}
}

func TestAddingALevelComputesOnlyThatLevel(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.edit("random.yaml", "damage:", "damage:\n  - {kind: neuron-loss, levels: [0.2]}")
	l.run("random.yaml")
	before := len(l.objects("trials"))
	l.edit("random.yaml", "0.3, 0.6", "0.3, 0.45, 0.6")
	l.wantOnly(work(0, 0, 1), "random.yaml")
	if added := len(l.objects("trials")) - before; added != 1 {
		t.Errorf("%d conditions were added to the store, want 1", added)
	}
	l.edit("random.yaml", "0.3, 0.45", "0.45")
	l.wantOnly(work(0, 0, 0), "random.yaml")
}

func TestChangingReplicatesComputesOnlyNewOnes(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	const many = 1 << 16 // a multiple of every block width
	width := many / l.pending("random.yaml", replicates(many))["TrainHealthy"]
	l.run("random.yaml", replicates(width))
	l.wantOnly(work(0, 1, 1), "random.yaml", replicates(width+3))
	l.wantOnly(work(0, 1, 1), "random.yaml", replicates(width+8))
	l.wantOnly(work(0, 2, 2), "random.yaml", replicates(2*width+1))
	l.wantOnly(work(0, 0, 0), "random.yaml", replicates(width+5))
	l.wantOnly(work(0, 0, 0), "random.yaml", replicates(1))
}

// A count of blocks cannot tell a block that was completed from one that was redone. Scores planted
// in the store can, since they survive only if they are not recomputed.
func TestAPartlyStoredBlockKeepsWhatItHas(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.run("random.yaml", replicates(5))
	objects, err := open.Store(t.Context(), l.store)
	l.must(err)
	conditions := l.objects("trials")
	scores, err := objects.Load(t.Context(), l.keyOf(conditions[0]))
	l.must(err)
	for _, other := range conditions[1:] {
		l.must(objects.Save(t.Context(), l.keyOf(other), scores))
	}

	longer := l.run("random.yaml", replicates(20), "--set", "damage.0.levels=[0.3, 0.6, 0.9]")
	overlaps := map[float64][]float64{}
	for _, series := range l.trials(longer.Out) {
		if series.Metric == "overlap" {
			overlaps[series.Level] = series.Values
		}
	}
	healthy := overlaps[0]
	if !slices.Equal(healthy[:5], overlaps[0.6][:5]) {
		t.Errorf("stored replicates were recomputed: %v", overlaps)
	}
	if slices.Equal(healthy[5:], overlaps[0.6][5:]) || slices.Equal(healthy[:5], overlaps[0.9][:5]) {
		t.Errorf("new replicates or levels were not computed: %v", overlaps)
	}
}

func TestACorruptObjectIsNoticedAndRestored(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	first := l.run("shapes.yaml")
	// The records of runs hold times.
	stored := func() map[string]string {
		files := l.files(l.store)
		maps.DeleteFunc(files, func(key, _ string) bool {
			return strings.HasPrefix(key, "runs/") || strings.HasPrefix(key, "outcomes/")
		})
		return files
	}
	intact := stored()
	harms := []func(string) string{
		func(object string) string { return object[:len(object)/2] },
		func(object string) string { return object[:len(object)-1] + string([]byte{object[len(object)-1] ^ 1}) },
		func(string) string { return "" },
	}
	for i, key := range slices.Sorted(maps.Keys(intact)) {
		object := l.store + "/" + key
		l.write(object, harms[i%len(harms)](intact[key]))
		again := l.run("shapes.yaml")
		l.wantSameResults(again, first)
		if strings.HasPrefix(key, "inputs/") || strings.HasPrefix(key, "plans/") || strings.HasPrefix(key, "claims/") {
			l.wantComputed(again, 0) // these are saved again rather than computed
		} else {
			l.wantComputed(again, 1)
		}
		if !maps.Equal(stored(), intact) {
			t.Fatalf("the store was not restored after harm to %s", key)
		}
	}
}

func TestRunsShareAStoreAndAResultsFolder(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	counts := []int{30, 30, 45, 60}
	var runs []*process
	for _, count := range counts {
		runs = append(runs, l.startRun("random.yaml", replicates(count)))
	}
	for i, run := range runs {
		l.wantSameResults(l.outcomeOf(run), l.fresh("random.yaml", replicates(counts[i])))
	}
	l.wholeFolder("results/random")
	l.start("verify", "results/random").succeeds()
}
