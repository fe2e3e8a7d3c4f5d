// Package span is the Spike Pattern Association Neuron of Mohemmed and colleagues (2012): a leaky
// integrate-and-fire neuron that learns to answer a pattern of spikes at chosen times.
package span

import (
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

	fired                    []int
	drives, filtered, change []float64
	pasts, futures           []tail
}

// Respond returns the ticks at which the neuron fires, which last until its next use. Unless it is
// nil, potential receives the membrane potential at each tick, before any reset.
func (n *Neuron) Respond(pattern Pattern, potential []float32) []int {
	n.drives = zeros(n.drives, pattern.Steps())
	drives, fired, spike := n.drives, pattern.Fired, uint32(0)
	for step, end := range pattern.Ends {
		for ; spike < end; spike++ {
			drives[step] += n.Weights[fired[spike]]
		}
	}
	return n.fire(n.drives, pattern.TicksPerStep, potential)
}

// fire is Respond, given each step's sum of weights.
func (n *Neuron) fire(drives []float64, ticksPerStep int, potential []float32) []int {
	n.fired = n.fired[:0]
	leaps := ticksPerStep == TicksPerMillisecond && potential == nil
	var s state
	for step, ready := 0, 0; step < len(drives); step++ {
		if leaps {
			if s, step = millisecond.across(s, drives, step, ready); step == len(drives) {
				break
			}
		}
		s.rise += drives[step]
		for now := step * ticksPerStep; now < (step+1)*ticksPerStep; now++ {
			if s = s.ticked(); now < ready {
				s.voltage = 0
			}
			if potential != nil {
				potential[now] = float32(s.voltage)
			}
			if s.voltage >= Threshold {
				n.fired = append(n.fired, now)
				s.voltage, ready = 0, now+Refractory*TicksPerMillisecond+1
			}
		}
	}
	return n.fired
}
