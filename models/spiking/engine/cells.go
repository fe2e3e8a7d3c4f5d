package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// cells is the state of neurons that need more than the vector loop offers.
type cells struct {
	potentials []int64
	receptors  []receptorState
	// wakes is the first step at which each neuron is not refractory.
	wakes []int32

	groupOf       []uint16
	factors       []Factors
	membranes     []membrane
	sizes, spikes []int
	rates         []float64

	traces [][]float32
}

// membrane is the parameters of a group of neurons, in units of potential.
type membrane struct {
	decay, drive, threshold int64
	excitation, inhibition  float64
	amplitudes              [4]float64
}

var baseline = Factors{1, 1, 1, 1, 1, 1}

// extraBits refines the potential of receptors and of slow membranes, whose leak in one step would
// be too near a unit.
func (e *Engine) extraBits() uint {
	if decay := e.config.Neuron.decay(); e.config.Neuron.Kind == Receptors || decay > 1-1.0/128 && decay < 1 {
		return 16
	}
	return 0
}

func (e *Engine) membrane(f Factors) membrane {
	n := &e.config.Neuron
	decay, finer, gain := n.decay(), float64(int(1)<<e.extraBits()), 1.0
	if f.Tau != 1 && decay > 0 && decay < 1 {
		decay = kernel.Exp(max(kernel.Log(decay)/f.Tau, -700))
	}
	if n.Multiplier {
		gain = orOne(n.PI)
	}
	m := membrane{
		decay:      fixedDecay(decay),
		drive:      int64(math.Round((1 - decay) * n.Current * e.scale * finer)),
		threshold:  max(1, int64(math.Ceil(n.Threshold*f.Threshold*e.scale*finer))),
		excitation: f.AMPAR * gain * finer, inhibition: f.GABRA * gain * finer,
	}
	if n.Kind == Receptors {
		m.amplitudes = n.amplitudes(f, finer)
	}
	return m
}

func fixedDecay(decay float64) int64 { return int64(math.Round(decay * (1 << kernel.DecayBits))) }

func (e *Engine) resetCells(options *RunOptions) error {
	c, neurons := &e.cells, e.wiring.Neurons
	c.potentials, c.wakes, c.groupOf = zeroed(c.potentials, neurons), zeroed(c.wakes, neurons), nil
	if e.config.Neuron.Kind == Receptors {
		c.receptors = zeroed(c.receptors, neurons)
	}
	if options.Modulator == nil {
		c.membranes = append(c.membranes[:0], e.membrane(baseline))
		return nil
	}
	of, groups := options.Modulator.Groups()
	c.groupOf = of
	if groups < 1 || options.Modulator.Every() < 1 || c.groupOf != nil && (len(c.groupOf) != neurons || int(slices.Max(c.groupOf)) >= groups) {
		return errors.New("the modulator's groups or clock do not fit the network")
	}
	c.factors, c.sizes, c.spikes, c.rates = zeroed(c.factors, groups), zeroed(c.sizes, groups), zeroed(c.spikes, groups), zeroed(c.rates, groups)
	for neuron := range neurons {
		c.sizes[c.group(neuron)]++
	}
	for group := range c.factors {
		c.factors[group] = baseline
	}
	options.Modulator.Reset(c.factors)
	return e.applyFactors()
}

func (c *cells) group(neuron int) int {
	if c.groupOf == nil {
		return 0
	}
	return int(c.groupOf[neuron])
}

func (e *Engine) applyFactors() error {
	const mostFactor = 10000
	c := &e.cells
	c.membranes = c.membranes[:0]
	for _, f := range c.factors {
		for _, factor := range [...]float64{f.Tau, f.Threshold, f.AMPAR, f.NMDAR, f.GABRA, f.GABRB} {
			if !(factor >= 0 && factor <= mostFactor) {
				return fmt.Errorf("a neuron's parameter was scaled by %g, but the factor must be from 0 to %d", factor, mostFactor)
			}
		}
		c.membranes = append(c.membranes, e.membrane(f))
	}
	return nil
}

// modulate tells the modulator of the steps since it was last told, if that is due.
func (e *Engine) modulate(step int, modulator Modulator) error {
	c, every := &e.cells, modulator.Every()
	if step == 0 {
		return nil
	}
	for _, neuron := range e.activity.At(step - 1) {
		c.spikes[c.group(int(neuron))]++
	}
	if step%every != 0 {
		return nil
	}
	for group, spikes := range c.spikes {
		c.rates[group] = float64(spikes) / float64(max(1, c.sizes[group])*every)
	}
	clear(c.spikes)
	modulator.Update(c.rates, c.factors)
	return e.applyFactors()
}

// stepCells integrates what arrives at a step and marks the neurons that fire.
func (e *Engine) stepCells(step int, options *RunOptions) error {
	if options.Modulator != nil {
		if err := e.modulate(step, options.Modulator); err != nil {
			return err
		}
	}
	c, n := &e.cells, &e.config.Neuron
	arriving := e.post.slot(step)
	clear(e.crossed)
	if n.Kind == Receptors {
		e.integrateReceptors(step, arriving)
	} else {
		e.integrate(step, arriving)
	}
	clear(arriving)
	for probe, neuron := range options.Probes {
		e.trace(probe, neuron, step, c.potentials[neuron])
	}
	if options.OnlyForced {
		clear(e.crossed)
	}
	if chance := orOne(n.PI); chance < 1 && !n.Multiplier {
		for _, neuron := range e.sources[:kernel.ListBits(e.sources, e.crossed, e.living, 0)] {
			if options.Stream.Float64() >= chance {
				e.crossed[neuron/64] &^= 1 << (neuron % 64)
			}
		}
	}
	if options.Forced != nil && step < options.Forced.Steps {
		for word, bits := range options.Forced.Step(step) {
			e.crossed[word] |= bits
		}
	}
	for _, neuron := range e.sources[:kernel.ListBits(e.sources, e.crossed, e.living, 0)] {
		c.potentials[neuron], c.wakes[neuron] = 0, int32(step+1+*n.Refractory)
		if n.Kind == Receptors {
			c.receptors[neuron] = receptorState{}
		}
	}
	return nil
}

func (e *Engine) integrate(step int, arriving []int32) {
	const lowBits = 1<<kernel.DecayBits - 1
	c, least := &e.cells, int64(kernel.LeastPotential)<<e.extraBits()
	potentials, wakes, groupOf, m := c.potentials, c.wakes[:len(c.potentials)], c.groupOf, &c.membranes[0]
	for neuron, v := range potentials {
		if neuron < len(groupOf) {
			m = &c.membranes[groupOf[neuron]]
		}
		// The product is taken in two parts, as it may not fit 64 bits.
		v = v>>kernel.DecayBits*m.decay + v&lowBits*m.decay>>kernel.DecayBits + m.drive
		v += int64(math.RoundToEven(float64(float64(arriving[2*neuron])*m.excitation) + float64(float64(arriving[2*neuron+1])*m.inhibition)))
		// A branch on being refractory would be hard to predict.
		v &^= int64(int32(step)-wakes[neuron]) >> 63
		if v < least || v > -least {
			v = min(max(v, least), -least)
		}
		potentials[neuron] = v
		if v >= m.threshold {
			e.crossed[neuron/64] |= 1 << (neuron % 64)
		}
	}
}
