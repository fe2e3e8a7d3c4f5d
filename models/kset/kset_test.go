package kset_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
)

var completing = studytest.Study{Text: `
replicates: 1
model: {kind: kset, circuit: kii-array, cells: 16, weights: bulb}
task: {kind: complete, assemblies: [[0, 1, 2, 3], [5, 6, 7, 8], [10, 11, 12, 13]], cue_size: 2, lyapunov: false}`}

func healthy(t *testing.T, s studytest.Study) map[string]float64 {
	return studytest.Open(t, s.Arm(t), 0).Score(damage.None(), nil)
}

func TestLearningCompletesHalfCues(t *testing.T) {
	before, after := healthy(t, completing.With("model.learning=none")), healthy(t, completing)
	expect.AllNear(t, "before", []float64{before["response"], before["completion_ratio"]}, []float64{0, 1}, 0.005)
	expect.AllNear(t, "after", []float64{after["response"], after["completion_ratio"]}, []float64{1, 12.1}, 0.05)
}

func TestCompletionSurvivesNoiseButNotRests(t *testing.T) {
	noisy := completing.With("task.noise=0.1", "model.step_ms=0.25")
	if got := healthy(t, noisy); got["response"] != 1 || got["completion_ratio"] <= 6 {
		t.Errorf("with noise the scores are %v, want every cue completed and a ratio above 6", got)
	}
	// Only 5 of 18 completed in the one run that is known, and which do is a matter of chance.
	if got := healthy(t, noisy.With("task.rest_ms=200")); got["response"] > 0.5 {
		t.Errorf("with rests in place of resets, %g of the cues complete", got["response"])
	}
}

func TestOnlyFerreirasKIIICompletes(t *testing.T) {
	// The known ratio is for steps of 0.1 to 0.25 ms, over which it rises from 12.0 to 12.1.
	kiii := completing.With("model.circuit=kiii", "model.step_ms=0.25")
	expect.Near(t, "Ferreira's ratio", healthy(t, kiii.With("model.weights=ferreira"))["completion_ratio"], 12.1, 0.05)
	expect.Near(t, "Piazentin's response", healthy(t, kiii.With("model.weights=piazentin"))["response"], 0, 0)
}

func TestPruningEndsCompletionAndRetrainingCannotRegrowLinks(t *testing.T) {
	findings := completing.With("damage=[{kind: prune, levels: [1]}, {kind: decay, levels: [0.1]}]", "repair=[retrain]").Run(t)
	expect.AllNear(t, "response", studytest.Means(findings, "response"), []float64{1, 1, 0, 0, 0, 1}, 0)
}

func TestLearningChangesOnlyTheChosenLinksAndKeepsTheirSigns(t *testing.T) {
	weights := func(learning string) []float32 {
		replicate := studytest.Open(t, completing.With("model.learning="+learning, "task.present_ms=100").Arm(t), 0)
		replicate.Score(damage.None(), nil)
		return replicate.Export(0)[2].Values
	}
	untrained := weights("none")
	for _, rule := range []string{"amplitude", "piazentin", "hebb", "oja"} {
		for links, sign := range map[string]float32{"excitatory": 1, "inhibitory": -1} {
			changed := 0
			for i, weight := range weights("{passes: 1, rule: " + rule + ", links: " + links + "}") {
				if weight == untrained[i] {
					continue
				}
				// Links between cells start below 0.01, and those within them above 1.
				if changed++; untrained[i]*sign < 0 || untrained[i]*sign > 0.01 || weight*sign < 0 || weight*sign > 0.2 {
					t.Fatalf("%s on %s links took a weight from %g to %g", rule, links, untrained[i], weight)
				}
			}
			if changed == 0 {
				t.Errorf("%s changed no %s link", rule, links)
			}
		}
	}
}

func TestTheGateOscillatesAtItsFrequency(t *testing.T) {
	got := healthy(t, studytest.Study{Text: "{model: {kind: kset, circuit: kii, integrator: rk4}, task: response}"})
	expect.Near(t, "frequency", got["frequency"], 66.35, 0.05)
	expect.Near(t, "amplitude", got["amplitude"], 0.827, 0.005)
}

