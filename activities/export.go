package activities

import (
	"context"
	"fmt"
	"maps"

	"github.com/lesionlab/lesionlab/infra/store"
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

// PreparedPlan plans a study again with its cohorts as the store holds them, rather than as foreseen.
func (l *Library) PreparedPlan(ctx context.Context, s *study.Study, prepared map[string]*dataset.Table) (*study.Plan, error) {
	prepared = maps.Clone(prepared)
	for key, table := range prepared {
		var err error
		if table.Cohort == nil {
			continue
		} else if prepared[key], err = l.needTable(ctx, key); store.Lacking(err) {
			return nil, fmt.Errorf("the store %s does not hold this study's prepared recordings; give the run's --store, or run the study again", l.objects.Location())
		} else if err != nil {
			return nil, err
		}
	}
	return study.NewPlan(s, prepared)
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
