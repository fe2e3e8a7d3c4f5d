package feedforward

import (
	"math"
	"slices"
	"sync"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/random"
)

// newTableMaterial gives each fold a network. given standardises the inputs of an imported
// network; without it each fold fits its own.
func newTableMaterial(cases *classify.Cases, given *classify.Standardiser) *material {
	t := &material{classes: cases.Classes, tests: cases.Rows(), methods: cases.Describe()}
	for _, feature := range cases.Features {
		t.inputNames = append(t.inputNames, feature.Name)
	}
	if given == nil {
		t.methods += " Numbers were standardised, categories coded as centred indicators and missing values set to the mean, all from the training folds alone."
	} else {
		t.methods += " Any case that the file's network was trained on flatters its scores."
	}
	t.draw = func(replicate random.Source) []share {
		var shares []share
		for _, fold := range cases.DrawFolds(replicate) {
			standardiser := sync.OnceValue(func() *classify.Standardiser {
				if given != nil {
					return given
				}
				return new(cases.Fit(fold.Training))
			})
			encode := func(dst []float32, row int) { cases.Encode(dst, row, *standardiser()) }
			shares = append(shares, share{
				training:     func() examples { return t.examplesOf(fold.Training, encode) },
				test:         func() examples { return t.examplesOf(fold.HeldOut, encode) },
				standardiser: standardiser,
			})
		}
		return shares
	}
	return t
}

// unchanged returns the standardiser that leaves inputs as they are. It has no mean to put in
// place of a missing value.
func unchanged(table *dataset.Table, cases *classify.Cases) (*classify.Standardiser, error) {
	for _, feature := range cases.Features {
		if row := slices.IndexFunc(feature.Values, math.IsNaN); row >= 0 {
			return nil, table.Errorf(row, "%q has no value, and the file of weights has no %s to stand in for it", feature.Name, meanArray)
		}
	}
	size := len(cases.Features)
	return &classify.Standardiser{Mean: make([]float32, size), Deviation: slices.Repeat([]float32{1}, size)}, nil
}
