package activities

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/recording"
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
	healthy, trained, err := l.healthyOf(ctx, s)
	if err == nil {
		arrays, err = trial.Export(ctx, healthy, s.Condition.Condition, s.Network)
	}
	return arrays, trained, err
}

// ErrNoSignals means that a model's activity is not a set of continuous signals.
var ErrNoSignals = errors.New("only a kset model simulates signals that EDF can hold")

// Signals is like Export, but returns the specimen's simulated signals.
func (l *Library) Signals(ctx context.Context, s Specimen) (signals *recording.Memory, trained bool, err error) {
	if _, ok := s.Arm.Built.Open(s.Arm.Seed).(family.Simulated); !ok {
		return nil, false, ErrNoSignals
	}
	healthy, trained, err := l.healthyOf(ctx, s)
	if err != nil {
		return nil, trained, err
	}
	networks, err := trial.Undergo(ctx, healthy, s.Condition.Condition)
	if err == nil {
		signals, err = networks.(family.Simulated).Signals(ctx)
	}
	return signals, trained, err
}

func (l *Library) healthyOf(ctx context.Context, s Specimen) (healthy trial.Healthy, trained bool, err error) {
	healthy = trial.Healthy{Model: s.Arm.Built, Seed: s.Arm.Seed, Replicates: family.Span{First: s.Replicate, End: s.Replicate + 1}}
	found, err := l.findStart(ctx, s.Arm.Checkpoints(s.Arm.Spans()[s.Replicate/s.Arm.Width]))
	if err != nil {
		return healthy, false, err
	}
	// Where one checkpoint serves all replicates, this is not the replicate's own span.
	wanted := s.Arm.Checkpoints(healthy.Replicates).Replicates
	if trained = wanted.First >= found.missing().First; trained {
		healthy.Checkpoints, err = healthy.Model.Train(ctx, healthy.Seed, wanted, family.Snapshots{})
	} else {
		at := wanted.First - found.piece.Replicates.First
		healthy.Checkpoints = found.records.Slice(at, at+1)
	}
	return healthy, trained, err
}
