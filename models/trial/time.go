package trial

import (
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

// runOverTime takes the batch through the steps of its damage, writing traces and any τ. It ends
// with an evaluation, at the last step or when the last replicate has failed.
func (b *bench) runOverTime(ctx context.Context, t *task) error {
	errorOf, last := b.errorReader(), t.Damage.Steps
	running, sample := b.batch.Len(), 0 // sample is the first of the shape's steps not yet passed
	for step := 0; step <= last && running > 0; step++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		for i, lesion := range b.lesions {
			if step > 0 && lesion != nil {
				b.courses[i].Step()
			}
		}
		sampled := sample < len(t.shape.Steps) && t.shape.Steps[sample] == step
		if !sampled && step < last && !t.runsToFailure() {
			continue
		}
		if err := b.evaluate(ctx, t.Condition); err != nil {
			return err
		}
		for r := range b.batch.Len() {
			lesions := b.lesions[r*b.profile.Networks:][:b.profile.Networks]
			if lesions[0] == nil {
				continue
			}
			for _, lesion := range lesions {
				lesion.Deepens = true // steps remove nothing more
			}
			failed := t.runsToFailure() && errorOf(b.scoresOf(r)) > t.Damage.UntilError
			if failed {
				clear(lesions)
				running--
			}
			if replicate := b.batch.First + r; replicate >= t.From && (sampled || failed) {
				t.trace(t.outcome.Records.At(replicate-t.From), b.scoresOf(r), sample, step, failed)
			}
		}
		if sampled {
			sample++
		}
	}
	return nil
}

// trace notes a replicate's scores at one sample, and at all later ones if it has just failed.
func (t *task) trace(record []byte, scores []float64, sample, step int, failed bool) {
	shape, end := &t.shape, sample+1
	if failed {
		end = len(shape.Steps)
		putValue(record, 0, float64(step))
	} else if t.runsToFailure() {
		putValue(record, 0, -float64(step)) // censored, unless it fails later
	}
	for k, column := range shape.tracedColumns {
		for i := sample; i < end; i++ {
			putValue(record, len(shape.Metrics)+k*len(shape.Steps)+i, scores[column])
		}
	}
}

// errorReader returns what until_error is compared with: the metric "error", or in a family
// without one the shortfall of the headline metric from 1.
func (b *bench) errorReader() func(scores []float64) float64 {
	if column := slices.IndexFunc(b.profile.Metrics, func(metric results.Metric) bool { return metric.Name == "error" }); column >= 0 {
		return func(scores []float64) float64 { return scores[column] }
	}
	headline := b.profile.Headline()
	// Rates are ratios of counts, so 1 − 0.7 must not pass 0.3 by its rounding error.
	return func(scores []float64) float64 { return 1 - scores[headline] - 1e-12 }
}
