package attribution

import (
	"cmp"
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
)

var forProtection = random.For("protect")

// Protected marks, for each network of the batch, the elements that a protect entry spares.
func Protected(ctx context.Context, subjects Subjects, entry *repair.Entry) ([][]bool, error) {
	profile, request := subjects.Profile, NewRequest(entry.By, entry.Elements, 0)
	var measured []Result
	if entry.By == SingleLesion || entry.By == Shapley {
		var err error
		if measured, err = Compute(ctx, subjects, request); err != nil {
			return nil, err
		}
	}
	protected := make([][]bool, subjects.Replicates.Len()*profile.Networks)
	order := make([]uint32, request.Count(profile))
	saliency := subjects.saliency(request)
	for network := range protected {
		replicate := network / profile.Networks
		stream := random.Replicate(subjects.Seed, subjects.Replicates.First+replicate).Stream(forProtection)
		random.Ascending(order)
		stream.Shuffle(order, 0, len(order)) // which also breaks ties in a ranking
		var values []float64
		if measured != nil {
			values = measured[replicate].Values
		} else if entry.By == Saliency {
			values = saliency(network)
		}
		if values != nil {
			slices.SortStableFunc(order, func(a, b uint32) int { return cmp.Compare(values[b], values[a]) })
		}
		protected[network] = make([]bool, len(order))
		for _, element := range order[:entry.Protected(profile.Layout)] {
			protected[network][element] = true
		}
	}
	return protected, nil
}
