package kset

import (
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/kset/circuit"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

// model is a checked design with its data.
type model struct {
	design
	exam    exam
	circuit *circuit.Circuit
	// learning has all its defaults, plastic marks the links that it changes, and layers groups their cells.
	learning learningSettings
	plastic  []bool
	layers   []int
	// exposed lists the links that damage reaches, and units what is lost together.
	exposed []int
	units   []circuit.Unit
	// outputs are the cells whose amplitudes are read.
	outputs []int32
}

// exam is a task. Every one's metrics are followed by those of the rhythm.
type exam interface {
	// channels is the number of inputs that it needs, or 0 for any, and fit checks the circuit that it got.
	channels() int
	fit(m *model) error
	// cellsPerPattern is how many inputs a pattern typically drives.
	cellsPerPattern() float64
	describe() string
	metrics() []results.Metric
	// networks is the number in a replicate, and baselineSize the numbers that each keeps of its health.
	networks() int
	baselineSize() int
	// duration returns the simulated ms of one network's evaluation, and of one pass of its learning.
	duration() (evaluation, pass float64)
	// lessons returns the patterns that a network learns.
	lessons(replicate random.Source, network int) []pattern
	// measure fills a healthy network's baseline.
	measure(ctx context.Context, b *brain, network int, baseline []float64) error
	// score evaluates a network. The last one's call writes the exam's metrics.
	score(ctx context.Context, b *brain, network int, baseline, scores []float64) error
	// showcase returns the stimulus whose rhythm is measured and drawn.
	showcase(replicate random.Source) []segment
}

// pattern is an input with the name that a study can rehearse it by.
type pattern struct {
	label string
	input []float64
}

func (d *design) Build(inputs []*dataset.Table) (_ family.Model, err error) {
	m := &model{design: *d}
	switch d.task.Kind {
	case responseTask:
		m.exam, err = newResponse(&m.task)
	case completeTask:
		m.exam, err = newCompletion(&m.task)
	case recallTask:
		m.exam, err = newRecall(&m.task, append(inputs, dataset.Letters())[0])
	default:
		m.exam, err = newClassification(&m.task, inputs[0])
	}
	if err != nil {
		return nil, err
	}
	if m.circuit, err = d.network.Build(m.exam.channels()); err != nil {
		return nil, err
	}
	if err := d.network.Check(m.circuit); err != nil {
		return nil, err
	}
	if len(m.circuit.Inputs) == 0 || len(m.circuit.Outputs) == 0 {
		return nil, settings.Problemf("model.circuit", "the circuit needs an input and an output")
	}
	for _, port := range m.circuit.Outputs {
		m.outputs = append(m.outputs, port.Cell)
	}
	if err := m.exam.fit(m); err != nil {
		return nil, err
	}
	m.learning, m.layers = d.network.Learning.sized(m.exam.cellsPerPattern()), layersOf(m.circuit)
	if m.plastic = m.learning.mask(m.circuit); m.learning.Rule != noRule && !slices.Contains(m.plastic, true) {
		return nil, settings.Problemf("model.learning", "this circuit has no %s links between cells that adapt; write learning: none", m.learning.Links)
	}
	m.expose()
	if cases := m.Labelled(); cases != nil {
		cases.PlanRetraining(m.Profile().TrainingSeconds)
	}
	return m, m.checkSize()
}

func (m *model) expose() {
	between := m.network.Lesion != "all" && slices.ContainsFunc(m.circuit.Links, func(link circuit.Link) bool { return !link.Internal })
	for i, link := range m.circuit.Links {
		if !between || !link.Internal {
			m.exposed = append(m.exposed, i)
		}
	}
	if m.units = m.circuit.Units; len(m.units) < 2 {
		m.units = nil
		for i, cell := range m.circuit.Cells {
			m.units = append(m.units, circuit.Unit{Name: cell.Name, Cells: []int32{int32(i)}})
		}
	}
}

// mostRecordedValues bounds the traces that one segment leaves in memory.
const mostRecordedValues = 1 << 27

func (m *model) checkSize() error {
	total := 0.0
	for _, s := range m.exam.showcase(0) {
		if total += s.MS; s.MS < m.network.StepMS {
			return settings.Problemf("task", "%g ms is less than one step of %g ms", s.MS, m.network.StepMS)
		}
	}
	if values := total / m.network.StepMS * float64(len(m.recorded())); values > mostRecordedValues {
		return settings.Problemf("task", "the traces would hold %.3g values, and the limit is %d; use a longer step or a shorter stimulus", values, mostRecordedValues)
	}
	return nil
}

// recorded returns the most cells that are ever recorded at once.
func (m *model) recorded() []int32 {
	if m.learning.Rule == noRule || m.learning.isOnline() {
		return m.shown()
	}
	return m.everyCell()
}

func (m *model) everyCell() []int32 {
	cells := make([]int32, len(m.circuit.Cells))
	for i := range cells {
		cells[i] = int32(i)
	}
	return cells
}

// shown returns the outputs and then the probes.
func (m *model) shown() []int32 {
	cells := slices.Clone(m.outputs)
	for _, probe := range m.circuit.Probes {
		cells = append(cells, probe.Cell)
	}
	return cells
}

func (m *model) networkValues() int { return len(m.circuit.Links) + m.exam.baselineSize() }

// split returns the parts of a checkpoint that belong to one network.
func (m *model) split(record []byte, network int) (weights, baseline []float64) {
	values := kernel.FromBytes[float64](record)[network*m.networkValues():][:m.networkValues()]
	return values[:len(m.circuit.Links)], values[len(m.circuit.Links):]
}

func (m *model) Train(ctx context.Context, seed uint64, replicates family.Span, _ family.Snapshots) (family.Records, error) {
	records := family.NewRecords(replicates.Len(), 8*m.exam.networks()*m.networkValues())
	b, err := m.newBrain()
	for i := 0; err == nil && i < replicates.Len()*m.exam.networks(); i++ {
		replicate, network := i/m.exam.networks(), i%m.exam.networks()
		b.replicate = random.Replicate(seed, replicates.First+replicate)
		weights, baseline := m.split(records.At(replicate), network)
		for i, link := range m.circuit.Links {
			weights[i] = link.Weight
		}
		b.injure(weights, nil)
		if err = b.teach(ctx, m.learning, m.plastic, m.exam.lessons(b.replicate, network)); err == nil {
			copy(weights, b.weights)
			err = m.exam.measure(ctx, b, network, baseline)
		}
	}
	return records, err
}
