package attribution

import (
	"context"
	"math"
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
		protected[network] = greatest(values, order, entry.Protected(profile.Layout))
	}
	return protected, nil
}

// greatest marks the elements with the count greatest values. Of equal ones, or of all if there are
// no values, it takes the first in the order.
func greatest(values []float64, order []uint32, count int) []bool {
	marked, least := make([]bool, len(order)), uint64(0)
	if values != nil && count > 0 {
		least = rankAt(values, count)
	}
	for element, value := range values {
		if count > 0 && rankOf(value) > least {
			marked[element], count = true, count-1
		}
	}
	for i := 0; count > 0; i++ {
		if values == nil || rankOf(values[order[i]]) == least {
			marked[order[i]], count = true, count-1
		}
	}
	return marked
}

// rankOf orders as cmp.Compare does: NaN first, and the two zeros alike.
func rankOf(value float64) uint64 {
	if math.IsNaN(value) {
		return 0
	} else if value == 0 {
		return 1 << 63
	}
	bits := math.Float64bits(value)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// rankAt returns the rank of the value at a place among the greatest, from 1. It narrows the
// candidates a byte at a time, since sorting a network's synapses takes longer than scoring it.
func rankAt(values []float64, place int) uint64 {
	candidates := make([]uint64, len(values))
	for i, value := range values {
		candidates[i] = rankOf(value)
	}
	for shift := 56; shift >= 0; shift -= 8 {
		var counts [256]int
		for _, rank := range candidates {
			counts[byte(rank>>shift)]++
		}
		digit := 255
		for ; counts[digit] < place; digit-- {
			place -= counts[digit]
		}
		if counts[digit] < len(candidates) {
			candidates = slices.DeleteFunc(candidates, func(rank uint64) bool { return byte(rank>>shift) != byte(digit) })
		}
	}
	return candidates[0]
}
