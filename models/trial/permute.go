package trial

import (
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
)

// permute adds the permutation test to a healthy replicate's predictions, if the model leaves that
// to be done by training it again.
func (b *bench) permute(ctx context.Context, replicate int, predictions []float64) error {
	if family.Retrainings(b.Model) == 0 {
		return nil
	}
	relabeller := b.Model.(family.Relabeller)
	alone, healthy := family.Span{First: replicate, End: replicate + 1}, slices.Repeat([]*damage.Lesion{b.none}, b.profile.Networks)
	return relabeller.Labelled().PermuteBy(random.Replicate(b.Seed, replicate), predictions, func(shuffled *classify.Cases) ([]float64, error) {
		model := relabeller.Relabel(shuffled)
		checkpoints, err := model.Train(ctx, b.Seed, alone, family.Snapshots{})
		if err != nil {
			return nil, err
		}
		networks := model.Open(b.Seed)
		networks.Load(alone, checkpoints)
		if err := networks.Evaluate(ctx, healthy, nil, make([]float64, len(b.profile.Metrics))); err != nil {
			return nil, err
		}
		return networks.(family.Predictor).Predictions(0), nil
	})
}
