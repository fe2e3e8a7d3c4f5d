package feedforward

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
)

func (m *model) Profile() family.Profile {
	profile := family.Profile{
		Methods:         strings.Join([]string{m.describeNetwork(), m.describeOrigin(), m.material.methods}, " "),
		Metrics:         m.metrics(),
		Layout:          damage.Layout{Synapses: m.synapses, Biases: m.parameters - m.synapses, Neurons: m.neurons},
		Atlas:           m.atlas(m.material.inputNames),
		LearningEpochs:  m.healthy.curve,
		Networks:        m.networks,
		Batch:           m.lanes,
		SameWhenHealthy: m.network.imported(),
	}
	if m.cohort != nil {
		profile.Cohort = m.cohort
	}
	if m.output == step {
		profile.Layout.ScaleFree = "scaling every weight alike keeps the sign of a step unit's input; use rule delta with hidden: [] for a graded unit"
		profile.Layout.Insensitive = "a step unit has no slope to change; use rule delta with hidden: [] for a graded unit"
	}
	m.estimateCosts(&profile)
	return profile
}

func (m *model) estimateCosts(profile *family.Profile) {
	const typicalRegressionSteps = 500
	networks, rows, tests := float64(m.networks), float64(len(m.material.classes.Of)), float64(m.material.tests)
	cells, secondsPerCase := float64(m.parameters-m.synapses), 2.5e-11*m.denseSize()
	if m.lanes == 1 {
		secondsPerCase += 2e-8
	}
	profile.Seconds = tests*(secondsPerCase+1e-8) + 5e-9*networks*m.denseSize()
	if epochs := float64(m.healthy.epochs); !m.network.imported() {
		switch m.network.Rule {
		case regression:
			epochs = typicalRegressionSteps
		case perceptron:
			epochs *= 1 + min(rows, perceptronLooks)/2 // a look is a pass forward only
		}
		profile.TrainingSeconds = 2 * epochs * networks * rows * secondsPerCase
	}
	values := (8+2*networks)*m.denseSize() + 2*(rows+tests)*float64(m.layers[0].in+m.last().out+32) + 3*singleChunk*cells
	profile.Bytes = int64(4 * float64(m.lanes) * values)
}

func (m *model) describeNetwork() string {
	sizes := []string{strconv.Itoa(m.layers[0].in)}
	for _, l := range m.layers {
		if !l.inner {
			sizes = append(sizes, strconv.Itoa(l.out))
		}
	}
	text := fmt.Sprintf("The feed-forward network had layers of %s units, with biases.", strings.Join(sizes, "-"))
	if unit := m.network.Unit; len(unit) > 0 {
		text += fmt.Sprintf(" Each hidden unit was itself a network, with hidden layers of %s cells.", strings.ReplaceAll(strings.Trim(fmt.Sprint(unit), "[]"), " ", "-"))
	}
	if m.neurons > 0 {
		text += fmt.Sprintf(" Hidden units had the %s response.", m.hidden)
	}
	text += fmt.Sprintf(" The output layer had the %s response.", m.output)
	if !isClassical(m.network.Rule) {
		text += fmt.Sprintf(" The sensitivity λ was %g.", m.network.Sensitivity)
	}
	return text
}

func (m *model) describeOrigin() string {
	switch {
	case m.network.imported() && m.given.standardiser != nil:
		return "Its weights, and the standardisation of its inputs, were read from a file."
	case m.network.imported():
		return "Its weights were read from a file, and its inputs were not standardised."
	case m.network.Rule == regression:
		return m.describeLearning(m.healthy)
	case m.task.Kind == parityTask:
		return "Parameters started uniform between −1 and 1. " + m.describeLearning(m.healthy)
	default:
		return "Parameters started uniform within Glorot's limits. " + m.describeLearning(m.healthy)
	}
}

func (m *model) describeLearning(r regimen) string {
	loss := "the mean cross-entropy"
	if m.squaredError() {
		loss = "half the summed squared error"
	} else if m.summed() {
		loss = "the summed cross-entropy"
	}
	text := map[string]string{
		backprop:   "It learnt by back-propagation of " + loss + ".",
		delta:      "Its output layer alone learnt, by the delta rule on " + loss + ".",
		hebb:       "Its output layer alone learnt, by Hebb's rule.",
		perceptron: fmt.Sprintf("It learnt by the perceptron rule, one shuffled case at a time. Its weights were scored after each case, or at most %d times an epoch, and the best were kept.", perceptronLooks),
		regression: "It was fitted as a logistic regression with an L2 penalty (C = 1), solved to convergence.",
	}[r.rule]
	if r.rule == regression {
		return text
	}
	if m.network.Batch > 0 {
		text += fmt.Sprintf(" Each step used %d shuffled cases.", m.network.Batch)
	} else if r.rule != perceptron {
		text += " Each step used every training case."
	}
	text += fmt.Sprintf(" The learning rate was %.4g. Learning ran for %d epochs.", m.rate, r.epochs)
	if m.timesLearning() {
		text += fmt.Sprintf(" The criterion was a training error below %g.", m.network.Criterion)
	}
	return text
}
