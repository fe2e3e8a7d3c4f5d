package spiking

import (
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/ridge"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/readout"
)

var forReadout = random.For("readout")

// folding is one replicate's cross-validation.
type folding struct {
	*classification
	replicate random.Source
	folds     []classify.Fold
	responses *readout.Responses
	// frozen holds each fold's healthy readout, and healthy its predictions.
	frozen               []classify.Predictor
	healthy, predictions []float64
	// healthyRates and rates have each network's firing rate.
	healthyRates, rates []float64
	// damaged says that the responses are no longer the healthy ones, and permuted that the test is done.
	damaged, permuted bool
}

func (c *classification) sit(replicate random.Source) (sitting, error) {
	responses, err := readout.NewResponses(&c.network.Readout, c.shape)
	return &folding{
		classification: c, replicate: replicate, folds: c.cases.DrawFolds(replicate), responses: responses,
		frozen: make([]classify.Predictor, c.cases.Folds), healthy: make([]float64, c.cases.Width()), predictions: make([]float64, 2*c.cases.Width()),
		healthyRates: make([]float64, c.networks()), rates: make([]float64, c.networks()),
	}, err
}

// served returns the range of the folds that a network serves.
func (f *folding) served(network int) (first, end int) {
	if f.networks() == 1 {
		return 0, len(f.folds)
	}
	return network, network + 1
}

func (f *folding) stimuliOf(network int) *stimuli {
	if f.fromTable {
		return newPopulation(f.cases, f.folds[network].Training).stimuli()
	}
	return f.stimuli
}

// respond gathers the responses to the wanted cases, or to all for nil.
func (f *folding) respond(ctx context.Context, r *reservoir, network int, wanted []bool) (float64, error) {
	f.responses.Clear()
	if f.fromTable && f.cube == nil {
		code := newPopulation(f.cases, f.folds[network].Training)
		for row := range f.cases.Rows() {
			f.responses.Add(row, code.activity(row))
		}
		return 0, nil
	}
	var fired firing
	err := f.stimuliOf(network).each(ctx, f.replicate, func(s stimulus) error {
		if wanted != nil && !wanted[s.which] {
			return nil
		}
		response, err := r.run(s, engine.RunOptions{})
		if err == nil {
			fired.add(response)
			f.responses.Add(s.which, response)
		}
		return err
	})
	return fired.rate(), err
}

// fit is a classify.Fitter. Its predictors read the responses as they are when asked, and so can be
// tried on those of a damaged cube.
func (f *folding) fit(cases *classify.Cases, training []int, fold int) classify.Predictor {
	if f.isLinear() {
		linear := cases.FitRidge(f.responses.Vectors(), training, f.network.Readout.Penalty)
		return func(row int, into []float64) {
			linear.Predict(f.responses.Vectors().Row(row), cases.Covariates, row, into)
		}
	}
	classifier := f.classifier(cases, training, fold)
	return func(row int, into []float64) { classifier.Probabilities(f.responses, row, into) }
}

func (f *folding) classifier(cases *classify.Cases, training []int, fold int) readout.Classifier {
	return f.responses.Fit(training, cases.Classes.Of, len(cases.Classes.Names), f.replicate.Part(fold).Stream(forReadout))
}

// learn never shows the cube a held-out case. Under a reward, the readout first learns the present
// cube, and each sample is then rewarded by how far its true class's probability beats the mean so far.
func (f *folding) learn(ctx context.Context, r *reservoir, network int, chosen []string) error {
	training, classes := make([]bool, f.cases.Rows()), f.cases.Classes
	for _, row := range f.folds[network].Training {
		training[row] = true
	}
	var judge readout.Classifier
	var alone *readout.Responses
	if f.network.isRewarded() {
		shape := f.shape
		shape.Cases = 1
		_, err := f.respond(ctx, r, network, training)
		if err == nil {
			judge = f.classifier(f.cases, f.folds[network].Training, network)
			alone, err = readout.NewResponses(&f.network.Readout, shape)
		}
		if err != nil {
			return err
		}
	}
	probabilities, expected, seen := make([]float64, len(classes.Names)), 0.0, 0.0
	return r.eachLesson(ctx, f.stimuliOf(network), func(s stimulus) error {
		class := classes.Of[s.which]
		if !training[s.which] || chosen != nil && !slices.Contains(chosen, classes.Names[class]) {
			return nil
		}
		response, err := r.run(s, engine.RunOptions{Learn: true})
		if err != nil || judge == nil {
			return err
		}
		alone.Clear()
		alone.Add(0, response)
		judge.Probabilities(alone, 0, probabilities)
		seen++
		expected += (probabilities[class] - expected) / seen
		r.engine.Reward(probabilities[class] - expected)
		return nil
	})
}

func (f *folding) measure(ctx context.Context, r *reservoir, network int, baseline []float32) error {
	if f.width == 0 {
		return nil
	}
	rate, err := f.respond(ctx, r, network, nil)
	baseline[0] = float32(rate)
	copy(baseline[1:], f.responses.Vectors().Values)
	return err
}

func (f *folding) prime(ctx context.Context, r *reservoir, network int, baseline []float32) (err error) {
	rate := float64(baseline[0])
	if f.width > 0 {
		f.responses.SetVectors(ridge.Rows{Width: f.width, Values: slices.Clone(baseline[1:])})
	} else if rate, err = f.respond(ctx, r, network, nil); err != nil {
		return err
	}
	f.healthyRates[network] = rate
	for fold, end := f.served(network); fold < end && ctx.Err() == nil; fold++ {
		f.frozen[fold] = f.cases.FitFold(f.folds, fold, f.fit)
		f.cases.PredictFold(f.folds, fold, f.frozen[fold], f.healthy)
	}
	return ctx.Err()
}

func (f *folding) score(ctx context.Context, r *reservoir, network int, scores []float64) (err error) {
	frozen, fitted := f.predictions[:len(f.healthy)], f.predictions[len(f.healthy):]
	if r.intact && !f.permuted && f.permutes() {
		if f.damaged {
			if _, err := f.respond(ctx, r, network, nil); err != nil {
				return err
			}
		}
		if err := f.cases.Permute(ctx, f.replicate, f.fit, f.healthy); err != nil {
			return err
		}
		f.permuted = true
	}
	if network == 0 {
		copy(frozen, f.healthy)
		copy(fitted, f.healthy)
		copy(f.rates, f.healthyRates)
	}
	if !r.intact {
		f.damaged = true
		clear(f.cases.Null(frozen))
		clear(f.cases.Null(fitted))
		if f.rates[network], err = f.respond(ctx, r, network, nil); err != nil {
			return err
		}
		for fold, end := f.served(network); fold < end && ctx.Err() == nil; fold++ {
			f.cases.PredictFold(f.folds, fold, f.frozen[fold], frozen)
			f.cases.PredictFold(f.folds, fold, f.cases.FitFold(f.folds, fold, f.fit), fitted)
		}
	}
	switch {
	case network < f.networks()-1:
	case f.cube == nil:
		f.cases.Score(frozen, scores)
	default:
		twoReadouts{f.cases}.score(f.predictions, scores)
		scores[len(scores)-1] = 0
		for _, rate := range f.rates {
			scores[len(scores)-1] += rate / float64(len(f.rates))
		}
	}
	return ctx.Err()
}

func (f *folding) examples(ctx context.Context) ([]stimulus, error) {
	return f.firstFew(ctx, f.stimuliOf(f.networks()-1), f.replicate)
}
