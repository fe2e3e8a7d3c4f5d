package classical

import (
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
)

// workspace holds one replicate, whose networks are its folds' models.
type workspace struct {
	*model
	seed      uint64
	replicate random.Source
	folds     []classify.Fold
	// healthy is filled in when it is first needed. evaluated and gains are as in the last evaluation.
	healthy, evaluated []*trained
	gains              [][]float64
	predictions        []float64
	// null holds the scores of the permutation test, once it is done.
	null []float64
}

// trained is a fold's model, with the adjusted features of the cases that it is scored on.
type trained struct {
	*Fitted
	heldOut [][]float32
	// only is the class of all the training cases, or -1.
	only int
}

func (w *workspace) Load(replicates family.Span, _ family.Records) {
	w.replicate, w.null = random.Replicate(w.seed, replicates.First), nil
	folds := w.cases.DrawFolds(w.replicate)
	// Leaving one out gives every replicate the same models.
	if !slices.EqualFunc(folds, w.folds, func(a, b classify.Fold) bool { return slices.Equal(a.HeldOut, b.HeldOut) }) {
		w.folds, w.healthy = folds, make([]*trained, len(folds))
	}
	w.evaluated, w.gains, w.predictions = make([]*trained, len(folds)), make([][]float64, len(folds)), make([]float64, w.cases.Width())
}

func (w *workspace) train(fold int, cut []uint32) *trained {
	fitted, x := w.fit(w.cases, w.folds[fold].Training, cut)
	t := &trained{Fitted: fitted, only: w.cases.OnlyClass(w.folds[fold].Training)}
	for _, row := range w.folds[fold].HeldOut {
		t.heldOut = append(t.heldOut, slices.Clone(fitted.Adjustment.Row(x.Row(row), w.cases.Covariates, row)))
	}
	return t
}

func (w *workspace) healthyOf(fold int) *trained {
	if w.healthy[fold] == nil {
		w.healthy[fold] = w.train(fold, nil)
	}
	return w.healthy[fold]
}

func (w *workspace) Weights(network int) []float32 { return w.healthyOf(network).strengths() }

// gainsOf returns what multiplies each feature's distance from its mean, or nil if nothing does.
// A feature that has forgotten its weight takes a gain between -1 and 1.
func gainsOf(lesion *damage.Lesion, features int) []float64 {
	if len(lesion.Cut)+len(lesion.Redrawn) == 0 && lesion.Factors == nil && lesion.Scale*lesion.Boost == 1 {
		return nil
	}
	gains := slices.Repeat([]float64{lesion.Scale * lesion.Boost}, features)
	for i, feature := range lesion.Redrawn {
		gains[feature] *= float64(2*lesion.Draws[i]) - 1
	}
	for feature, factor := range lesion.Factors {
		gains[feature] *= factor
	}
	for _, feature := range lesion.Cut {
		gains[feature] = 0
	}
	return gains
}

func (w *workspace) Evaluate(ctx context.Context, lesions []*damage.Lesion, treatment *repair.Entry, scores []float64) error {
	if lesions[0] == nil {
		return nil
	}
	intact := treatment == nil
	for fold, lesion := range lesions[:len(w.folds)] {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.evaluated[fold], w.gains[fold] = w.healthyOf(fold), gainsOf(lesion, len(w.names))
		if intact = intact && w.gains[fold] == nil; treatment != nil && w.gains[fold] != nil {
			var silent []uint32
			for feature, gain := range w.gains[fold] {
				if gain == 0 {
					silent = append(silent, uint32(feature))
				}
			}
			w.evaluated[fold], w.gains[fold] = w.train(fold, silent), nil // refitting undoes any other gain
		}
		w.predict(fold)
	}
	if intact && w.null == nil {
		if err := w.cases.Permute(ctx, w.replicate, w.fitShuffled, w.predictions); err != nil {
			return err
		}
		w.null = append([]float64{}, w.cases.Null(w.predictions)...)
	}
	if clear(w.cases.Null(w.predictions)); intact {
		copy(w.cases.Null(w.predictions), w.null)
	}
	w.cases.Score(w.predictions, scores)
	return nil
}

func (w *workspace) predict(fold int) {
	t, gains := w.evaluated[fold], w.gains[fold]
	means, damaged := t.means(), make([]float32, len(gains))
	for i, features := range t.heldOut {
		outputs := w.cases.Predict(w.predictions, w.folds[fold].HeldOut[i], fold)
		switch {
		case t.only >= 0:
			clear(outputs)
			outputs[t.only] = 1
		case gains == nil:
			t.respond(features, outputs)
		default:
			for j, gain := range gains {
				if damaged[j] = features[j]; gain != 1 {
					damaged[j] = float32(means[j] + float64(gain*(float64(features[j])-means[j])))
				}
			}
			t.respond(damaged, outputs)
		}
	}
}

// fitShuffled is a classify.Fitter.
func (m *model) fitShuffled(cases *classify.Cases, training []int, _ int) classify.Predictor {
	fitted, x := m.fit(cases, training, nil)
	return func(row int, into []float64) { fitted.Predict(x.Row(row), cases.Covariates, row, into) }
}

func (w *workspace) Predictions(int) []float64 { return w.predictions }

func (*workspace) Exhibit() []results.Recall { return nil }

// Export gives a linear model's weights on standardised features. Each row of stumps is an output,
// a feature, a threshold, and the values below and above it; gain is what damage left of each feature.
func (w *workspace) Export(network int) []dataset.Array {
	t, width := w.evaluated[network], len(w.names)
	gains := w.gains[network]
	if gains == nil {
		gains = slices.Repeat([]float64{1}, width)
	}
	if t.Stumps != nil {
		var rows []float64
		for _, s := range t.Stumps.Stumps {
			rows = append(rows, float64(s.Output), float64(s.Feature), s.Threshold, s.Below, s.Above)
		}
		return []dataset.Array{
			array("stumps", rows, len(t.Stumps.Stumps), 5), array("bias", t.Stumps.Start, len(t.Stumps.Start)),
			array("mean", t.Stumps.Mean, width), array("gain", gains, width),
		}
	}
	weights, outputs := slices.Clone(t.Linear.Weights), len(t.Linear.Intercepts)
	for i := range weights {
		weights[i] *= gains[i%width]
	}
	return []dataset.Array{
		array("weight", weights, outputs, width), array("bias", t.Linear.Intercepts, outputs),
		array("mean", t.Linear.Mean, width), array("deviation", t.Linear.Deviation, width),
	}
}

func array(name string, values []float64, shape ...int) dataset.Array {
	narrow := make([]float32, len(values))
	for i, value := range values {
		narrow[i] = float32(value)
	}
	return dataset.Array{Name: name, Shape: shape, Values: narrow}
}
