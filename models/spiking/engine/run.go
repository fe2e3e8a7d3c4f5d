package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
)

// RunOptions are the choices for one sample.
type RunOptions struct {
	// Steps is by default the length of the input. Beyond that, the network runs on in silence.
	Steps int
	// Learn applies the configured STDP, if there is any.
	Learn bool
	// Stream serves the probabilistic neuron.
	Stream    random.Stream
	Modulator Modulator
	// Probes are the neurons whose potentials Traces returns.
	Probes []int
	// Forced has a line for each neuron, which fires for certain where that line does, unless lost.
	Forced *encode.Trains
	// OnlyForced keeps neurons from firing otherwise.
	OnlyForced bool
}

// Run resets all but the weights and runs one sample. The next Run overwrites the result.
func (e *Engine) Run(input encode.Trains, options RunOptions) (*Activity, error) {
	if options.Steps == 0 {
		options.Steps = input.Steps
	}
	if err := e.checkRun(input, &options); err != nil {
		return nil, err
	}
	learns := options.Learn && e.config.STDP != nil
	// Plain neurons leak in vectors, and plain synapses add straight to their potentials.
	plainNeurons := e.hasPlainNeurons(&options)
	onlyWeighs := e.post.depth == 1 && e.config.ShortTerm == nil && e.passing() == 1
	plainSynapses := plainNeurons && onlyWeighs
	bundled := (plainSynapses || onlyWeighs && !learns) && e.pack(plainNeurons, learns)
	if err := e.reset(&options, plainNeurons, plainSynapses, learns); err != nil {
		return nil, err
	}
	a, membrane := &e.activity, e.membrane(baseline)
	for i := range e.potentials {
		e.potentials[i] = int32(membrane.drive)
	}
	for step := range options.Steps {
		if plainNeurons {
			if !plainSynapses {
				e.post.collect(step, e.potentials)
			}
			e.stepPlainNeurons(step, &membrane, options.Probes)
		} else if err := e.stepCells(step, &options); err != nil {
			return nil, err
		}
		fired := e.sources[:kernel.ListBits(e.sources, e.crossed, e.living, 0)]
		if plainNeurons && *e.config.Neuron.Refractory == 0 {
			kernel.Fill(e.potentials, fired, int32(membrane.drive))
		}
		if uint64(len(a.Fired)+len(fired)) > mostSpikes {
			return nil, fmt.Errorf("the network fired over %d spikes in one sample; shorten the samples or lower the weights", mostSpikes)
		}
		a.Fired = append(a.Fired, fired...)
		a.Ends = append(a.Ends, uint32(len(a.Fired)))
		sources := fired
		if step < input.Steps {
			lines := input.Step(step)
			sources = e.sources[:len(fired)+kernel.ListBits(e.sources[len(fired):], lines, lines, uint32(e.wiring.Neurons))]
		}
		fixed, fine := sources, sources[:0]
		if learns || e.config.STDP != nil && !bundled {
			fixed, fine = e.separate(sources, len(fired))
		}
		switch {
		case bundled && plainSynapses:
			e.bundles.Add(e.potentials, fixed)
		case bundled:
			e.bundles.Add(e.post.ring, fixed)
		case plainSynapses:
			e.rows().Add(e.potentials, fixed)
		default:
			e.send(step, sources, &options.Stream)
		}
		if learns {
			e.learn(fired, fine, options.Steps-1-step, plainSynapses)
		} else if plainSynapses && len(fine) > 0 {
			e.rows().AddFine(e.potentials, fine)
		}
	}
	if learns && e.config.STDP.Kind == Unsupervised {
		e.finishLearning()
	}
	return a, nil
}

const mostSpikes = math.MaxInt32

func (e *Engine) checkRun(input encode.Trains, options *RunOptions) error {
	w := e.wiring
	switch {
	case input.Steps > 0 && input.Lines != w.Inputs:
		return fmt.Errorf("the input has %d lines, but the network has %d", input.Lines, w.Inputs)
	case options.Steps < 0 || options.Steps > math.MaxInt32/2:
		return fmt.Errorf("a sample cannot last %d steps", options.Steps)
	case options.Forced != nil && options.Forced.Lines != w.Neurons:
		return fmt.Errorf("the forced spikes have %d lines, but the network has %d neurons", options.Forced.Lines, w.Neurons)
	case slices.ContainsFunc(options.Probes, func(neuron int) bool { return neuron < 0 || neuron >= w.Neurons }):
		return fmt.Errorf("a probe lies outside the %d neurons", w.Neurons)
	}
	for step := 0; input.Lines%64 != 0 && step < input.Steps; step++ {
		if input.Step(step)[input.Lines/64]>>(input.Lines%64) != 0 {
			return errors.New("the input has a spike beyond its lines")
		}
	}
	return nil
}

func (e *Engine) reset(options *RunOptions, plainNeurons, plainSynapses, learns bool) error {
	e.activity = Activity{e.wiring.Neurons, e.activity.Fired[:0], e.activity.Ends[:0]}
	e.cells.traces, e.learning.isEligible = nil, false
	for range options.Probes {
		e.cells.traces = append(e.cells.traces, make([]float32, options.Steps))
	}
	if learns {
		e.startLearning()
	}
	if !plainSynapses {
		e.resetPost(!plainNeurons)
	}
	if plainNeurons {
		return nil
	}
	return e.resetCells(options)
}

func (e *Engine) hasPlainNeurons(options *RunOptions) bool {
	n := &e.config.Neuron
	return n.Kind != Receptors && orOne(n.PI) == 1 && e.extraBits() == 0 &&
		options.Modulator == nil && options.Forced == nil && !options.OnlyForced
}

// stepPlainNeurons finds the neurons at threshold and then leaks all of them ahead of the next
// step, so that spikes can be added in place. Those that fired lately are first put back to 0,
// which spares refractory counters.
func (e *Engine) stepPlainNeurons(step int, m *membrane, probes []int) {
	resting := e.activity.Fired
	if before := step - 1 - *e.config.Neuron.Refractory; before >= 0 {
		resting = resting[e.activity.Ends[before]:]
	}
	kernel.Fill(e.potentials, resting, 0)
	for probe, neuron := range probes {
		e.trace(probe, neuron, step, int64(max(e.potentials[neuron], kernel.LeastPotential)))
	}
	kernel.Leak(e.potentials, e.crossed, int32(m.decay), int32(m.drive), int32(m.threshold))
}

// separate sets apart the sources that can learn. The first few are neurons and the rest inputs.
func (e *Engine) separate(sources []uint32, neurons int) (fixed, fine []uint32) {
	fixed, fine, inhibitory := e.fixed, e.fine, 0
	for i, neuron := range sources[:neurons] {
		// Writing to both lists spares a branch that no processor could predict.
		fixed[inhibitory], fine[i-inhibitory] = neuron, neuron
		if e.wiring.Inhibitory[neuron] {
			inhibitory++
		}
	}
	return append(fixed[:inhibitory], sources[neurons:]...), fine[:neurons-inhibitory]
}

// trace records a probe's potential, unless its neuron is lost.
func (e *Engine) trace(probe, neuron, step int, potential int64) {
	if e.living[neuron/64]>>(neuron%64)&1 != 0 {
		unit := 1 / e.scale / float64(int(1)<<e.extraBits())
		e.cells.traces[probe][step] = float32(float64(potential) * unit)
	}
}

// Traces returns, for each probe of the last Run, its potential at each step before any reset.
func (e *Engine) Traces() [][]float32 { return e.cells.traces }
