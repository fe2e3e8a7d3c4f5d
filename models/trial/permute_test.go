package trial_test

import (
	"maps"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/random"
)

var retrained = []string{"{kind: feedforward}", "{kind: reservoir, cube: {kind: grid, size: [4, 4, 4]}, stdp: {}}", "{kind: kset}"}

// halves has cases in two clusters. Their labels alternate as they do if run is 1.
func halves(model string, run int) studytest.Study {
	stream := random.Replicate(1, 0).Stream(random.For("cases"))
	var labels []string
	var rows [][]float64
	for i := range 30 {
		labels, rows = append(labels, "ab"[i/run%2:][:1]), append(rows, []float64{float64(i%2) + 0.6*stream.Float64(), stream.Float64()})
	}
	return studytest.Study{
		Text:   "replicates: 2\nmodel: " + model + "\ntask: {kind: classify, data: {table: t.csv, label: label}, split: {folds: 3, permutations: 10}}",
		Tables: map[string]*dataset.Table{"t.csv": studytest.Table(labels, rows...)},
	}
}

func TestNetworksTrainedOnShuffledLabelsScoreAtChance(t *testing.T) {
	for _, model := range retrained {
		test := halves(model, 1).Run(t).Reviews[0].Permutation
		if test == nil || test.Shuffles != 20 || test.P > 0.05 || test.From > 0.45 || test.To < 0.55 || test.Percentile95 > 0.75 {
			t.Errorf("%s: the test is %+v", model, test)
		}
	}
}

func TestARelabelledModelIsThatOfTheOtherLabels(t *testing.T) {
	for _, model := range retrained {
		arm, other := halves(model, 1).Arm(t), halves(model, 5).Arm(t)
		arm.Built = arm.Built.(family.Relabeller).Relabel(other.Built.(family.Relabeller).Labelled())
		if got, want := studytest.Open(t, arm, 0).Score(damage.None(), nil), studytest.Open(t, other, 0).Score(damage.None(), nil); !maps.Equal(got, want) {
			t.Errorf("%s: relabelled it scores %v, want %v", model, got, want)
		}
	}
}
