package classical

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/ridge"
)

// Fitted is a trained model, as plain data. It has either Linear or Stumps.
type Fitted struct {
	// Standardiser has already been applied to the features that Predict takes. It is nil for a cohort's.
	Standardiser *classify.Standardiser
	Adjustment   *classify.Adjustment
	Linear       *ridge.Model
	Stumps       *Stumps
	// Regresses says that it predicts a number.
	Regresses bool
}

// Predict writes the outputs of the case that has these features, and this row of the covariates.
func (f *Fitted) Predict(features []float32, covariates []classify.Feature, row int, into []float64) {
	f.respond(f.Adjustment.Row(features, covariates, row), into)
}

func (f *Fitted) respond(adjusted []float32, into []float64) {
	switch {
	case f.Stumps != nil:
		if f.Stumps.scores(adjusted, into); !f.Regresses {
			kernel.Softmax(into, 1)
		}
	case f.Regresses:
		f.Linear.Scores(adjusted, into)
	default:
		f.Linear.Probabilities(adjusted, into)
	}
}

// means returns those of the adjusted features in the training rows.
func (f *Fitted) means() []float64 {
	if f.Stumps != nil {
		return f.Stumps.Mean
	}
	return f.Linear.Mean
}

// strengths returns how far each feature moves the scores: its largest standardised weight, or the
// sum of its stumps' steps.
func (f *Fitted) strengths() []float32 {
	strengths := make([]float32, len(f.means()))
	if f.Stumps != nil {
		for _, stump := range f.Stumps.Stumps {
			strengths[stump.Feature] += float32(math.Abs(stump.Above - stump.Below))
		}
		return strengths
	}
	for weights := range slices.Chunk(f.Linear.Weights, len(strengths)) {
		for feature, weight := range weights {
			strengths[feature] = max(strengths[feature], float32(math.Abs(weight)))
		}
	}
	return strengths
}

// fit learns from the training rows, without the features that are cut. It also returns every
// case's features, as Predict takes them.
func (m *model) fit(cases *classify.Cases, training []int, cut []uint32) (*Fitted, ridge.Rows) {
	f := &Fitted{Regresses: cases.Targets != nil}
	if cases.Standardises() {
		f.Standardiser = new(cases.Fit(training))
	}
	x := cases.Vectors(f.Standardiser)
	if len(cut) > 0 {
		x.Values = slices.Clone(x.Values)
		for row := range slices.Chunk(x.Values, x.Width) {
			for _, feature := range cut {
				row[feature] = 0
			}
		}
	}
	f.Adjustment = cases.Adjustment(x, training)
	switch adjusted, classes := f.Adjustment.Rows(x, cases.Covariates), cases.Classes; {
	case m.method.Learner == stumpsLearner && f.Regresses:
		f.Stumps = boostNumber(adjusted, training, cases.Targets)
	case m.method.Learner == stumpsLearner:
		f.Stumps = boostClasses(adjusted, training, classes)
	case m.method.Learner == logisticLearner:
		f.Linear = fitLogistic(adjusted, training, classes)
	case f.Regresses:
		f.Linear = ridge.Regressor(adjusted, training, cases.Targets, m.method.Penalty)
	default:
		f.Linear = ridge.Classifier(adjusted, training, classes.Of, len(classes.Names), m.method.Penalty)
	}
	return f, x
}

// balancedWeights gives every class among the training rows the same total. The weights average 1.
func balancedWeights(training []int, classes classify.Levels) []float64 {
	sizes, present := make([]int, len(classes.Names)), 0
	for _, row := range training {
		if sizes[classes.Of[row]]++; sizes[classes.Of[row]] == 1 {
			present++
		}
	}
	weights := make([]float64, len(training))
	for i, row := range training {
		weights[i] = float64(len(training)) / float64(present*sizes[classes.Of[row]])
	}
	return weights
}

func meansOf(x ridge.Rows, training []int) []float64 {
	means := make([]float64, x.Width)
	for _, row := range training {
		kernel.AddWidened(means, x.Row(row))
	}
	for feature := range means {
		means[feature] /= float64(len(training))
	}
	return means
}

// softmaxEach is kernel.Softmax for as many cases as scratch has places. The others have a row for each output.
func softmaxEach(into, scores, scratch []float64) {
	cases := len(scratch)
	copy(scratch, scores)
	for row := range slices.Chunk(scores[cases:], cases) {
		for i, score := range row {
			scratch[i] = max(scratch[i], score)
		}
	}
	for first := 0; first < len(scores); first += cases {
		row := into[first:][:cases]
		for i, score := range scores[first:][:cases] {
			row[i] = score - scratch[i]
		}
	}
	kernel.ExpEach(into)
	copy(scratch, into)
	for row := range slices.Chunk(into[cases:], cases) {
		addScaled(scratch, row, 1)
	}
	for row := range slices.Chunk(into, cases) {
		for i, total := range scratch[:len(row)] {
			row[i] /= total
		}
	}
}
