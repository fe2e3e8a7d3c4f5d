package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
)

// scored gives each replicate of a condition a headline score.
type scored func(arm *study.Arm, names results.Condition, replicate int) float64

func (score scored) fill(arm *study.Arm, condition *study.Condition, values [][]float64) []results.Recall {
	for replicate := range values[0] {
		values[0][replicate] = score(arm, condition.Names, replicate)
	}
	return nil
}

func lastPlan(t *testing.T, s studytest.Study, score scored) *study.Plan {
	t.Helper()
	parsed, err := s.Parse()
	expect.Must(t, err)
	for finished := 0; ; finished++ {
		plan, last, err := analysis.NewRounds(parsed, nil).Next(finished, studytest.Filler(score.fill).Load)
		if expect.Must(t, err); last {
			return plan
		}
	}
}

// ramp falls from 1 to 0 between two levels.
func ramp(names results.Condition, mild, severe float64) float64 {
	if names.Damage == results.None {
		return 1
	}
	return min(max((severe-names.Level)/(severe-mild), 0), 1)
}

func TestAutomaticLevelsBracketAKnownCollapse(t *testing.T) {
	for _, c := range []struct {
		kind         string
		mild, severe float64
	}{
		{"prune", 0.55, 0.7}, {"neuron-loss", 0.1, 0.9}, {"scramble", 0.012, 0.016}, {"decay", 0.996, 0.992},
		{"sensitivity", 0.45, 0.3}, {"randomise", 6, 18}, {"randomise", 25, 43},
	} {
		plan := lastPlan(t, probe.With("damage={kind: "+c.kind+", levels: auto}"), func(_ *study.Arm, names results.Condition, _ int) float64 {
			return ramp(names, c.mild, c.severe)
		})
		var scores []float64
		for _, level := range plan.Arms[0].Damage[0].Levels {
			scores = append(scores, ramp(results.Condition{Level: level}, c.mild, c.severe))
		}
		falling := slices.DeleteFunc(slices.Clone(scores), func(score float64) bool { return score == 0 || score == 1 })
		if len(scores) > 9 || len(falling) < 5 || scores[0] < 0.9 || scores[len(scores)-1] > 0.05 {
			t.Errorf("%+v: the levels %v score %.2f", c, plan.Arms[0].Damage[0].Levels, scores)
		}
	}
}

func TestVariantsShareLevelsThatCoverEveryCollapse(t *testing.T) {
	s := probe.With("damage=[{kind: decay, levels: 0.5}, {kind: scramble, levels: auto}]", "sweep.seed=[2, 6]")
	arms := lastPlan(t, s, func(arm *study.Arm, names results.Condition, _ int) float64 {
		return ramp(names, float64(arm.Seed)/10, float64(arm.Seed+1)/10)
	}).Arms
	levels := arms[0].Damage[1].Levels
	expect.AllNear(t, "the second variant's", arms[1].Damage[1].Levels, levels, 0)
	expect.AllNear(t, "their ends", []float64{levels[0], levels[len(levels)-1]}, []float64{0.2, 0.7}, 0.05)
	expect.AllNear(t, "given levels", arms[1].Damage[0].Levels, []float64{0.5}, 0)
}

func TestNoCollapseKeepsTheWholeRange(t *testing.T) {
	plan := lastPlan(t, probe.With("damage={kind: scramble, levels: auto}"), func(*study.Arm, results.Condition, int) float64 { return 1 })
	expect.AllNear(t, "levels", plan.Arms[0].Damage[0].Levels, []float64{0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1}, 0.0051)
}

func TestAutomaticLevelsIgnoreTheNumberOfReplicates(t *testing.T) {
	s := studytest.Study{Text: "{model: {kind: hopfield}, task: {patterns: {random: 3, size: 50}}, damage: {kind: prune, levels: auto}}"}
	few, many := s.With("replicates=5").Tabulate(t), s.With("replicates=200").Tabulate(t)
	expect.AllNear(t, "levels", few.Plan.Arms[0].Damage[0].Levels, many.Plan.Arms[0].Damage[0].Levels, 0)
	if responses := studytest.Means(many.Findings, "response"); responses[1] < 0.9 || responses[len(responses)-1] > 0.1 {
		t.Errorf("the responses are %.2f", responses)
	}
}

