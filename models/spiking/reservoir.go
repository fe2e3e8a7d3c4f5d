package spiking

import (
	"cmp"
	"context"
	"math"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/genes"
)

var (
	forNoise   = random.For("neuron-noise")
	forLessons = random.For("lesson-order")
)

// reservoir is one replicate's cube, in one state of health at a time.
type reservoir struct {
	*model
	source random.Source
	// wiring and engine are nil without a cube.
	wiring *engine.Wiring
	engine *engine.Engine
	// healthy are the weights before the lesion, and weights the present ones.
	healthy, weights, scratch []float32
	lost                      []uint32
	expression                *genes.State
	// intact says that the network is as its baseline found it.
	intact bool
	// passes counts those of learning since the weights were restored.
	passes  int
	relayed engine.Activity
}

func (m *model) newReservoir(replicate random.Source) (r *reservoir, err error) {
	if r = (&reservoir{model: m, source: replicate, intact: true}); m.cube == nil {
		return r, nil
	}
	r.wiring = m.cube.Wire(replicate)
	r.healthy, r.weights = r.wiring.Weights, r.wiring.Weights
	r.express(nil)
	r.engine, err = engine.New(r.wiring, m.config)
	return r, settings.Under("model", err)
}

func (r *reservoir) express(clamps []damage.GeneClamp) {
	if r.genes != nil {
		r.expression = r.genes.Start(clamps)
	}
}

// restore makes the network healthy, with these weights or else those that it was wired with.
func (r *reservoir) restore(learnt []float32) error {
	if r.cube == nil {
		return nil
	}
	if len(learnt) == 0 {
		learnt = r.wiring.Weights
	}
	if r.intact && (len(learnt) == 0 || &learnt[0] == &r.healthy[0]) {
		return nil
	}
	r.healthy, r.weights, r.lost, r.intact, r.passes = learnt, learnt, nil, true, 0
	r.express(nil)
	return settings.Under("model", r.engine.SetWeights(learnt, nil))
}

// injure gives a lesion to the network with these weights. Every weight is computed afresh from
// the healthy one, so that the engine rounds it only once.
func (r *reservoir) injure(learnt []float32, l *damage.Lesion) error {
	if l.IsHarmless() {
		return r.restore(learnt)
	}
	if r.healthy = learnt; len(learnt) == 0 {
		r.healthy = r.wiring.Weights
	}
	r.scratch = append(r.scratch[:0], r.healthy...)
	r.redraw(l)
	if scale := l.Scale * l.Boost * l.Sensitivity; l.Factors != nil || scale != 1 {
		for i, weight := range r.scratch {
			factor := scale
			if l.Factors != nil {
				factor *= l.Factors[i]
			}
			r.scratch[i] = float32(float64(weight) * factor)
		}
	}
	for _, synapse := range l.Cut {
		r.scratch[synapse] = 0
	}
	r.weights, r.lost, r.intact, r.passes = r.scratch, append(r.lost[:0], l.Lost...), false, 0
	r.express(l.Genes)
	return settings.Under("damage", r.engine.SetWeights(r.weights, r.lost))
}

// redraw gives a synapse its source's sign, and a size up to twice the mean of the untrained ones.
func (r *reservoir) redraw(l *damage.Lesion) {
	if len(l.Redrawn) == 0 {
		return
	}
	firstInput := r.wiring.Starts[r.wiring.Neurons]
	recurrent, input := meanSize(r.wiring.Weights[:firstInput]), meanSize(r.wiring.Weights[firstInput:])
	for i, synapse := range l.Redrawn {
		mean := recurrent
		if synapse >= firstInput {
			mean = input
		}
		r.scratch[synapse] = float32(math.Copysign(2*mean*l.Draws[i], float64(r.wiring.Weights[synapse])))
	}
}

func meanSize(weights []float32) (mean float64) {
	for _, weight := range weights {
		mean += math.Abs(float64(weight))
	}
	return mean / float64(max(len(weights), 1))
}

// teach runs passes of STDP from the present weights.
func (r *reservoir) teach(ctx context.Context, s sitting, network, passes int, chosen []string) error {
	for r.intact = false; r.passes < passes; r.passes++ {
		if err := s.learn(ctx, r, network, chosen); err != nil {
			return err
		}
	}
	r.scratch = append(r.scratch[:0], r.weights...)
	r.weights = r.scratch
	r.engine.Weights(r.weights)
	return nil
}

// eachLesson visits the stimuli in an order that differs from pass to pass.
func (r *reservoir) eachLesson(ctx context.Context, s *stimuli, visit func(stimulus) error) error {
	order, stream := make([]uint32, s.batches), r.source.Part(r.passes).Stream(forLessons)
	random.Ascending(order)
	if r.task.Spikes == "" { // a user's own spikes keep the user's order
		stream.Shuffle(order, 0, len(order))
	}
	for _, batch := range order {
		if err := cmp.Or(ctx.Err(), s.read(ctx, r.source, int(batch), visit)); err != nil {
			return err
		}
	}
	return nil
}

// run returns the response to one sample, which is valid until the next. A sample's noise is the
// same in every condition.
func (r *reservoir) run(s stimulus, options engine.RunOptions) (*engine.Activity, error) {
	if r.engine == nil {
		engine.ActivityOf(s.Trains, &r.relayed)
		return &r.relayed, nil
	}
	noise := r.source.Part(s.number)
	if options.Learn {
		noise = noise.Part(r.passes)
	}
	if options.Stream = noise.Stream(forNoise); r.expression != nil {
		options.Modulator = r.expression
	}
	response, err := r.engine.Run(s.Trains, options)
	return response, settings.Under("model", err)
}

// firing counts spikes against the chances to fire.
type firing struct{ spikes, chances float64 }

func (f *firing) add(a *engine.Activity) {
	f.spikes, f.chances = f.spikes+float64(len(a.Fired)), f.chances+float64(a.Neurons*a.Steps())
}

func (f firing) rate() float64 { return f.spikes / f.chances }
