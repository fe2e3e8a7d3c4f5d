package activities

import (
	"context"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

// Specimen is one network of a study in one condition.
type Specimen struct {
	Arm                *study.Arm
	Condition          *study.Condition
	Replicate, Network int
}

// Export returns a specimen's weights, and whether it had to be trained again because the store
// lacks its checkpoint. It writes nothing to the store.
func (l *Library) Export(ctx context.Context, s Specimen) (arrays []dataset.Array, trained bool, err error) {
	healthy := trial.Healthy{Model: s.Arm.Built, Seed: s.Arm.Seed, Replicates: family.Span{First: s.Replicate, End: s.Replicate + 1}}
	found, err := l.findStart(ctx, s.Arm.Checkpoints(s.Arm.Spans()[s.Replicate/s.Arm.Width]))
	if err != nil {
		return nil, false, err
	}
	// Where one checkpoint serves all replicates, this is not the replicate's own span.
	wanted := s.Arm.Checkpoints(healthy.Replicates).Replicates
	if trained = wanted.First >= found.missing().First; trained {
		if healthy.Checkpoints, err = healthy.Model.Train(ctx, healthy.Seed, wanted, family.Snapshots{}); err != nil {
			return nil, trained, err
		}
	} else {
		at := wanted.First - found.piece.Replicates.First
		healthy.Checkpoints = found.records.Slice(at, at+1)
	}
	arrays, err = trial.Export(ctx, healthy, s.Condition.Condition, s.Network)
	return arrays, trained, err
}
