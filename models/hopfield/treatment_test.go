package hopfield_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/trial"
)

var small = halfPruned.With("replicates=12", "task.patterns={random: 6, size: 40}")

// sameScores requires the last conditions of two studies to agree in every replicate.
func sameScores(t *testing.T, a, b studytest.Study) {
	t.Helper()
	got, want := a.Tabulate(t).Values("overlap"), b.Tabulate(t).Values("overlap")
	if !slices.Equal(got[len(got)-1], want[len(want)-1]) {
		t.Errorf("%q gives %v, but %q gives %v", a.Set, got[len(got)-1], b.Set, want[len(want)-1])
	}
}

// weightsIn returns the first replicate's weights in each condition.
func weightsIn(t *testing.T, s studytest.Study) (matrices [][]float32) {
	t.Helper()
	arm := s.Arm(t)
	for _, condition := range arm.Conditions {
		arrays, err := trial.Export(t.Context(), studytest.Train(t, arm, family.Span{End: 1}), condition.Condition, 0)
		expect.Must(t, err)
		matrices = append(matrices, arrays[0].Values)
	}
	return matrices
}

// changed lists the places at which two matrices differ by more than rounding.
func changed(before, after []float32) (places []int) {
	for i := range before {
		if math.Abs(float64(before[i]-after[i])) > 1e-6 {
			places = append(places, i)
		}
	}
	return places
}

func shared(a, b []int) int {
	return len(slices.DeleteFunc(slices.Clone(a), func(place int) bool { return !slices.Contains(b, place) }))
}

func TestHalvedCircuitsExportWholeWeights(t *testing.T) {
	s := small.With("task.patterns={random: 55, size: 300}", "damage={kind: prune, levels: 0.3}")
	halved, whole := weightsIn(t, s), weightsIn(t, s.With("model.threshold=0.5"))
	if !slices.EqualFunc(halved, whole, slices.Equal) {
		t.Error("a threshold changes the exported weights")
	}
}

func TestRepairsEqualTheNetworksThatTheyImitate(t *testing.T) {
	t.Parallel()
	// From 32 patterns on, a checkpoint holds what the rule learnt.
	for _, s := range []studytest.Study{small, small.With("task.patterns={random: 33, size: 90}")} {
		for _, rule := range ruleNames {
			sameScores(t, s.With("model.rule=storkey", "repair={kind: retrain, rule: "+rule+"}"), s.With("model.rule="+rule))
			sameScores(t, s.With("model.rule="+rule, "repair={kind: limit-load, keep: 5}"), s.With("model.rule="+rule, "task.stored=5"))
		}
	}
	sameScores(t, small.With("repair={kind: rehearse, epochs: 3}"), small)
	sameScores(t, small.With("model.threshold=0.25", "repair=compensate"), small.With("model.threshold=0.125"))
	sameScores(t, small.With("model.threshold=0.25", "damage={kind: decay, steps: 3, levels: 0.5}", "repair=compensate"), small.With("model.threshold=0.25", "damage=[]"))
	sameScores(t, small.With("repair={kind: protect, share: 1}"), small.With("damage=[]"))
}

func TestSensitivityEqualsAChangeOfTemperature(t *testing.T) {
	t.Parallel()
	warm := small.With("model={kind: hopfield, threshold: 0.1, temperature: 0.25, sweeps: 5}")
	for level, temperature := range map[string]string{"0.5": "0.5", "4": "0.0625"} {
		sameScores(t, warm.With("damage={kind: sensitivity, levels: "+level+"}"), warm.With("damage=[]", "model.temperature="+temperature))
	}
	numb := studytest.Means(warm.With("damage={kind: sensitivity, levels: 0}", "replicates=200").Run(t), "overlap")[1]
	expect.Near(t, "overlap with no sensitivity", numb, 0, 4/math.Sqrt(200*40))
}

func TestTeachingLeavesRemovedSynapsesRemoved(t *testing.T) {
	// Five patterns leave no healthy weight at zero.
	matrices := weightsIn(t, small.With("task.patterns.random=5", "damage.0.directed=true", "repair=[retrain, {kind: retrain, rule: storkey}, rehearse]"))
	healthy, pruned := matrices[0], matrices[4]
	cut := changed(healthy, pruned)
	for i, taught := range matrices[5:] {
		if learnt := changed(pruned, taught); len(cut) != 780 || len(learnt) == 0 || shared(learnt, cut) > 0 {
			t.Errorf("repair %d changed %d weights, and %d of the %d cut", i, len(learnt), shared(learnt, cut), len(cut))
		}
	}
}

