package activities

import (
	"context"
	"fmt"
	"time"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/study"
)

// TrainHealthy checkpoints one block of healthy replicates.
func (a *Activities) TrainHealthy(ctx context.Context, block Block) (Done, error) {
	return a.run(ctx, block, func(block Block) (computed bool, err error) {
		plan, err := a.library.plan(ctx, block.Plan)
		if err != nil {
			return false, err
		}
		training := plan.Trainings[block.Index]
		err = a.withMemory(ctx, training.Arm.Profile.Bytes, func() (err error) {
			computed, err = a.library.train(ctx, training)
			return err
		})
		return computed, err
	})
}

// train keeps a snapshot of a long training in the store until its checkpoints are there. It is
// the only kind of object that is overwritten with other content, and any version of it will do.
func (l *Library) train(ctx context.Context, training study.Training) (bool, error) {
	var snapshotKey string
	var isStored bool
	computed, err := l.complete(ctx, training.Checkpoints, func(missing family.Span) (family.Records, error) {
		snapshotKey = fmt.Sprintf("snapshots/%s.from-%d", training.Checkpoints.Key(), missing.First)
		last, err := l.objects.Load(ctx, snapshotKey)
		if err != nil && !store.Lacking(err) {
			return family.Records{}, err
		}
		isStored = err == nil
		saving := newPacer(2 * time.Second)
		checkpoints, err := training.Arm.Built.Train(ctx, training.Arm.Seed, missing, family.Snapshots{Last: last, Keep: func(snapshot func() []byte) error {
			return saving.whenDue(func() error {
				isStored = true
				return l.objects.Save(ctx, snapshotKey, snapshot())
			})
		}})
		return checkpoints, saving.explain(training.Arm.Blame(err))
	})
	if err == nil && isStored {
		err = l.objects.Delete(ctx, snapshotKey)
	}
	return computed, err
}
