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

// mostKeptWeights bounds the copy of the untrained weights. A larger cube draws them again when it needs them.
var mostKeptWeights = 1 << 24

// reservoir is one replicate's cube, in one state of health at a time.
type reservoir struct {
	*model
	source random.Source
	// wiring and engine are nil without a cube. A large cube's wiring has no weights.
	wiring *engine.Wiring
	engine *engine.Engine
	// learnt are the weights before the lesion, unless those are the ones that it was wired with.
	learnt     []float32
	lesion     *damage.Lesion
	expression *genes.State
	// intact says that the network is as its baseline found it.
	intact bool
	// passes counts those of learning since the weights were restored.
	passes  int
	relayed engine.Activity
}

func (m *model) newReservoir(replicate random.Source) (r *reservoir, err error) {
	if r = (&reservoir{model: m, source: replicate, lesion: damage.None(), intact: true}); m.cube == nil {
		return r, nil
	}
	r.wiring = m.cube.Wire(replicate)
	r.express(nil)
	start := engine.New
	if m.cube.Synapses > mostKeptWeights {
		start = engine.Adopt
	}
	r.engine, err = start(r.wiring, m.config)
	return r, settings.Under("model", err)
}

func (r *reservoir) express(clamps []damage.GeneClamp) {
	if r.genes != nil {
		r.expression = r.genes.Start(clamps)
	}
}

// untrained returns the weights that the cube was wired with, drawn into spare if they were not kept.
func (r *reservoir) untrained(spare []float32) []float32 {
	if r.wiring.Weights != nil {
		return r.wiring.Weights
	}
	r.cube.Rewire(*r.wiring, r.source, spare)
	return spare
}

// healthy returns the weights before the lesion, which may be in spare.
func (r *reservoir) healthy(spare []float32) []float32 {
	if len(r.learnt) > 0 {
		return r.learnt
	}
	return r.untrained(spare)
}

// restore makes the network healthy, with these weights or else those that it was wired with.
func (r *reservoir) restore(learnt []float32) error {
	if r.cube == nil || r.intact && len(learnt) == len(r.learnt) && (len(learnt) == 0 || &learnt[0] == &r.learnt[0]) {
		return nil
	}
	r.learnt, r.lesion, r.intact, r.passes = learnt, damage.None(), true, 0
	r.express(nil)
	return settings.Under("model", r.engine.SetWeights(r.healthy(r.engine.Spare()), nil))
}

// injure gives a lesion to the network with these weights.
func (r *reservoir) injure(learnt []float32, l *damage.Lesion) error {
	if l.IsHarmless() {
		return r.restore(learnt)
	}
	r.learnt, r.lesion, r.intact, r.passes = learnt, l, false, 0
	r.express(l.Genes)
	return settings.Under("damage", r.engine.SetWeights(r.lesioned(r.engine.Spare()), l.Lost))
}

// lesioned fills weights with those that the lesion leaves. Each is computed afresh from the healthy
// one, so that the engine rounds it only once.
func (r *reservoir) lesioned(weights []float32) []float32 {
	l := r.lesion
	if len(l.Redrawn) > 0 {
		r.redraw(weights)
	} else {
		copy(weights, r.healthy(weights))
	}
	if scale := l.Scale * l.Boost * l.Sensitivity; l.Factors != nil || scale != 1 {
		for i, weight := range weights {
			factor := scale
			if l.Factors != nil {
				factor *= l.Factors[i]
			}
			weights[i] = float32(float64(weight) * factor)
		}
	}
	for _, synapse := range l.Cut {
		weights[synapse] = 0
	}
	return weights
}

// redraw fills in the healthy weights, but for those that the lesion redraws. These keep their
// untrained sign, and take a size up to twice the mean of the untrained ones.
func (r *reservoir) redraw(weights []float32) {
	copy(weights, r.untrained(weights))
	firstInput := r.wiring.Starts[r.wiring.Neurons]
	recurrent, input := meanSize(weights[:firstInput]), meanSize(weights[firstInput:])
	for i, weight := range r.learnt {
		weights[i] = float32(math.Copysign(float64(weight), float64(weights[i])))
	}
	for i, synapse := range r.lesion.Redrawn {
		mean := recurrent
		if synapse >= firstInput {
			mean = input
		}
		weights[synapse] = float32(math.Copysign(2*mean*r.lesion.Draws[i], float64(weights[synapse])))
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
	return nil
}

// learn teaches the untrained cube, and fills learnt with its weights. The network is then healthy
// with them as they are rounded there.
func (r *reservoir) learn(ctx context.Context, s sitting, network int, learnt []float32) error {
	if err := r.restore(nil); err != nil {
		return err
	}
	r.engine.Borrow(learnt)
	err := r.teach(ctx, s, network, r.network.Passes, nil)
	if r.engine.Borrow(nil); err != nil {
		return err
	}
	r.engine.Weights(learnt)
	return r.restore(learnt)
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