func TestFrozenRetrainingLeavesRandomisedWeights(t *testing.T) {
	matrices := weightsIn(t, small.With("damage={kind: randomise, levels: 300}",
		"repair=[retrain, {kind: retrain, frozen: true}, {kind: retrain, frozen: true, rule: storkey}]"))
	damaged := matrices[4]
	redrawn := changed(matrices[0], damaged)
	for i, frozen := range []bool{false, true, true} {
		if learnt := changed(damaged, matrices[5+i]); len(learnt) == 0 || (shared(learnt, redrawn) == 0) != frozen {
			t.Errorf("repair %d changed %d weights, and %d of the %d randomised", i, len(learnt), shared(learnt, redrawn), len(redrawn))
		}
	}
}

func TestProtectionBySaliencySparesTheStrongest(t *testing.T) {
	matrices := weightsIn(t, small.With("model.rule=storkey", "damage.0.levels=1", "repair={kind: protect, share: 0.25}"))
	healthy, kept := matrices[0], 0
	weakestKept, strongestLost := math.Inf(1), 0.0
	for i, weight := range matrices[4] {
		if size := math.Abs(float64(healthy[i])); weight == 0 {
			strongestLost = max(strongestLost, size)
		} else {
			kept, weakestKept = kept+1, min(weakestKept, size)
		}
	}
	if kept != 2*195 || weakestKept < strongestLost-1e-6 {
		t.Errorf("%d weights are left, as weak as %g, and one of %g is lost", kept, weakestKept, strongestLost)
	}
}

func TestProtectionIsComparedWithItsRandomControl(t *testing.T) {
	findings := small.With("replicates=60", "damage.0.levels=0.8", "repair={kind: protect, share: 0.25}").Run(t)
	rows := slices.DeleteFunc(findings.Differences, func(d results.Difference) bool { return d.Versus != results.VersusRandom || d.Metric != "response" })
	responses := studytest.Means(findings, "response")
	if len(rows) != 1 || len(responses) != 6 || *rows[0].Low <= 0 {
		t.Fatalf("got %+v from %v, want one clear gain", rows, responses)
	}
	expect.Near(t, "gain over random protection", *rows[0].Estimate, responses[4]-responses[5], 1e-12)
}

// With one pattern every field is g·(N − 1)/N, so recall ends when that falls below the threshold.
func TestDecayFailsWhenItsFormulaSays(t *testing.T) {
	for _, rule := range []string{"hebb", "pseudo-inverse"} {
		output := small.With("model={kind: hopfield, threshold: 0.4, rule: "+rule+"}", "task={patterns: {random: 1, size: 40}, cues: {flip: 0}}",
			"damage={kind: decay, until_error: 0.5, levels: [0.999, 0.99, 0.95, 0.9]}", "repair={kind: slow, pace: 0.5}").Tabulate(t)
		var want [][]float64
		for _, factor := range []float64{0.999, 0.99, 0.95, 0.9} {
			for _, pace := range []float64{1, 0.5} {
				want = append(want, slices.Repeat([]float64{math.Floor(math.Log(0.4*40/39)/math.Log(factor)/pace) + 1}, 12))
			}
		}
		if got := output.Values(results.Tau); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", rule, got, want)
		}
	}
}

func TestScramblingFailsAfterAConstantDose(t *testing.T) {
	t.Parallel()
	medians := studytest.Means(small.With("replicates=200", "task.patterns.random=3", "damage={kind: scramble, until_error: 0.5, levels: [0.1, 0.3]}").Run(t), results.Tau)
	expect.Near(t, "log-log slope of τ against σ", math.Log(medians[1]/medians[0])/math.Log(3), -2, 0.15)
}

func TestShapleyValuesOfANetworkSumToItsPerformance(t *testing.T) {
	t.Parallel()
	for _, set := range []string{"task.patterns={random: 2, size: 10}", "task.patterns={random: 3, size: 24}"} {
		output := small.With(set, "attribution={methods: shapley, elements: neurons, orders: 5, replicates: 3}").Tabulate(t)
		if len(output.Attributed) != 3 {
			t.Fatalf("%d replicates were attributed", len(output.Attributed))
		}
		for replicate, attribution := range output.Attributed {
			sum := attribution.Empty
			for _, contribution := range attribution.Contributions {
				sum += contribution.Value
			}
			healthy := output.Values("response")[0][replicate]
			expect.AllNear(t, "intact, and the sum", []float64{attribution.Intact, sum}, []float64{healthy, healthy}, 1e-12)
		}
	}
}
