package spiking_test

import (
	"maps"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/spiking"
)

func columns(names []string, rows ...[]float64) *dataset.Table {
	table := studytest.Table(nil, rows...)
	for i, name := range names {
		table.Columns[i].Name = name
	}
	return table
}

// In the chain each of two input spikes sets off the three neurons in turn.
var chain = studytest.Study{
	Text: `
replicates: 1
model: {kind: reservoir, neurons: 3, synapses: s.csv, input_synapses: i.csv}
task: {kind: activity, spikes: e.csv, steps: 20}`,
	Tables: map[string]*dataset.Table{
		"s.csv": columns([]string{"pre", "post", "weight"}, []float64{1, 2, 0.6}, []float64{0, 1, 0.6}),
		"i.csv": columns([]string{"channel", "post", "weight"}, []float64{0, 0, 0.6}),
		"e.csv": columns([]string{"sample", "step", "channel"}, []float64{0, 0, 0}, []float64{0, 10, 0}),
	},
}

func lesion(change func(*damage.Lesion)) *damage.Lesion {
	l := damage.None()
	change(l)
	return l
}

func TestEachPartOfALesionActsOnTheChain(t *testing.T) {
	replicate := studytest.Open(t, chain.Arm(t), 0)
	for _, c := range []struct {
		name   string
		lesion *damage.Lesion
		spikes float64
	}{
		{"none", damage.None(), 6},
		{"cut", lesion(func(l *damage.Lesion) { l.Cut = []uint32{1} }), 4},
		{"lost", lesion(func(l *damage.Lesion) { l.Lost = []uint32{1} }), 2},
		{"none again", damage.None(), 6},
		// Two halves add up: 0.36·exp(−10/20) + 0.36 passes the threshold once.
		{"scale", lesion(func(l *damage.Lesion) { l.Scale = 0.6 }), 1},
		{"boost", lesion(func(l *damage.Lesion) { l.Scale, l.Boost = 0.5, 2 }), 6},
		{"factors", lesion(func(l *damage.Lesion) { l.Factors = []float64{0.1, 1, 1} }), 2},
		{"redrawn", lesion(func(l *damage.Lesion) { l.Redrawn, l.Draws = []uint32{1}, []float64{0.1} }), 4},
		{"sensitivity", lesion(func(l *damage.Lesion) { l.Sensitivity = 0.1 }), 0},
	} {
		got := replicate.Score(c.lesion, nil)
		expect.AllNear(t, c.name, []float64{got["spikes"], got["overlap"], got["firing_rate"]}, []float64{c.spikes, c.spikes / 6, c.spikes / 60}, 1e-12)
	}
}

// clusters returns three classes of two features, which overlap a little.
func clusters() *dataset.Table {
	stream := random.Replicate(1, 0).Stream(random.For("clusters"))
	var labels []string
	var rows [][]float64
	for i := range 60 {
		labels = append(labels, string(rune('a'+i%3)))
		rows = append(rows, []float64{float64(i%3) + 1.1*stream.Float64(), float64(i%3%2) + 1.1*stream.Float64()})
	}
	return studytest.Table(labels, rows...)
}

func classifying(table *dataset.Table) studytest.Study {
	return studytest.Study{Text: `
replicates: 2
model: {kind: reservoir, cube: {kind: grid, size: [5, 5, 5]}}
task: {kind: classify, data: {table: t.csv, label: label}, split: {folds: 3}}`, Tables: map[string]*dataset.Table{"t.csv": table}}
}

func TestEveryReadoutClassifiesWithAndWithoutTheCube(t *testing.T) {
	for _, readout := range []string{"ridge", "esnn", "desnn"} {
		for _, score := range studytest.Means(classifying(clusters()).With("model.readout="+readout).Run(t), "balanced_accuracy") {
			if score < 0.75 {
				t.Errorf("%s scores %.2f on classes that barely overlap", readout, score)
			}
		}
	}
}

func TestARefittedReadoutRecoversWhatAFrozenOneLoses(t *testing.T) {
	findings := classifying(clusters()).With("damage=[{kind: prune, levels: [0.6]}]").Run(t)
	frozen, refitted := studytest.Means(findings, "balanced_accuracy"), studytest.Means(findings, "refitted_balanced_accuracy")
	if frozen[0] != refitted[0] || refitted[1] <= frozen[1] {
		t.Errorf("healthy and pruned, the frozen readout scores %v and the refitted one %v", frozen[:2], refitted)
	}
}

func TestHeldOutCasesChangeNothingThatAFoldLearns(t *testing.T) {
	for _, rule := range []string{"stdp", "reward"} {
		open := func(table *dataset.Table) studytest.Replicate {
			return studytest.Open(t, classifying(table).With("model.stdp={kind: "+rule+", potentiation: 0.01, depression: 0.01}").Arm(t), 0)
		}
		altered := clusters()
		cases, err := classify.NewCases(altered, &classify.Data{Label: "label"}, classify.Split{Folds: 3})
		expect.Must(t, err)
		for _, row := range cases.DrawFolds(random.Replicate(1, 0))[0].HeldOut {
			altered.Columns[1].Numbers[row] = 9 - altered.Columns[1].Numbers[row]
		}
		before, after := open(clusters()), open(altered)
		if !slices.Equal(before.Weights(0), after.Weights(0)) {
			t.Errorf("%s: the first fold's cube learnt from its held-out cases", rule)
		}
		if slices.Equal(before.Weights(1), after.Weights(1)) {
			t.Errorf("%s: the second fold's cube did not learn from its training cases", rule)
		}
	}
}

