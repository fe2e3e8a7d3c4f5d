package feedforward

import (
	"cmp"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/settings"
)

const (
	maxWeights = 200_000_000
	maxLayers  = 64

	mostLaneWeights, mostLaneValues = 1024, 1 << 16
)

// model is a checked design with its data.
type model struct {
	design
	architecture
	material *material
	// cohort is set for the task classify.
	cohort *classify.Cases
	given  givenNetwork
	// networks is the number in a replicate, and lanes the number that run side by side.
	networks, lanes int
	metricCount     int
	rate            float64
	healthy         regimen
}

func (d *design) Build(inputs []*dataset.Table) (family.Model, error) {
	m := &model{design: *d, networks: 1, lanes: 1}
	var err error
	if d.network.imported() {
		if m.given, err = readNetwork(inputs[len(inputs)-1].Arrays); err != nil {
			return nil, settings.Under(weightsKey, err)
		}
	}
	if err := m.chooseMaterial(inputs); err != nil {
		return nil, err
	}
	if err := m.wire(); err != nil {
		return nil, err
	}
	// Larger networks fill vectors on their own, and folds differ in size. Lanes shape training and
	// its snapshots, so the number of test copies must have no say.
	if m.cohort == nil && d.network.Rule != regression && m.denseSize() <= mostLaneWeights && len(m.material.classes.Of)*m.layers[0].in <= mostLaneValues {
		m.lanes = kernel.Lanes
	}
	m.rate, m.metricCount = cmp.Or(d.network.Rate, m.defaultRate()), len(m.metrics())
	m.healthy = regimen{rule: d.network.Rule, epochs: d.network.Epochs}
	if d.network.Rule != regression && !d.network.imported() {
		m.healthy.curve = logSpaced(d.network.Epochs)
	}
	if cases := m.Labelled(); cases != nil {
		cases.PlanRetraining(m.Profile().TrainingSeconds)
	}
	return m, nil
}

func (m *model) Labelled() *classify.Cases {
	if m.network.imported() {
		return nil
	}
	return m.cohort
}

func (m *model) Relabel(cases *classify.Cases) family.Model {
	other := *m
	other.cohort, other.material = cases, newTableMaterial(cases, nil)
	return &other
}

func (m *model) chooseMaterial(inputs []*dataset.Table) (err error) {
	standardiser := m.given.standardiser
	switch {
	case m.task.Kind == parityTask:
		m.material, err = newPatternMaterial(parityTable(m.task.Bits), &m.task, standardiser)
	case m.task.Kind == charactersTask && m.task.Patterns.BuiltIn != "":
		m.material, err = newPatternMaterial(dataset.Letters(), &m.task, standardiser)
	case m.task.Kind == charactersTask:
		m.material, err = newPatternMaterial(inputs[0], &m.task, standardiser)
	default:
		if m.cohort, err = classify.NewCases(inputs[0], m.task.Data, *m.task.Split); err != nil {
			return err
		}
		if shuffles := m.task.Split.Permutations; m.network.imported() && shuffles != nil && *shuffles > 0 {
			return settings.Problemf("task.split.permutations", "do not apply, since an imported network is not trained")
		}
		if m.cohort.Tabulate(); m.network.imported() && standardiser == nil {
			standardiser, err = unchanged(inputs[0], m.cohort)
		}
		m.material, m.networks = newTableMaterial(m.cohort, standardiser), max(m.cohort.Folds, 1)
	}
	return err
}

func (m *model) wire() error {
	inputs, outputs := len(m.material.inputNames), len(m.material.classes.Names)
	if m.network.imported() {
		if err := m.given.check(&m.network, m.material); err != nil {
			return err
		}
		m.architecture = m.given.architecture
	} else {
		if len(m.network.widths())*(1+len(m.network.Unit)) >= maxLayers {
			return settings.Problemf("model.hidden", "the network would have more than the limit of %d layers", maxLayers)
		}
		if outputs == 2 {
			outputs = 1
		}
		m.architecture = newArchitecture(inputs, m.network.widths(), m.network.Unit, outputs)
	}
	if m.denseSize() > maxWeights {
		return settings.Problemf("model", "the network would hold %.3g weights, and the limit is %d", m.denseSize(), maxWeights)
	}
	m.hidden, m.output = response(m.network.Activation), cmp.Or(response(m.network.Output), softmax)
	if m.network.Rule == perceptron {
		m.output = step
	} else if m.last().out == 1 {
		m.output = logistic
	}
	return nil
}

// summed reports whether a step sums over its cases, as is classical, rather than averaging.
func (m *model) summed() bool { return m.task.Kind == parityTask }

func (m *model) squaredError() bool {
	return m.summed() && m.output == logistic && m.network.Rule != regression
}

// defaultRate keeps descent on the mean cross-entropy stable however wide a layer is. The loss
// curves by at most half the squared length of a layer's input, and a step must stay below 2 over that.
func (m *model) defaultRate() float64 {
	switch {
	case m.network.Rule == perceptron:
		return 0.1
	case m.summed():
		return 0.5
	}
	squaredLength := 0.0
	for _, l := range m.layers {
		squaredLength = max(squaredLength, float64(l.fanIn()))
	}
	if len(m.layers) > 1 && m.hidden == logistic {
		// Activities lie around a half, and their slope of at most a quarter damps the layers below.
		squaredLength = max(float64(m.last().in)/4, squaredLength/16)
	}
	return min(0.5, 4/(1+squaredLength))
}

func logSpaced(epochs int) []int {
	const points = 64
	var spaced []int
	for k := range points {
		spaced = append(spaced, int(math.Round(kernel.Exp(math.Log(float64(epochs))*float64(k)/(points-1)))))
	}
	return slices.Compact(spaced)
}
