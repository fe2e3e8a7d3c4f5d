package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/results"
)

func TestAStudyOfSeveralRoundsIsReusedAndVerifies(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	if pending := l.pending("rounds.yaml"); pending["DamageAndEvaluate"] == 0 || pending["Aggregate"] > 0 {
		t.Errorf("check foresees %v, want just the first probes", pending)
	}
	first := l.run("rounds.yaml")
	var variants []string
	var levels []float64
	for _, row := range first.Summary {
		if row.Metric == results.Tau && row.Repair == results.None {
			variants = append(variants, row.Variant)
		} else if row.Metric == "response" && row.Damage == "prune" && row.Variant == "model.rule=hebb" {
			levels = append(levels, row.Level)
		}
	}
	if len(variants) != 3+2 || !strings.HasPrefix(variants[3], "confirm/") || len(levels) < 8 || !slices.IsSorted(levels) {
		t.Errorf("τ was measured in %q, and pruning at %v", variants, levels)
	}
	files := l.files(first.Out)
	if rows := strings.Count(files["attribution.csv"], "\n") - 1; rows != 3*2*2*30 || files["curves.parquet"] == "" {
		t.Errorf("want curves, and a row for each variant, method, replicate and neuron; got %d rows", rows)
	}

	if pending := l.pending("rounds.yaml"); len(pending) > 0 {
		t.Errorf("after the run, check foresees %v", pending)
	}
	again := l.run("rounds.yaml")
	l.wantComputed(again, 0)
	l.wantSameResults(again, first)
	l.start("verify", again.Out).succeeds()

	// A shorter study cuts the stored trials to size, and check must follow it through its rounds.
	if pending := l.pending("rounds.yaml", replicates(11)); pending["TrainHealthy"]+pending["Attribute"] > 0 || pending["Aggregate"] != 1 {
		t.Errorf("with a replicate fewer, check foresees %v", pending)
	}
}

func TestAKillInAnyRoundChangesNothing(t *testing.T) {
	t.Parallel()
	undisturbed, l := newLab(t), newLab(t)
	want := undisturbed.run("rounds.yaml")
	objects, midway := len(undisturbed.objects("*")), 0
	for _, percent := range []int{10, 40, 65, 85, 95} {
		run := l.startRun("rounds.yaml")
		run.reaches(l.stores(objects * percent / 100))
		run.kill()
		if len(l.pending("rounds.yaml")) > 0 {
			midway++
		}
	}
	changed := l.noteObjects()
	got := l.run("rounds.yaml")
	l.wantSameResults(got, want)
	if midway == 0 || l.files(got.Out)["attribution.csv"] != undisturbed.files(want.Out)["attribution.csv"] {
		t.Errorf("%d kills left work undone; want some, and the same attributions", midway)
	}
	l.wantNoneRedone(changed())
}

func TestTimesThatSayLittleAreStillReported(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("extremes.yaml", `
model: {kind: hopfield}
task: {patterns: {random: 1, size: 30}}
damage:
  - {kind: scramble, name: never, levels: 0.01, until_error: 0.5, steps: 20}
  - {kind: scramble, name: at-once, levels: 0.01, until_error: 0.5, with: {kind: prune, levels: 1}}
sweep: {replicates: [3, 8]}`)
	out := l.run("extremes.yaml")
	var got []string
	for _, row := range out.Summary {
		if row.Metric == results.Tau {
			got = append(got, fmt.Sprint(row.Damage, " ", row.N, " ", row.Estimate != nil && *row.Estimate == 0, " ", row.High != nil))
		}
	}
	if want := []string{"never 3 false false", "at-once 3 true false", "never 8 false false", "at-once 8 true true"}; !slices.Equal(got, want) {
		t.Errorf("damage, runs, a median of 0, and whether it is bounded: got %q, want %q", got, want)
	}
	if survival := l.files(out.Out)["survival.csv"]; !strings.Contains(survival, "at-once") || strings.Contains(survival, "NaN") {
		t.Errorf("survival.csv is:\n%s", survival)
	}
}
