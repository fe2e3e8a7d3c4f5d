package trial

import (
	"context"
	"errors"
	"math"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/settings"
)

// notFinite is the error of a model that gave NaN or an infinity.
type notFinite struct{ error }

// Attempt trains a span of replicates and runs the jobs. If the settings make that fail, as when
// learning diverges, every value is NaN and there is no error.
func Attempt(ctx context.Context, model family.Model, seed uint64, replicates family.Span, jobs []Job) (outcomes []Outcome, err error) {
	profile, healthy := model.Profile(), Healthy{Model: model, Seed: seed, Replicates: replicates}
	if profile.SameWhenHealthy {
		replicates = family.Span{End: 1}
	}
	if healthy.Checkpoints, err = model.Train(ctx, seed, replicates, family.Snapshots{}); err == nil {
		outcomes, err = Run(ctx, healthy, jobs)
	}
	if _, isSetting := errors.AsType[*settings.Problem](err); !isSetting && !errors.As(err, new(notFinite)) {
		return outcomes, err
	}
	outcomes = make([]Outcome, len(jobs))
	for j, job := range jobs {
		shape := ShapeOf(&profile, job.Condition)
		records := family.NewRecords(healthy.Replicates.End-job.From, 8*shape.Len())
		for i := range len(records.Data) / 8 {
			putValue(records.Data, i, math.NaN())
		}
		outcomes[j].Records = records
	}
	return outcomes, nil
}