var ranked = probe.With("rank={healthy_above: 0.75}", "sweep.seed=[1, 2, 3, 4]")

func rankingOf(t *testing.T, s studytest.Study, score scored) *results.Ranking {
	t.Helper()
	return studytest.Analyse(t, lastPlan(t, s, score), score.fill).Ranking
}

func namesOf(standings []results.Standing) string {
	var names []string
	for _, standing := range standings {
		names = append(names, standing.Variant)
	}
	return strings.Join(names, " ")
}

func TestRankingGoesByHealthThenAreaThenRecovery(t *testing.T) {
	// Seed 1 is best but for one replicate on the limit of health, and 2 best but for its area.
	damaged, gain := map[uint64]float64{1: 0.75, 2: 0.25, 3: 0.5, 4: 0.5}, map[uint64]float64{1: 0.25, 2: 0.5, 3: 0.125, 4: 0.25}
	ranking := rankingOf(t, ranked, func(arm *study.Arm, names results.Condition, replicate int) float64 {
		switch {
		case arm.Seed == 1 && replicate == 0:
			return 0.75
		case names.Damage == results.None:
			return 1
		case names.Repair == "brief":
			return damaged[arm.Seed] + gain[arm.Seed]
		default:
			return damaged[arm.Seed]
		}
	})
	if got := namesOf(ranking.Standings); got != "seed=4 seed=3 seed=2 seed=1" {
		t.Errorf("the order is %s", got)
	}
	expect.Near(t, "share healthy", *ranking.Standings[3].Healthy.Estimate, 11.0/12, 1e-12)
}

func TestAreaAndRecoveryOfAWorkedExample(t *testing.T) {
	s := ranked.With("damage=[{kind: prune, levels: [0.2, 0.8]}, {kind: decay, levels: 0.5}, {kind: sensitivity, levels: [0.25, 2]}, {kind: scramble, levels: 1, until_error: 0.5, steps: 2}]")
	untreated := map[float64]float64{0: 1, 0.2: 0.8, 0.8: 0.2, 0.5: 0.4}
	standing := rankingOf(t, s, func(_ *study.Arm, names results.Condition, _ int) float64 {
		return map[string]float64{results.None: untreated[names.Level], "retrain": 0.9, "brief": 0.5}[names.Repair]
	}).Standings[0]
	// Pruning has an area of 0.25·0.9 + 0.75·0.5 and decay of 0.7. The other two entries have none.
	expect.Near(t, "area", *standing.Area.Estimate, (0.6+0.7)/2, 1e-12)
	expect.Near(t, "recovery", *standing.Recovery.Estimate, 0.9-(0.8+0.2+0.4+0+0)/5, 1e-12)

	bare := rankingOf(t, ranked.With("damage=[]"), func(*study.Arm, results.Condition, int) float64 { return 1 }).Standings[0]
	if bare.Area.Estimate != nil || bare.Recovery.Estimate != nil {
		t.Errorf("without damage: %+v", bare)
	}
}

func TestWinnerIsConfirmedOnAnotherSeed(t *testing.T) {
	s := ranked.With("sweep={replicates: [10, 30, 20]}")
	for _, holds := range []bool{true, false} {
		ranking := rankingOf(t, s, func(arm *study.Arm, _ results.Condition, _ int) float64 {
			if arm.Seed != 1 && !holds {
				return 1 / float64(arm.Replicates)
			}
			return float64(arm.Replicates) / 100
		})
		if all, fresh := namesOf(ranking.Standings), namesOf(ranking.Fresh); all != fresh+" replicates=10" || fresh != "replicates=30 replicates=20" || ranking.Confirmed != holds {
			t.Errorf("got %s, then %s, confirmed %t; want %t", all, fresh, ranking.Confirmed, holds)
		}
	}
}
