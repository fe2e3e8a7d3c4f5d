// Package span is the Spike Pattern Association Neuron of Mohemmed and colleagues (2012): a leaky
// integrate-and-fire neuron that learns to answer a pattern of spikes at chosen times.
package span

import (
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

const (
	// TicksPerMillisecond is the resolution at which the neuron is integrated.
	TicksPerMillisecond = 10
	// Threshold is in mV above rest, to which a spike resets the potential.
	Threshold = 20.0
	// StartingWeight is the top of the uniform range of untrained weights, in pA, for an input
	// of one spike a millisecond.
	StartingWeight = 25.0
	// Refractory is how many ms the potential is held at rest after a spike.
	Refractory = 3

	tick         = 1.0 / TicksPerMillisecond
	membraneTime = 10.0    // ms
	synapseTime  = 5.0     // ms
	resistance   = 0.33333 // mV/pA
)

var membraneDecay, synapseDecay = kernel.Exp(-tick / membraneTime), kernel.Exp(-tick / synapseTime)

// Pattern is the input spikes of one sample, with the length of its steps.
type Pattern struct {
	*engine.Activity
	TicksPerStep int
}

// Ticks returns the pattern's length.
func (p Pattern) Ticks() int { return p.Steps() * p.TicksPerStep }

// Neuron is weights, with the space to work in. One goroutine uses it at a time.
type Neuron struct {
	// Weights are the peaks of the inputs' currents, in pA.
	Weights []float64
	// Fixed lists the inputs whose weights do not learn.
	Fixed []uint32

	fired              []int
	impulses, filtered []float64
	change             []float64
}

// Respond returns the ticks at which the neuron fires, which last until its next use. Unless it is
// nil, potential receives the membrane potential at each tick, before any reset.
func (n *Neuron) Respond(pattern Pattern, potential []float32) []int {
	n.fired = n.fired[:0]
	gain := (1 - membraneDecay) * resistance
	// Each input's alpha-shaped current is the second of two stages that decay alike.
	var rise, current, voltage float64
	now, ready := 0, 0
	for step := range pattern.Steps() {
		for _, input := range pattern.At(step) {
			rise += n.Weights[input]
		}
		for end := now + pattern.TicksPerStep; now < end; now++ {
			if now >= ready {
				voltage = float64(membraneDecay*voltage) + float64(gain*current)
			}
			if potential != nil {
				potential[now] = float32(voltage)
			}
			if voltage >= Threshold {
				n.fired = append(n.fired, now)
				voltage, ready = 0, now+Refractory*TicksPerMillisecond+1
			}
			current = float64(synapseDecay * (current + float64(math.E*tick/synapseTime*rise)))
			rise = float64(rise * synapseDecay)
		}
	}
	return n.fired
}
