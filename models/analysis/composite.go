package analysis

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

// Composing returns a loader that also gives the trials of a composite. Each part predicts one
// outer fold and leaves zeros elsewhere, so their predictions add up, and are then scored together.
func Composing(load Loader) Loader {
	return func(arm *study.Arm, condition *study.Condition) (trial.Trials, error) {
		if !arm.Composite {
			return load(arm, condition)
		}
		shape := &condition.Shape
		whole := trial.NewTrials(shape, arm.Replicates)
		for replicate := range whole.Details {
			whole.Details[replicate] = make(trial.Detail, shape.Predictions)
		}
		for fold, part := range arm.Parts {
			own := &part.Conditions[slices.IndexFunc(part.Conditions, func(c study.Condition) bool {
				c.Names.Variant = arm.Name
				return c.Names == condition.Names
			})]
			trials, err := load(part, own)
			if err != nil {
				return whole, err
			}
			if fold == 0 {
				whole.Examples = trials.Examples
			}
			for replicate, detail := range trials.Details {
				for i, value := range own.Shape.PredictionsOf(detail)[:shape.Predictions] {
					whole.Details[replicate][i] += value
				}
			}
			for k, metric := range shape.Metrics {
				for replicate, value := range trials.Values[own.Shape.Find(metric.Name)] {
					whole.Values[k][replicate] += value / float64(len(arm.Parts))
				}
			}
		}
		rescore(arm, shape, whole)
		return whole, nil
	}
}

func rescore(arm *study.Arm, shape *trial.Shape, trials trial.Trials) {
	once, scores := slices.Repeat([]float32{1}, arm.Profile.Cohort.Units()), make([]float64, len(arm.Profile.Metrics))
	for replicate, predictions := range trials.Details {
		arm.Profile.Cohort.Rescorer(predictions)(once, scores)
		for column, metric := range arm.Profile.Metrics {
			if k := shape.Find(metric.Name); metric.OverUnits && k >= 0 {
				trials.Values[k][replicate] = scores[column]
			}
		}
	}
}
