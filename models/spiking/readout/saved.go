package readout

import (
	"fmt"

	"github.com/lesionlab/lesionlab/models/ridge"
	"github.com/lesionlab/lesionlab/models/spiking/span"
)

// Saved is a fitted readout as plain data. Only the fields of its kind are set.
type Saved struct {
	Ridge *ridge.Model `json:"ridge,omitempty"`
	// Weights has a row for each stored neuron, and Classes its class. SPAN has one for each class.
	Weights [][]float32 `json:"weights,omitempty"`
	Classes []int       `json:"classes,omitempty"`
	Span    [][]float64 `json:"span,omitempty"`
}

// Save returns what Fit learnt.
func Save(c Classifier) *Saved {
	var stored layer
	switch c := c.(type) {
	case linear:
		return &Saved{Ridge: c.model}
	case timing:
		return &Saved{Span: c.neurons.Weights()}
	case *vote:
		stored = c.layer
	case *race:
		stored = c.layer
	}
	saved := &Saved{Classes: stored.classes}
	for column := range stored.classes {
		weights := make([]float32, stored.synapses.Rows)
		for input := range weights {
			weights[input] = stored.synapses.Row(input)[column]
		}
		saved.Weights = append(saved.Weights, weights)
	}
	return saved
}

// Restore is the inverse of Save, given the settings that the readout was fitted with.
func (s *Saved) Restore(settings *Settings, classCount int) Classifier {
	var outputs []output
	for i, weights := range s.Weights {
		outputs = append(outputs, output{class: s.Classes[i], weights: weights})
	}
	switch settings.Kind {
	case Ridge:
		return linear{s.Ridge}
	case SPAN:
		return timing{span.Restore(settings.Span, s.Span)}
	case DeSNN:
		return newVote(outputs, classCount, settings.Neighbours)
	}
	return &race{newLayer(outputs)}
}

// Features returns each case's mean vector, sharing its memory. SPAN has none, and gives log counts.
func (r *Responses) Features() ridge.Rows {
	if r.settings.Kind != SPAN {
		return r.vectors
	}
	counts := ridge.Rows{Width: r.shape.Neurons, Values: make([]float32, r.shape.Cases*r.shape.Neurons)}
	counter := newCounter(r.shape.Neurons, max(r.shape.Steps, 1))
	for which, samples := range r.samples {
		for i, sample := range samples {
			counter.blend(counts.Row(which), sample.spikes, 1/float32(i+1))
		}
	}
	return counts
}

// FeatureNames names the columns of Features.
func (r *Responses) FeatureNames(neuronName func(int) string) []string {
	neurons, steps := r.shape.Neurons, r.settings.binSteps(r.shape)
	names := make([]string, max(r.vectors.Width, neurons))
	for i := range names {
		switch first := i / neurons * steps; {
		case r.ranker != nil:
			names[i] = "rank weight " + neuronName(i)
		case len(names) == neurons:
			names[i] = "log count " + neuronName(i)
		default:
			names[i] = fmt.Sprintf("log count %s, steps %d-%d", neuronName(i%neurons), first, min(first+steps, r.shape.Steps)-1)
		}
	}
	return names
}
