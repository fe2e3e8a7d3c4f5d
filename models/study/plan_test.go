package study_test

import (
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/study"
)

// probe has blocks of 8 replicates.
var probe = studytest.Study{Text: `
replicates: 20
model: {kind: probe}
task: {}
damage:
  - {kind: prune, levels: [.05, .1, .15, .2, .25, .3, .35, .4, .45, .5, .55, .6, .65, .7, .75]}
  - {kind: decay, levels: [0.5]}
repair: [retrain, {kind: retrain, epochs: 2}]`}

func TestBlocksCoverEachTrialOnce(t *testing.T) {
	plan := probe.Plan(t)
	keys, next := keysOf(plan), map[*study.Condition]int{}
	for _, block := range plan.Evaluations {
		if len(block.Conditions) > 12 || block.Replicates.First%8 != 0 || !slices.Contains(keys, block.Arm.Checkpoints(block.Replicates).Key()) {
			t.Errorf("the block of %v with %d conditions is too long, unaligned or untrained", block.Replicates, len(block.Conditions))
		}
		for _, condition := range block.Conditions {
			if next[condition] != block.Replicates.First {
				t.Errorf("%v jumps from replicate %d to %v", condition.Names, next[condition], block.Replicates)
			}
			next[condition] = block.Replicates.End
		}
	}
	const conditions = (1 + 15 + 1) * 3
	for condition, end := range next {
		if end != 20 {
			t.Errorf("%v ends at replicate %d", condition.Names, end)
		}
	}
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(keys)))); len(next) != conditions || distinct != 3*(1+conditions) {
		t.Errorf("%d conditions and %d distinct keys", len(next), distinct)
	}
}

func TestGrowingAStudyKeepsItsKeys(t *testing.T) {
	for _, c := range []struct{ smaller, larger studytest.Study }{
		{probe.With("replicates=16"), probe},
		{probe.With("damage.0.levels=[0.7, 0.1]"), probe},
		{probe.With("damage={kind: decay, levels: 0.5}", "repair=[]"), probe},
		{probe, probe.With("sweep.seed=[2, 1]")},
		{letters.With("replicates=100000"), letters.With("replicates=100000", "damage.0.levels=[0.1, 0.3, 0.5, 0.7]", "repair=retrain")},
	} {
		larger := keysOf(c.larger.Plan(t))
		if slices.ContainsFunc(keysOf(c.smaller.Plan(t)), func(key string) bool { return !slices.Contains(larger, key) }) {
			t.Errorf("going from %q to %q loses stored work", c.smaller.Set, c.larger.Set)
		}
	}
	short, long := probe.With("replicates=3").Plan(t).Evaluations[0].Trials()[0], probe.Plan(t).Evaluations[0].Trials()[0]
	if short.Prefix != long.Prefix || short.Key() == long.Key() {
		t.Errorf("a longer block %s cannot find its start %s", long.Key(), short.Key())
	}
}

func TestWorkThatVariantsShareIsPlannedOnce(t *testing.T) {
	const sweep = "sweep={model.update: [async, sync], model.rule: [hebb, storkey]}"
	plan := fromTables.With(sweep, "replicates=100000").Plan(t)
	if len(plan.Trainings) != 2 || len(plan.Preparations()) != 1 {
		t.Errorf("%d trainings and %d preparations, want one for each rule and one table", len(plan.Trainings), len(plan.Preparations()))
	}
}
