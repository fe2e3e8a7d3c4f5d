package activities

import (
	"context"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/trial"
)

// Attribute ranks the synapses or neurons of one block of healthy replicates.
func (a *Activities) Attribute(ctx context.Context, block Block) (Done, error) {
	return a.run(ctx, block, func(block Block) (bool, error) {
		plan, err := a.library.plan(ctx, block.Plan)
		if err != nil {
			return false, err
		}
		attribution := plan.Attributions[block.Index]
		return a.library.complete(ctx, attribution.Piece, func(missing family.Span) (records family.Records, err error) {
			err = a.withMemory(ctx, attribution.Arm.Profile.Bytes, func() error {
				healthy, err := a.library.healthy(ctx, attribution.Arm, attribution.Within)
				if err != nil {
					return err
				}
				healthy.Replicates.End = missing.End
				records, err = trial.Attribute(ctx, healthy, missing.First, attribution.Request)
				return fromModel(err)
			})
			return records, err
		})
	})
}
