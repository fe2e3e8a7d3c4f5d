package activities

import (
	"context"

	"github.com/lesionlab/lesionlab/models/family"
)

// TrainHealthy checkpoints one block of healthy replicates.
func (a *Activities) TrainHealthy(ctx context.Context, block Block) (Tally, error) {
	return run(ctx, func() (computed bool, err error) {
		plan, err := a.library.plan(ctx, block.Plan)
		if err != nil {
			return false, err
		}
		training := plan.Trainings[block.Index]
		err = a.withMemory(ctx, training.Arm.Profile.Bytes, func() error {
			found, err := a.library.findStart(ctx, training.Checkpoints)
			if err != nil {
				return err
			}
			var rest storedRun
			if computed = found.missing().Len() > 0; computed {
				if rest.records, err = training.Arm.Built.Train(ctx, training.Arm.Seed, found.missing(), family.Snapshots{}); err != nil {
					return fromModel(err)
				}
			}
			return a.library.finish(ctx, found, rest)
		})
		return computed, err
	})
}