func TestLettersAreRecalledUntilTheirCellsAreLost(t *testing.T) {
	findings := studytest.Study{Text: `
replicates: 1
model: {kind: kset, step_ms: 0.25}
task: {kind: recall, lyapunov: false}
damage: [{kind: neuron-loss, levels: [1]}]`}.Run(t)
	expect.AllNear(t, "recall", studytest.Means(findings, "recall"), []float64{1, 0.2}, 0)
}

func TestATableIsClassifiedWithoutLearningFromHeldOutCases(t *testing.T) {
	table := func() *dataset.Table {
		stream := random.Replicate(1, 0).Stream(random.For("clusters"))
		var labels []string
		var rows [][]float64
		for i := range 24 {
			labels, rows = append(labels, string(rune('a'+i%2))), append(rows, []float64{float64(i%2) + stream.Float64()/2, float64(i%2) + stream.Float64()/2, stream.Float64()})
		}
		return studytest.Table(labels, rows...)
	}
	study := func(table *dataset.Table) studytest.Study {
		return studytest.Study{Text: `
replicates: 1
model: {kind: kset, step_ms: 0.25}
task: {kind: classify, data: {table: t.csv, label: label}, split: {folds: 2}, present_ms: 200}`, Tables: map[string]*dataset.Table{"t.csv": table}}
	}
	output := study(table()).Tabulate(t)
	if score := studytest.Means(output.Findings, "balanced_accuracy")[0]; score < 0.9 {
		t.Errorf("classes that do not overlap score %g", score)
	}
	altered := table()
	for _, row := range output.Predictions[0].Rows {
		if row.Fold == 0 {
			altered.Columns[1].Numbers[row.Case] *= -5 // a shift alone would be scaled away
		}
	}
	before, after := studytest.Open(t, study(table()).Arm(t), 0), studytest.Open(t, study(altered).Arm(t), 0)
	if !slices.Equal(before.Weights(0), after.Weights(0)) || slices.Equal(before.Weights(1), after.Weights(1)) {
		t.Error("altering the first fold's held-out cases should change only what the second fold learns")
	}
}

func TestScoresDoNotDependOnEarlierEvaluations(t *testing.T) {
	for _, s := range []studytest.Study{
		completing.With("task.noise=0.1", "task.present_ms=40", "task.rest_ms=10", "model.firing=async", "task.lyapunov=true"),
		{Text: "{model: {kind: kset, cells: 3, learning: oja}, task: {kind: response, stimulus: [{ms: 100, input: [1, 0.5, 0]}]}}"},
	} {
		arm, lesion := s.Arm(t), damage.None()
		lesion.Lost, lesion.Cut, lesion.Sensitivity = []uint32{1}, []uint32{0}, 0.9
		used := studytest.Open(t, arm, 1)
		for _, l := range []*damage.Lesion{lesion, damage.None(), lesion} {
			for _, treatment := range []*repair.Entry{nil, {Kind: repair.Retrain, Epochs: 1}} {
				if got, want := used.Score(l, treatment), studytest.Open(t, arm, 1).Score(l, treatment); !maps.Equal(got, want) {
					t.Fatalf("after other evaluations the scores are %v, but on their own %v", got, want)
				}
			}
		}
	}
}

func TestMistakesAreRefused(t *testing.T) {
	for set, phrase := range map[string]string{
		"model.cells=12":                           "there is no cell 13",
		"task.cue_size=4":                          "leaves none to complete",
		"task.assemblies.0=[1,1,2]":                "lists a cell twice",
		"model.step_ms=20":                         "model.step_ms",
		"task={kind: recall}":                      "36",
		"repair=[{kind: rehearse, memories: [4]}]": "no pattern has the label",
	} {
		_, err := completing.With(set).TryPlan()
		expect.Refused(t, err, phrase)
	}
}

func TestWhatIsLearntDuringAStimulusIsExported(t *testing.T) {
	pair := studytest.Study{Text: "{model: {kind: kset, cells: 2, lateral_e: 0, learning: oja}, task: {kind: response, stimulus: [{ms: 200, input: 1}]}}"}
	exported := func(s studytest.Study) []float32 {
		replicate := studytest.Open(t, s.Arm(t), 0)
		replicate.Score(damage.None(), nil)
		return replicate.Export(0)[2].Values
	}
	if slices.Equal(exported(pair), exported(pair.With("model.learning=none"))) {
		t.Error("the exported weights are the untrained ones")
	}
}
