package spiking

import (
	"cmp"
	"context"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/cube"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/genes"
)

// model is a checked design with its data.
type model struct {
	design
	stimuli *stimuli
	// cube is nil if the readout sees the input itself.
	cube   *cube.Cube
	genes  *genes.Network
	config engine.Config
	exam   exam
}

// exam is a task. Every one's metrics end with firingRate if there is a cube.
type exam interface {
	describe() string
	metrics() []results.Metric
	// networks is the number in a replicate, and baselineSize the numbers that each keeps of its health.
	networks() int
	baselineSize() int
	// costs estimates one network's evaluation beyond its simulation.
	costs() (seconds float64, bytes int64)
	sit(replicate random.Source) (sitting, error)
}

// sitting is one replicate's exam. In each call the reservoir is the network of that number.
type sitting interface {
	// learn lets STDP act once on the training samples of the chosen memories, or of all for nil.
	learn(ctx context.Context, r *reservoir, network int, chosen []string) error
	// measure fills a healthy network's baseline, and prime takes it up again.
	measure(ctx context.Context, r *reservoir, network int, baseline []float32) error
	prime(ctx context.Context, r *reservoir, network int, baseline []float32) error
	// score evaluates a network. The last one's call writes the replicate's metrics.
	score(ctx context.Context, r *reservoir, network int, scores []float64) error
	// examples returns a few inputs to draw the response to.
	examples(ctx context.Context) ([]stimulus, error)
}

func (d *design) Build(inputs []*dataset.Table) (family.Model, error) {
	switch d.task.Kind {
	case generateTask:
		return d.task.Generate.Build()
	case detectTask:
		return d.task.Detect.Build()
	}
	n := &d.network
	m := &model{design: *d, config: n.config()}
	cubeTables, others := inputs[:len(n.Inputs())], inputs[len(n.Inputs()):]
	var classifying *classification
	var err error
	switch {
	case d.task.Kind == classifyTask:
		if classifying, err = newClassification(m, others[len(others)-1]); err != nil {
			return nil, err
		}
	case d.task.Data != nil:
		m.stimuli = recordedStimuli(others[len(others)-1].Cohort, nil)
	default:
		if err := m.chooseSpikes(cubeTables, others); err != nil {
			return nil, err
		}
	}
	if err := m.buildCube(cubeTables, others); err != nil {
		return nil, err
	}
	switch d.task.Kind {
	case classifyTask:
		m.exam = classifying
		err = classifying.fitReadout()
	case recallTask:
		m.exam, err = newRecollection(m)
	default:
		m.exam = &activity{m}
	}
	if err != nil {
		return nil, err
	}
	if values := m.recordValues(); values > 1<<30 {
		return nil, settings.Problemf("model", "a replicate's checkpoint would take %.1f GB, and the limit is 4; use fewer folds or a smaller cube", 4e-9*float64(values))
	}
	return m, nil
}

// buildCube lays out the cube for the stimuli, unless that is done, and its genes.
func (m *model) buildCube(cubeTables, others []*dataset.Table) (err error) {
	n := &m.network
	if m.cube == nil && !n.IsNone() {
		if m.cube, err = n.Build(cubeTables, m.stimuli.feed); err != nil {
			return err
		}
	}
	if n.Genes != nil {
		m.genes, err = n.Genes.Build(others[:len(n.Genes.Inputs())], m.cube.Regions, m.cube.RegionNames, n.Neuron.StepMS, n.Neuron.Kind == "receptors")
		if err != nil {
			return settings.Under("model.genes", err)
		}
	}
	return nil
}

// chooseSpikes also builds the cube if its own input synapses say how many lines there are.
func (m *model) chooseSpikes(cubeTables, others []*dataset.Table) (err error) {
	lines := m.task.Channels
	if m.network.InputSynapses != "" {
		if m.cube, err = m.network.Build(cubeTables, cube.Feed{Lines: lines}); err != nil {
			return err
		}
		lines = m.cube.Inputs
	}
	if m.task.Spikes != "" {
		m.stimuli, err = listedStimuli(others[len(others)-1], &m.task, lines)
	} else {
		m.stimuli, err = randomStimuli(&m.task, cmp.Or(lines, 64))
	}
	return err
}

// neurons is the number that the task sees.
func (m *model) neurons() int {
	if m.cube == nil {
		return m.stimuli.feed.Lines
	}
	return m.cube.Neurons
}

// learntWeights is the number that a network's checkpoint holds. Wiring is quicker to draw again than to read.
func (m *model) learntWeights() int {
	if m.network.STDP == nil {
		return 0
	}
	return m.cube.Synapses
}

func (m *model) recordValues() int {
	return max(1, m.exam.networks()*(m.learntWeights()+m.exam.baselineSize()))
}

// split returns the parts of a checkpoint that belong to one network.
func (m *model) split(record []byte, network int) (weights, baseline []float32) {
	size := m.learntWeights() + m.exam.baselineSize()
	values := kernel.FromBytes[float32](record)[network*size:][:size]
	return values[:m.learntWeights()], values[m.learntWeights():]
}

func (m *model) Train(ctx context.Context, seed uint64, replicates family.Span, _ family.Snapshots) (family.Records, error) {
	records := family.NewRecords(replicates.Len(), 4*m.recordValues())
	for i := range replicates.Len() {
		if err := m.train(ctx, random.Replicate(seed, replicates.First+i), records.At(i)); err != nil {
			return family.Records{}, err
		}
	}
	return records, nil
}

func (m *model) train(ctx context.Context, replicate random.Source, record []byte) error {
	r, err := m.newReservoir(replicate)
	if err != nil {
		return err
	}
	sitting, err := m.exam.sit(replicate)
	for network := 0; err == nil && network < m.exam.networks(); network++ {
		weights, baseline := m.split(record, network)
		if len(weights) > 0 {
			if err := r.learn(ctx, sitting, network, weights); err != nil {
				return err
			}
		}
		err = sitting.measure(ctx, r, network, baseline)
	}
	return err
}
