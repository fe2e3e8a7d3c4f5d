package trial

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/results"
)

// Tau describes the time to failure.
var Tau = results.Metric{
	Name: results.Tau, Label: "Time to failure", Time: true,
	Meaning: "τ, the first step at which the error passed the limit: 0 if it already had, and censored if it never did.",
}

// Shape is what a replicate's record holds in one condition, all as float64: its metrics, a trace
// of each traced metric, a learning curve, and predictions.
type Shape struct {
	Metrics, Traced []results.Metric
	// Steps are where traces are sampled. A run that failed holds its last value from then on.
	Steps                 []int
	Learning, Predictions int

	// These are the places of Metrics, unless that is τ, and of Traced among the model's scores.
	columns, tracedColumns []int
}

// ShapeOf returns the shape of a condition's records.
func ShapeOf(profile *family.Profile, c Condition) Shape {
	var s Shape
	isHealthy := c.Damage == nil && c.Repair == nil
	if c.isFollowed() {
		s.Steps = sampledSteps(c.Damage.Steps, c.runsToFailure())
	}
	for column, metric := range profile.Metrics {
		if s.Steps != nil && len(metric.Only) == 0 && !metric.Diagnostic {
			s.Traced, s.tracedColumns = append(s.Traced, metric), append(s.tracedColumns, column)
		}
		if len(metric.Only) == 0 || slices.ContainsFunc(metric.Only, func(kind string) bool { return c.Repair.Is(kind) || kind == results.None && isHealthy }) {
			s.Metrics, s.columns = append(s.Metrics, metric), append(s.columns, column)
		}
	}
	if c.runsToFailure() {
		s.Metrics, s.columns = []results.Metric{Tau}, nil
	} else if profile.Cohort != nil {
		s.Predictions = profile.Cohort.Width()
	}
	if isHealthy {
		s.Learning = len(profile.LearningEpochs)
	}
	return s
}

// sampledSteps returns about a hundred steps from 0 to last. A failure can come at any scale of
// time, so those of a run to failure are spaced by a constant ratio.
func sampledSteps(last int, geometric bool) []int {
	const points = 100
	steps := []int{0}
	for step := 0; step < last; steps = append(steps, step) {
		if geometric && last > points {
			step = min(step+max(1, step*2/25), last)
		} else {
			step = max(step+1, len(steps)*last/points)
		}
	}
	return steps
}

// Len returns the number of values in a record.
func (s *Shape) Len() int {
	return len(s.Metrics) + len(s.Traced)*len(s.Steps) + s.Learning + s.Predictions
}

// Find returns the place of a metric in Metrics, or -1.
func (s *Shape) Find(name string) int {
	return slices.IndexFunc(s.Metrics, func(metric results.Metric) bool { return metric.Name == name })
}

// Detail is the part of a record after its metrics.
type Detail []float64

// Trace returns the values of traced metric k at the steps.
func (s *Shape) Trace(d Detail, k int) []float64 { return d[k*len(s.Steps):][:len(s.Steps)] }

// LearningCurve returns the training error at each of the model's learning epochs.
func (s *Shape) LearningCurve(d Detail) []float64 { return d[len(s.Traced)*len(s.Steps):][:s.Learning] }

// PredictionsOf returns the predictions that the model's cohort can score.
func (s *Shape) PredictionsOf(d Detail) []float64 { return d[len(d)-s.Predictions:] }
