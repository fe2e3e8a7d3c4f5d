// Package single holds the tasks of one spiking neuron: firing at chosen times, and finding a
// pattern that repeats. The neuron's synapses can be damaged, and its inputs are the neurons that
// can be lost.
package single

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

// task is what differs between the two models.
type task interface {
	// profile gives the methods, metrics and costs.
	profile() family.Profile
	// describeRetraining takes 0 epochs for as long as the first training.
	describeRetraining(epochs int) (string, error)
	open(source random.Source) subject
}

// subject is one replicate's input, and what a neuron does with it.
type subject interface {
	// untrained returns a quantile of the starting weights.
	untrained(quantile float64) float64
	train(ctx context.Context, c *cell) error
	retrain(ctx context.Context, c *cell, epochs int) error
	score(c *cell, scores []float64)
	scene(c *cell) *results.Scene
}

// cell is the state of the neuron.
type cell struct {
	weights []float64
	// fixed lists the synapses that cannot learn.
	fixed []uint32
	// epochs is how long the latest learning took, or minus its limit. Not every task counts them.
	epochs float64
}

type model struct {
	task
	inputs int
}

const sheetWidth = 50

func (m *model) Profile() family.Profile {
	profile := m.profile()
	profile.Networks, profile.Batch = 1, 1
	profile.Layout = damage.Layout{
		Synapses: m.inputs, Neurons: m.inputs,
		Insensitive: "this neuron fires at a sharp threshold, so its response has no steepness; decay weakens its input instead",
	}
	site := func(element string) func(int) results.Site {
		return func(i int) results.Site {
			return results.Site{Name: fmt.Sprint(element, " ", i), Sheet: element + "s", Row: i / sheetWidth, Column: i % sheetWidth}
		}
	}
	profile.Atlas = family.Atlas{
		Synapse: site("synapse"), Neuron: site("input"),
		Ends: func(synapse int) (from, to int) { return synapse, -1 },
	}
	return profile
}

func (m *model) DescribeRepair(entry *repair.Entry) (string, error) {
	switch {
	case entry.Kind != repair.Retrain && entry.Kind != repair.Rehearse:
		return "", settings.Problemf("kind", "%s does not apply to a neuron that learns one pattern; try retrain", entry.Kind)
	case entry.Rule != "":
		return "", settings.Problemf("rule", "this neuron has only one learning rule; leave rule out")
	case len(entry.Memories) > 0:
		return "", settings.Problemf("memories", "this neuron learns only one pattern; leave memories out")
	}
	text, err := m.describeRetraining(entry.Epochs)
	if err != nil {
		return "", err
	}
	text += " Removed synapses and lost inputs stayed removed."
	if entry.Frozen {
		text += " Randomised weights were frozen."
	}
	return text, nil
}

var forWeights = random.For("single weights")

// Train writes each replicate's weights, then its epochs, as float64.
func (m *model) Train(ctx context.Context, seed uint64, replicates family.Span, _ family.Snapshots) (family.Records, error) {
	checkpoints := family.NewRecords(replicates.Len(), 8*(m.inputs+1))
	for r := range replicates.Len() {
		source := random.Replicate(seed, replicates.First+r)
		learner, stream := m.open(source), source.Stream(forWeights)
		c := cell{weights: make([]float64, m.inputs)}
		for i := range c.weights {
			c.weights[i] = learner.untrained(stream.Float64())
		}
		if err := learner.train(ctx, &c); err != nil {
			return family.Records{}, err
		}
		for i, value := range append(c.weights, c.epochs) {
			binary.LittleEndian.PutUint64(checkpoints.At(r)[8*i:], math.Float64bits(value))
		}
	}
	return checkpoints, nil
}

func restore(checkpoint []byte) cell {
	values := make([]float64, len(checkpoint)/8)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(checkpoint[8*i:]))
	}
	return cell{weights: values[:len(values)-1], epochs: values[len(values)-1]}
}

func (m *model) Open(seed uint64) family.Networks { return &replicate{model: m, seed: seed} }
