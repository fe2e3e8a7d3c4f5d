package analysis

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
	"github.com/lesionlab/lesionlab/models/trial"
)

// mostSurvivalPoints is more than a figure can show. The trials hold every time.
const mostSurvivalPoints = 500

// addSurvival returns the median.
func (a *analysis) addSurvival(series results.Series) results.Interval {
	curve := stats.KaplanMeier(series.Values, series.Censored)
	thinned := curve.Thin(mostSurvivalPoints)
	survival := results.Survival{
		Condition: series.Condition, Metric: series.Metric, N: len(series.Values), Limit: slices.Max(series.Values),
		Times: thinned.Times, Points: thinned.Points,
	}
	if series.Metric == results.Tau {
		survival.Limit = float64(a.places[series.Condition].condition.Damage.Steps)
	}
	for _, censored := range series.Censored {
		if censored {
			survival.Censored++
		}
	}
	a.findings.Survival = append(a.findings.Survival, survival)
	return curve.Median(survival.N)
}

// addDetails passes on what a condition holds beside its metrics.
func (a *analysis) addDetails(m *measured) error {
	shape := &m.condition.Shape
	for k, metric := range shape.Traced {
		if err := a.addCurve(m, metric, shape.Steps, func(d trial.Detail) []float64 { return shape.Trace(d, k) }); err != nil {
			return err
		}
	}
	if shape.Learning > 0 {
		if err := a.addCurve(m, results.Metric{Name: results.TrainingError, NonNegative: true}, m.arm.Profile.LearningEpochs, shape.LearningCurve); err != nil {
			return err
		}
	}
	if !m.isReviewed() {
		return nil
	}
	a.addReview(m)
	for replicate, detail := range m.Details {
		predictions := m.arm.Profile.Cohort.Table(replicate, shape.PredictionsOf(detail))
		predictions.Variant = m.arm.Name
		if err := a.rows.Predictions(predictions); err != nil {
			return err
		}
	}
	return nil
}

// isReviewed reports whether the condition is a classifier's healthy, untreated one.
func (m *measured) isReviewed() bool {
	return m.condition.Shape.Predictions > 0 && m.condition.Damage == nil && m.condition.Repair == nil
}

func (a *analysis) addReview(m *measured) {
	replicates := make([][]float64, len(m.Details))
	for i, detail := range m.Details {
		replicates[i] = m.condition.Shape.PredictionsOf(detail)
	}
	review := m.arm.Profile.Cohort.Review(m.arm.Seed, replicates, m.rescored())
	if review.Variant = m.arm.Name; m.arm.Baseline {
		review.Neighbourhoods = nil // they are those of its network
	}
	a.findings.Reviews = append(a.findings.Reviews, review)
}

func (a *analysis) addCurve(m *measured, metric results.Metric, steps []int, valuesOf func(trial.Detail) []float64) error {
	byStep, reached := make([][]float64, len(steps)), 0
	tau := m.condition.Shape.Find(results.Tau)
	for replicate, detail := range m.Details {
		trace := results.Trace{Condition: m.condition.Names, Replicate: replicate, Metric: metric.Name, Steps: steps, Values: valuesOf(detail)}
		for i, value := range trace.Values {
			byStep[i] = append(byStep[i], value)
		}
		if tau >= 0 {
			end := int(m.Values[tau][replicate])
			last, _ := slices.BinarySearch(steps, end)
			trace.Steps, trace.Values = append(steps[:last:last], end), trace.Values[:last+1]
		}
		reached = max(reached, len(trace.Steps))
		if err := a.rows.Trace(trace); err != nil {
			return err
		}
	}
	curve := results.Curve{Condition: m.condition.Names, Metric: metric.Name, Steps: steps[:reached]}
	for _, sample := range a.resampler.Samples(byStep[:reached]) {
		curve.Points = append(curve.Points, intervalOf(sample, metric))
	}
	a.findings.Curves = append(a.findings.Curves, curve)
	return nil
}