func TestScoresDoNotDependOnEarlierEvaluations(t *testing.T) {
	noisy := "{kind: reservoir, cube: {kind: grid, size: [5, 5, 5]}, wiring: {input_gain: 1}, neuron: {kind: probabilistic, p_s: 0.9}, stdp: {potentiation: 0.01}, genes: alzheimers}"
	for _, task := range []string{"activity", "recall", "{kind: classify, data: {table: t.csv, label: label}}"} {
		arm := classifying(clusters()).With("model="+noisy, "task="+task).Arm(t)
		lesions := []*damage.Lesion{
			damage.None(),
			lesion(func(l *damage.Lesion) { l.Lost, l.Scale = []uint32{3, 62}, 0.9 }),
			lesion(func(l *damage.Lesion) { l.Genes = []damage.GeneClamp{{Gene: 0, Expression: 2}} }),
		}
		used := studytest.Open(t, arm, 1)
		for _, l := range append(lesions, lesions...) {
			for _, treatment := range []*repair.Entry{nil, {Kind: repair.Retrain}} {
				if got, want := used.Score(l, treatment), studytest.Open(t, arm, 1).Score(l, treatment); !maps.Equal(got, want) {
					t.Fatalf("%s: after other evaluations the scores are %v, but on their own %v", task, got, want)
				}
			}
		}
	}
}

func TestCuesBringBackTheirOwnResponses(t *testing.T) {
	findings := studytest.Study{Text: `
replicates: 4
model: {kind: reservoir, cube: {kind: grid, size: [6, 6, 6]}}
task: {kind: recall, samples: 4, steps: 60, cue: {channels: 0.8}}
damage: [{kind: prune, levels: [1]}]`}.Run(t)
	// A silent cube is as like one response as another.
	expect.AllNear(t, "recall", studytest.Means(findings, "recall"), []float64{1, 0.25}, 0)
	if overlap := studytest.Means(findings, "overlap"); overlap[0] < 0.5 || overlap[0] == 1 || overlap[1] != 0 {
		t.Errorf("the overlap is %v, want partial and then none", overlap)
	}
}

func TestMistakesAreRefused(t *testing.T) {
	for set, phrase := range map[string]string{
		"task.steps=10":         "step is 10, but they count from 0 and task.steps is 10",
		"task.rate=0.5":         "applies only to random input",
		"model.readout=esnn":    "applies only to the task classify",
		"model.passes=2":        "applies only with stdp",
		"model.stdp=reward":     "needs the task classify",
		"repair=[retrain]":      "needs model.stdp",
		"task=detect":           "has a neuron of its own",
		"task={kind: classify}": "the key data is missing",
		"task.kind=recall":      "recall takes from 2",
	} {
		_, err := chain.With(set).TryPlan()
		expect.Refused(t, err, phrase)
	}
}

func TestACubeThatDrawsItsWeightsAgainGivesTheSameResults(t *testing.T) {
	usual := *spiking.MostKeptWeights
	t.Cleanup(func() { *spiking.MostKeptWeights = usual })
	for _, learning := range [][]string{nil, {"model.stdp={potentiation: 0.01}", "repair=[retrain]"}} {
		study := studytest.Study{Text: `
replicates: 2
model: {kind: reservoir, cube: {kind: grid, size: [5, 5, 5]}, wiring: {speed: 1}}
task: {kind: recall, samples: 3, steps: 40}
damage: [{kind: prune, order: weakest, levels: [0.3, 0.6]}, {kind: randomise, levels: [900]}, {kind: neuron-loss, levels: [0.2]}]`}.With(learning...)
		*spiking.MostKeptWeights = usual
		kept := study.Run(t)
		*spiking.MostKeptWeights = 0
		if drawn := study.Run(t); !reflect.DeepEqual(kept, drawn) {
			t.Errorf("%v: the findings differ", learning)
		}
	}
}

// The cubes differ only in their synapses, and are treated as large ones. Garbage counts too.
func TestASynapseTakesAtMostSixteenBytes(t *testing.T) {
	usual := *spiking.MostKeptWeights
	t.Cleanup(func() { *spiking.MostKeptWeights = usual })
	*spiking.MostKeptWeights = 0
	for _, learning := range [][]string{nil, {"model.stdp={}"}} {
		var synapses, bytes [2]float64
		for i, probability := range []string{"0.5", "1"} {
			arm := studytest.Study{Text: `
replicates: 1
model: {kind: reservoir, cube: {kind: grid, size: [42, 42, 42]}, wiring: {gain: 0.01}}
task: {kind: activity, samples: 1, steps: 10}`}.With(append(learning, "model.wiring.probability="+probability)...).Arm(t)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			studytest.Train(t, arm, family.Span{End: 1})
			runtime.ReadMemStats(&after)
			synapses[i], bytes[i] = float64(arm.Profile.Layout.Synapses), float64(after.TotalAlloc-before.TotalAlloc)
		}
		if each := (bytes[1] - bytes[0]) / (synapses[1] - synapses[0]); each < 6 || each > 16 {
			t.Errorf("%v: a synapse takes %.1f bytes", learning, each)
		}
	}
}
