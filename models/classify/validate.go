package classify

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/ridge"
)

// Predictor writes a case's Outputs.
type Predictor func(row int, into []float64)

// Fitter learns from the training rows of a fold. It takes their labels from the cases that it is
// given, which may be shuffled ones.
type Fitter func(c *Cases, training []int, fold int) Predictor

// FitFold returns a fold's predictor. Training rows that are all of one class give that class.
func (c *Cases) FitFold(folds []Fold, fold int, fit Fitter) Predictor {
	training := folds[fold].Training
	only := c.OnlyClass(training)
	if only < 0 {
		return fit(c, training, fold)
	}
	return func(_ int, into []float64) {
		clear(into)
		into[only] = 1
	}
}

// OnlyClass returns the class that all the rows have, or -1 if they differ or a number is predicted.
func (c *Cases) OnlyClass(rows []int) int {
	only := c.Classes.Of[rows[0]]
	if c.Targets != nil || slices.ContainsFunc(rows, func(row int) bool { return c.Classes.Of[row] != only }) {
		return -1
	}
	return only
}

// PredictFold writes the predictions for a fold's held-out rows.
func (c *Cases) PredictFold(folds []Fold, fold int, predict Predictor, predictions []float64) {
	for _, row := range folds[fold].HeldOut {
		predict(row, c.Predict(predictions, row, fold))
	}
}

// Linear is a ridge model of features that have been adjusted for any covariates.
type Linear struct {
	Adjustment *Adjustment
	Model      *ridge.Model
	// Regresses says that it predicts a number.
	Regresses bool
}

// FitRidge fits the cases' classes, or their number.
func (c *Cases) FitRidge(x ridge.Rows, training []int, penalty float64) *Linear {
	l := &Linear{Adjustment: c.Adjustment(x, training), Regresses: c.Targets != nil}
	if x = l.Adjustment.Rows(x, c.Covariates); l.Regresses {
		l.Model = ridge.Regressor(x, training, c.Targets, penalty)
	} else {
		l.Model = ridge.Classifier(x, training, c.Classes.Of, len(c.Classes.Names), penalty)
	}
	return l
}

// Predict writes the outputs of the case that has these features, and this row of the covariates.
func (l *Linear) Predict(features []float32, covariates []Feature, row int, into []float64) {
	if features = l.Adjustment.Row(features, covariates, row); l.Regresses {
		l.Model.Scores(features, into)
	} else {
		l.Model.Probabilities(features, into)
	}
}
