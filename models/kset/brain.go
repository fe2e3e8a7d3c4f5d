package kset

import (
	"context"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/kset/dynamics"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
)

var (
	forTrials  = random.For("presentations")
	forLessons = random.For("lessons")
)

// brain is the circuit in one state of health at a time.
type brain struct {
	*model
	replicate   random.Source
	simulator   *dynamics.Simulator
	weights     []float64
	lost        []int32
	isLost      []bool
	sensitivity float64
	// surviving marks the links that can still adapt.
	surviving []bool
	last      showing
	// reference holds the healthy amplitudes of the task response, once they are known.
	reference []float64
	// predictions are those of the task classify.
	predictions []float64
}

func (m *model) newBrain() (*brain, error) {
	simulator, err := dynamics.New(m.circuit, m.network.Integration)
	return &brain{model: m, simulator: simulator, isLost: make([]bool, len(m.circuit.Cells))}, err
}

// injure takes on healthy weights with a lesion, which may be nil.
func (b *brain) injure(healthy []float64, lesion *damage.Lesion) {
	if lesion == nil {
		lesion = damage.None()
	}
	b.weights, b.lost, b.sensitivity = append(b.weights[:0], healthy...), b.lost[:0], lesion.Sensitivity
	for i, synapse := range lesion.Redrawn {
		b.weights[b.exposed[synapse]] = 2 * lesion.Draws[i] * b.circuit.Links[b.exposed[synapse]].Weight
	}
	for synapse, link := range b.exposed {
		if b.weights[link] *= lesion.Scale * lesion.Boost; lesion.Factors != nil {
			b.weights[link] *= lesion.Factors[synapse]
		}
	}
	b.surviving = append(b.surviving[:0], b.plastic...)
	for _, synapse := range lesion.Cut {
		b.weights[b.exposed[synapse]], b.surviving[b.exposed[synapse]] = 0, false
	}
	for _, unit := range lesion.Lost {
		b.lost = append(b.lost, b.units[unit].Cells...)
	}
	clear(b.isLost)
	for _, cell := range b.lost {
		b.isLost[cell] = true
	}
	b.simulator.SetWeights(b.weights, b.lost, b.sensitivity)
}

// run carries on from the present state.
func (b *brain) run(s segment, learning *dynamics.Learning, cells []int32) ([][]float64, error) {
	traces, err := b.simulator.Run(b.segment(s, learning), cells)
	return traces, settings.Under("model", err)
}

func (b *brain) segment(s segment, learning *dynamics.Learning) dynamics.Segment {
	input := s.Input
	if len(input) == 1 {
		input = slices.Repeat(input, len(b.circuit.Inputs))
	}
	return dynamics.Segment{DurationMS: s.MS, Input: input, Noise: b.task.Noise, Learning: learning}
}

// present holds an input, and returns the cells' amplitudes over the second half of that time. It
// starts afresh with this source of noise, unless the task rests between inputs and this is not the first.
func (b *brain) present(input []float64, noise random.Stream, first bool, learning *dynamics.Learning, cells []int32) ([]float64, error) {
	if first || b.task.RestMS == 0 {
		b.simulator.Reset(noise)
	} else if _, err := b.run(segment{MS: b.task.RestMS}, nil, nil); err != nil {
		return nil, err
	}
	half := segment{b.task.PresentMS / 2, input}
	if _, err := b.run(half, learning, nil); err != nil {
		return nil, err
	}
	traces, err := b.run(half, learning, cells)
	return amplitudesOf(traces), err
}

// respond returns the amplitudes of the outputs in one of a series of trials.
func (b *brain) respond(ctx context.Context, input []float64, trial int) ([]float64, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return b.present(input, b.replicate.Part(trial).Stream(forTrials), trial == 0, nil, b.outputs)
}

// amplitudesOf returns each trace's standard deviation.
func amplitudesOf(traces [][]float64) []float64 {
	amplitudes := make([]float64, len(traces))
	for i, trace := range traces {
		// Measuring from the last value leaves a cell at rest exactly no amplitude.
		var sum, squares float64
		for _, x := range trace {
			x -= trace[len(trace)-1]
			sum, squares = sum+x, squares+float64(x*x)
		}
		n := float64(max(len(trace), 1))
		amplitudes[i] = math.Sqrt(max(squares/n-float64(sum/n*(sum/n)), 0))
	}
	return amplitudes
}

// teach presents the patterns in turn, pass after pass, and changes the links that the mask marks.
func (b *brain) teach(ctx context.Context, l learningSettings, mask []bool, patterns []pattern) error {
	cells, online := b.everyCell(), l.online(mask)
	if online != nil {
		cells = nil
	}
	for trial := range l.Passes * len(patterns) {
		if err := ctx.Err(); err != nil {
			return err
		}
		amplitudes, err := b.present(patterns[trial%len(patterns)].input, b.replicate.Part(trial).Stream(forLessons), trial == 0, online, cells)
		if err != nil {
			return err
		}
		if online != nil {
			b.simulator.Weights(b.weights)
		} else {
			l.adapt(b.circuit, b.weights, mask, amplitudes, b.layers)
			b.simulator.SetWeights(b.weights, b.lost, b.sensitivity)
		}
	}
	return nil
}
