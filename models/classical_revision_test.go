package models_test

import (
	"fmt"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/repair"
)

func classicalOutput(t *testing.T) (output []any) {
	var labels []string
	var rows [][]float64
	for i := range 60 {
		labels = append(labels, fmt.Sprint(i%3))
		rows = append(rows, []float64{float64(i*5%7 + 3*(i%3)), float64(i*i%41) / 3, float64(i*11%13 - i%3), float64(i*7%17 + i%3)})
	}
	for _, c := range [][2]string{
		{"learner: ridge", "label: label"},
		{"learner: logistic", "label: label, covariates: [x3], regress_out: true"},
		{"learner: stumps", "label: label"},
		{"learner: stumps", "target: x3, ignore: [label]"},
		{"features: covariates", "label: label, covariates: [x3], regress_out: true"},
	} {
		study := studytest.Study{
			Text:   "{model: {kind: classical, " + c[0] + "}, task: {kind: classify, data: {table: t.csv, " + c[1] + "}, split: {folds: 3}}}",
			Tables: map[string]*dataset.Table{"t.csv": studytest.Table(labels, rows...)},
		}
		replicate, scaled, cut := studytest.Open(t, study.Arm(t), 0), damage.None(), damage.None()
		scaled.Scale, scaled.Redrawn, scaled.Draws, cut.Cut = 0.8, []uint32{0}, []float64{0.9}, []uint32{0}
		output = append(output, replicate.Weights(1), replicate.Score(damage.None(), nil), replicate.Score(scaled, nil),
			replicate.Score(cut, nil), replicate.Score(cut, &repair.Entry{Kind: repair.Retrain}))
	}
	return output
}
