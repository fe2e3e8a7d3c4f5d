package models_test

import (
	"fmt"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
)

func reservoirOutput(t *testing.T) (output []any) {
	var labels []string
	var rows [][]float64
	for i := range 12 {
		labels, rows = append(labels, fmt.Sprint(i%2)), append(rows, []float64{float64(i*5%7 + 3*(i%2)), float64(i * i % 5)})
	}
	const grid = "kind: reservoir, cube: {kind: grid, size: [5, 4, 4]}, wiring: {input_gain: 1.2, speed: 1}"
	const table = "{kind: classify, data: {table: t.csv, label: label}, split: {folds: 2}}"
	for _, c := range [][2]string{
		{"{kind: reservoir}", "{kind: activity, samples: 2}"},
		{"{" + grid + ", stdp: {}, short_term: {}}", "recall"},
		{"{" + grid + ", neuron: {kind: probabilistic, p_c: 0.9, p_i: 0.8}}", "activity"},
		{"{" + grid + ", neuron: receptors, genes: {network: alzheimers, list: [{name: APP, bias: 1}]}}", "activity"},
		{"{" + grid + ", stdp: reward}", table},
		{"{" + grid + ", readout: esnn}", table},
		{"{" + grid + ", readout: desnn}", table},
		{"{" + grid + ", readout: desnn-m}", table},
		{"{" + grid + ", readout: span}", table},
		{"{kind: reservoir}", "generate"},
	} {
		study := studytest.Study{Text: "{model: " + c[0] + ", task: " + c[1] + "}", Tables: map[string]*dataset.Table{"t.csv": studytest.Table(labels, rows...)}}
		replicate, mixed := studytest.Open(t, study.Arm(t), 0), damage.None()
		mixed.Cut, mixed.Scale, mixed.Redrawn, mixed.Draws = []uint32{1, 50, 99}, 0.8, []uint32{7}, []float64{0.9}
		output = append(output, replicate.Score(damage.None(), nil), replicate.Score(mixed, nil))
	}
	return output
}
