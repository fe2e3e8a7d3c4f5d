package spiking

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/ridge"
	"github.com/lesionlab/lesionlab/models/spiking/cube"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/readout"
)

// final is a saved classifier. Its cube is wired again from the settings and the seed.
type final struct {
	Feed  cube.Feed     `json:"feed"`
	Shape readout.Shape `json:"shape"`
	// Learnt holds the weights after STDP, and Low and High the range of each of a table's features.
	Learnt []float32 `json:"learnt,omitempty"`
	Low    []float64 `json:"low,omitempty"`
	High   []float64 `json:"high,omitempty"`
	// Either of these is the readout.
	Linear  *classify.Linear `json:"linear,omitempty"`
	Readout *readout.Saved   `json:"readout,omitempty"`
}

// TrainFinal treats everyone as the training cases of a single fold.
func (d *design) TrainFinal(ctx context.Context, built family.Model, seed uint64, checkpoint []byte) (*family.Final, error) {
	c, replicate := built.(*model).exam.(*classification), random.Replicate(seed, 0)
	responses, err := readout.NewResponses(&d.network.Readout, c.shape)
	if err != nil {
		return nil, err
	}
	everyone, state := c.cases.Everyone(), &final{Feed: c.stimuli.feed, Shape: c.shape}
	f := &folding{classification: c, replicate: replicate, folds: []classify.Fold{{Training: everyone}}, responses: responses}
	if c.permutes() && c.width > 0 && checkpoint != nil {
		_, baseline := c.split(checkpoint, 0)
		responses.SetVectors(ridge.Rows{Width: c.width, Values: baseline[1:]})
	} else if state.Learnt, err = f.learnAndRespond(ctx); err != nil {
		return nil, err
	}
	if c.fromTable {
		code := newPopulation(c.cases, everyone)
		for i, low := range code.low {
			if low > code.high[i] { // the feature has no value, and infinities cannot be saved
				code.low[i], code.high[i] = 0, 0
			}
		}
		state.Low, state.High = code.low, code.high
	}
	if c.isLinear() {
		state.Linear = c.cases.FitRidge(responses.Vectors(), everyone, d.network.Readout.Penalty)
	} else {
		state.Readout = readout.Save(f.classifier(c.cases, everyone, 0))
	}
	return &family.Final{State: state, Features: responses.Features(), Names: responses.FeatureNames(c.neuronName), UsesCovariates: d.task.Data.RegressOut}, nil
}

// learnAndRespond returns the weights, if the cube learns.
func (f *folding) learnAndRespond(ctx context.Context) (learnt []float32, err error) {
	r, err := f.newReservoir(f.replicate)
	if err != nil {
		return nil, err
	}
	if f.learntWeights() > 0 {
		learnt = make([]float32, f.learntWeights())
		if err := r.learn(ctx, f, 0, learnt); err != nil {
			return nil, err
		}
	}
	_, err = f.respond(ctx, r, 0, nil)
	return learnt, err
}

func (c *classification) neuronName(neuron int) string {
	switch {
	case c.cube != nil:
		return fmt.Sprintf("n%d", neuron)
	case !c.fromTable:
		return c.cases.Recorded.LineName(neuron)
	}
	fields := c.neurons() / len(c.cases.Features)
	return fmt.Sprintf("%s field %d", c.cases.Features[neuron/fields].Name, neuron%fields+1)
}

// Restore returns a scorer with a reservoir of its own.
func (d *design) Restore(saved []byte, inputs []*dataset.Table, seed uint64) (family.Scorer, error) {
	var state final
	if err := json.Unmarshal(saved, &state); err != nil {
		return nil, err
	}
	m := &model{design: *d, config: d.network.config(), stimuli: &stimuli{feed: state.Feed}}
	if err := m.buildCube(inputs[:len(d.network.Inputs())], inputs[len(d.network.Inputs()):]); err != nil {
		return nil, err
	}
	r, err := m.newReservoir(random.Replicate(seed, 0))
	if err != nil {
		return nil, err
	}
	var classifier readout.Classifier
	return func(ctx context.Context, cases *classify.Cases, outputs []float64) (ridge.Rows, error) {
		responses, err := state.respond(ctx, r, cases)
		if err != nil {
			return ridge.Rows{}, err
		}
		if classifier == nil && state.Linear == nil {
			classifier = state.Readout.Restore(&d.network.Readout, cases.Outputs())
		}
		for row := range cases.Rows() {
			if into := outputs[row*cases.Outputs():][:cases.Outputs()]; classifier != nil {
				classifier.Probabilities(responses, row, into)
			} else {
				state.Linear.Predict(responses.Vectors().Row(row), cases.Covariates, row, into)
			}
		}
		return responses.Features(), nil
	}, r.restore(state.Learnt)
}

func (state *final) respond(ctx context.Context, r *reservoir, cases *classify.Cases) (*readout.Responses, error) {
	var input *stimuli
	var code *population
	if cases.Recorded == nil {
		code = newPopulation(cases, nil)
		code.low, code.high = state.Low, state.High
		input = code.stimuli()
	} else if input = recordedStimuli(cases.Recorded, cases.Used); input.steps > state.Shape.Steps {
		return nil, fmt.Errorf("its samples have %d steps, and the model's have %d", input.steps, state.Shape.Steps)
	}
	shape := state.Shape
	shape.Cases, shape.SamplesPerCase = cases.Rows(), input.samplesPerCase
	responses, err := readout.NewResponses(&r.network.Readout, shape)
	if err != nil {
		return nil, err
	}
	if code != nil && r.cube == nil {
		for row := range cases.Rows() {
			responses.Add(row, code.activity(row))
		}
		return responses, nil
	}
	return responses, input.each(ctx, r.source, func(s stimulus) error {
		response, err := r.run(s, engine.RunOptions{})
		if err == nil {
			responses.Add(s.which, response)
		}
		return err
	})
}
