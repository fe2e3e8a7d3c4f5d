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
		if err := a.addCurve(m, results.Metric{Name: results.TrainingError}, m.arm.Profile.LearningEpochs, shape.LearningCurve); err != nil {
			return err
		}
	}
	if shape.Predictions == 0 || m.condition.Damage != nil || m.condition.Repair != nil {
		return nil
	}
	for replicate, detail := range m.Details {
		predictions := m.arm.Profile.Cohort.Table(replicate, shape.PredictionsOf(detail))
		predictions.Variant = m.arm.Name
		if err := a.rows.Predictions(predictions); err != nil {
			return err
		}
	}
	return nil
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
