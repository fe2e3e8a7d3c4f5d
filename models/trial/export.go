package trial

import (
	"context"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
)

// Export returns the weights of one network of a single replicate after a condition.
func Export(ctx context.Context, healthy Healthy, condition Condition, network int) ([]dataset.Array, error) {
	profile := healthy.Model.Profile()
	b := &bench{Healthy: healthy, profile: profile, networks: healthy.Model.Open(healthy.Seed), none: damage.None()}
	b.lesions = make([]*damage.Lesion, profile.Networks)
	b.load(healthy.Replicates)
	if err := b.networks.Evaluate(ctx, b.lesionsOf(condition), condition.Repair, make([]float64, len(profile.Metrics))); err != nil {
		return nil, err
	}
	return b.networks.Export(network), nil
}
