package spiking

import (
	"cmp"
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/scene"
)

// workspace holds one replicate, whose networks take turns in one reservoir.
type workspace struct {
	*model
	seed      uint64
	record    []byte
	reservoir *reservoir
	sitting   sitting
	// loadErr waits for Evaluate, which can return it.
	loadErr error
	primed  bool
	// examples are kept for the scene, and the last evaluation's lesions and treatment for export.
	examples  []stimulus
	lesions   []*damage.Lesion
	treatment *repair.Entry
}

func (m *model) Open(seed uint64) family.Networks { return &workspace{model: m, seed: seed} }

func (w *workspace) Load(replicates family.Span, checkpoints family.Records) {
	replicate := random.Replicate(w.seed, replicates.First)
	w.record, w.reservoir, w.primed, w.lesions = checkpoints.At(0), nil, false, nil
	var sittingErr error
	w.reservoir, w.loadErr = w.newReservoir(replicate)
	w.sitting, sittingErr = w.exam.sit(replicate)
	w.loadErr = cmp.Or(w.loadErr, sittingErr)
}

func (w *workspace) Weights(network int) []float32 {
	if learnt, _ := w.split(w.record, network); len(learnt) > 0 {
		return learnt
	}
	if kept := w.reservoir.wiring.Weights; kept != nil {
		return kept
	}
	return w.reservoir.untrained(make([]float32, w.cube.Synapses))
}

func (w *workspace) EachSynapse(_ int, visit func(synapse, from, to int)) {
	wiring := w.reservoir.wiring
	for source := range wiring.Neurons + wiring.Inputs {
		from := source
		if source >= wiring.Neurons {
			from = -1
		}
		for synapse := wiring.Starts[source]; synapse < wiring.Starts[source+1]; synapse++ {
			visit(int(synapse), from, int(wiring.Targets[synapse]))
		}
	}
}

func (w *workspace) Inhibitory(int) []bool { return w.reservoir.wiring.Inhibitory }

func (w *workspace) prime(ctx context.Context) (err error) {
	for network := range w.exam.networks() {
		learnt, baseline := w.split(w.record, network)
		if err := w.reservoir.restore(learnt); err != nil {
			return err
		}
		if err := w.sitting.prime(ctx, w.reservoir, network, baseline); err != nil {
			return err
		}
	}
	w.examples, err = w.sitting.examples(ctx)
	w.primed = err == nil
	return err
}

func (w *workspace) Evaluate(ctx context.Context, lesions []*damage.Lesion, treatment *repair.Entry, scores []float64) error {
	if w.loadErr != nil || lesions[0] == nil {
		return w.loadErr
	}
	if !w.primed {
		if err := w.prime(ctx); err != nil {
			return err
		}
	}
	w.lesions, w.treatment = append(w.lesions[:0], lesions...), treatment
	for network := range lesions {
		if err := w.turnTo(ctx, network); err != nil {
			return err
		}
		if err := w.sitting.score(ctx, w.reservoir, network, scores); err != nil {
			return err
		}
	}
	return nil
}

// turnTo makes the reservoir that network, with its last lesion and treatment.
func (w *workspace) turnTo(ctx context.Context, network int) error {
	learnt, _ := w.split(w.record, network)
	if err := w.reservoir.injure(learnt, w.lesions[network]); err != nil || w.treatment == nil {
		return err
	}
	return w.reservoir.teach(ctx, w.sitting, network, cmp.Or(w.treatment.Epochs, w.network.Passes), w.treatment.Memories)
}

func (w *workspace) Predictions(int) []float64 {
	f := w.sitting.(*folding)
	if w.cube == nil {
		return f.healthy
	}
	return f.predictions
}

func (*workspace) Exhibit() []results.Recall { return nil }

// Scene shows the replicate's last network.
func (w *workspace) Scene() *results.Scene {
	r := w.reservoir
	if w.cube == nil || len(w.examples) == 0 {
		return nil
	}
	input := &scene.Input{
		Caption: "The response to the task's first few samples.", SecondsPerStep: cmp.Or(w.stimuli.secondsPerStep, w.network.Neuron.StepMS/1000),
		Wiring: r.wiring, Learnt: r.learnt, Lost: r.lesion.Lost, Threshold: w.network.Neuron.Threshold,
		Positions: w.cube.Positions, Space: w.cube.Space, Sites: w.cube.Sites, Regions: w.cube.Regions, RegionNames: w.cube.RegionNames,
	}
	for _, channel := range w.stimuli.feed.Channels {
		input.SiteNames = append(input.SiteNames, channel.Name)
	}
	for _, example := range w.examples {
		response, err := r.run(example, engine.RunOptions{})
		if err != nil {
			return nil // an evaluation of the same samples has reported it
		}
		input.Samples = append(input.Samples, response.Clone())
	}
	input.Probes = scene.Probes(input.Samples[0])
	if _, err := r.run(w.examples[0], engine.RunOptions{Probes: input.Probes}); err != nil {
		return nil
	}
	input.Traces = slices.Clone(r.engine.Traces())
	// The runs are over, so the engine's memory can hold one set of weights at a time.
	spare := r.engine.Spare()
	input.Untrained = func() []float32 { return r.untrained(spare) }
	if !r.intact {
		input.Lesioned = func() []float32 { return r.lesioned(spare) }
	}
	r.intact = false
	built := scene.Build(input)
	if r.expression != nil {
		built.Plots = append(built.Plots, r.expression.Plot())
	}
	return built
}

// firstFew returns the first samples, fewer of them the larger the cube.
func (m *model) firstFew(ctx context.Context, s *stimuli, replicate random.Source) ([]stimulus, error) {
	const most, mostUpdates = 6, 5_000_000
	wanted := min(most, 1+mostUpdates/(m.neurons()*s.steps))
	var few []stimulus
	for batch := 0; batch < s.batches && len(few) < wanted && m.cube != nil; batch++ {
		err := s.read(ctx, replicate, batch, func(sample stimulus) error {
			if len(few) < wanted {
				few = append(few, sample)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return few, nil
}
