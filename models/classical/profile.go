package classical

import (
	"fmt"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/ridge"
	"github.com/lesionlab/lesionlab/models/settings"
)

// fittingSeconds is roughly how long all the folds take.
func (m *model) fittingSeconds() float64 {
	rows, width, outputs := m.cases.Rows(), len(m.names), float64(m.cases.Outputs())
	seconds := 1e-8 * float64(rows*width)
	switch m.method.Learner {
	case ridgeLearner:
		seconds += ridge.Seconds(rows, width)
	case logisticLearner:
		const typicalSteps = 100
		seconds += typicalSteps * outputs * (1.5e-10*float64(rows*width) + 4e-8*float64(rows+width))
	default:
		seconds += rounds * max(1, outputs-1) * (6e-10*float64((rows+3*mostBins)*width) + 4e-8*float64(rows))
	}
	return float64(m.cases.Folds) * (seconds + 2e-5)
}

func (m *model) Profile() family.Profile {
	rows, width := m.cases.Rows(), len(m.names)
	return family.Profile{
		Methods: m.describe(), Metrics: m.cases.Metrics(), Cohort: m.cases, Networks: m.cases.Folds, Batch: 1,
		Layout: damage.Layout{Synapses: width, Insensitive: "a classical method has no neurons"},
		Atlas:  family.Atlas{Synapse: m.site, Ends: func(int) (from, to int) { return -1, -1 }},
		Groups: m.grouping,
		// A checkpoint holds nothing, since fitting is quick.
		SameWhenHealthy: true,
		Seconds:         1e-8*float64(rows*width) + 1e-6*float64(rows),
		TrainingSeconds: m.fittingSeconds() * float64(1+m.cases.Permutations()),
		Bytes:           ridge.Bytes(rows, width, max(m.method.Penalty, ridge.LeastPenalty)) + int64(width)*int64(16*rows+m.cases.Folds*(24+8*m.cases.Outputs())),
	}
}

// site gives each channel of EEG a row.
func (m *model) site(feature int) results.Site {
	const usualColumns = 32
	columns := usualColumns
	if !m.cases.Standardises() && !m.cases.Recorded.HasImages() {
		columns = len(m.names) / len(m.cases.Choices())
	}
	return results.Site{Name: m.names[feature], Sheet: "features", Row: feature / columns, Column: feature % columns}
}

func (m *model) describe() string {
	text := map[string]string{
		ridgeLearner:    fmt.Sprintf("The model was a ridge regression on %d standardised features (penalty %s for each that varied).", len(m.names), settings.Number(m.method.Penalty)),
		logisticLearner: fmt.Sprintf("The model was a logistic regression on %d standardised features, with an L2 penalty (C = 1).", len(m.names)),
		stumpsLearner:   fmt.Sprintf("The model was %d rounds of gradient-boosted stumps on %d features, with shrinkage %g.", rounds, len(m.names), shrinkage),
	}[m.method.Learner]
	if m.cases.Targets == nil {
		text += " Every class weighed the same."
	}
	return text + " Each feature counted as one synapse: damage scaled its distance from its training mean, and the fitted model stayed frozen. " + m.cases.Describe()
}

func (*model) DescribeRepair(entry *repair.Entry) (string, error) {
	switch {
	case entry.Kind != repair.Retrain:
		return "", settings.Problemf("kind", "%s does not apply to a classical method; use retrain", entry.Kind)
	case entry.Frozen || entry.Rule != "" || entry.Epochs > 0:
		return "", settings.Problemf("", "frozen, rule and epochs do not apply: a classical method is simply fitted again")
	}
	return "The model was fitted again to the training cases, on the surviving features.", nil
}
