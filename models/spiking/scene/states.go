package scene

import (
	"cmp"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

const maxRounds = 30

// recurring clusters frames by k-means, and returns the clusters from the commonest with the cluster
// of each frame. There are none unless the frames differ.
func recurring(frames [][]float64) ([]results.State, []int) {
	centres := seeds(frames)
	if len(centres) < 2 {
		return nil, nil
	}
	members := slices.Repeat([]int{-1}, len(frames))
	for round, moved := 0, true; moved && round < maxRounds; round++ {
		moved = false
		for f, frame := range frames {
			if centre := nearest(frame, centres); centre != members[f] {
				members[f], moved = centre, true
			}
		}
		for centre := range centres {
			if slices.Contains(members, centre) {
				centres[centre] = mean(frames, func(f int) bool { return members[f] == centre })
			}
		}
	}
	counts := make([]int, len(centres))
	for _, centre := range members {
		counts[centre]++
	}
	order := spread(len(centres), len(centres))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	var states []results.State
	for _, centre := range order {
		if counts[centre] > 0 {
			states = append(states, results.State{Share: float64(counts[centre]) / float64(len(frames)), Rates: fieldOf(centres[centre])})
		}
	}
	for f, centre := range members {
		members[f] = slices.Index(order, centre)
	}
	return states, members
}

// seeds needs no chance. It starts from the frame nearest the mean, and each time adds the frame that
// brings the others closest to a seed, which favours a pattern that recurs over an outlier.
func seeds(frames [][]float64) [][]float64 {
	const maxCandidates = 24
	first := nearest(mean(frames, func(int) bool { return true }), frames)
	centres, gaps := [][]float64{frames[first]}, distances(frames[first], frames)
	candidates := spread(len(frames), maxCandidates)
	from := make([][]float64, len(candidates))
	for c, f := range candidates {
		from[c] = distances(frames[f], frames)
	}
	for len(centres) < maxStates {
		gains := make([]float64, len(candidates))
		for c := range gains {
			for f, gap := range gaps {
				gains[c] += max(0, gap-from[c][f])
			}
		}
		best := slices.Index(gains, slices.Max(gains))
		if gains[best] == 0 {
			break
		}
		centres = append(centres, frames[candidates[best]])
		for f := range gaps {
			gaps[f] = min(gaps[f], from[best][f])
		}
	}
	return centres
}

func mean(frames [][]float64, counts func(frame int) bool) []float64 {
	sum, count := make([]float64, len(frames[0])), 0.0
	for f, frame := range frames {
		if counts(f) {
			count++
			for i, rate := range frame {
				sum[i] += rate
			}
		}
	}
	for i := range sum {
		sum[i] /= count
	}
	return sum
}

func nearest(frame []float64, others [][]float64) int {
	all := distances(frame, others)
	return slices.Index(all, slices.Min(all))
}

// distances are squared.
func distances(frame []float64, others [][]float64) []float64 {
	all := make([]float64, len(others))
	for o, other := range others {
		sum := 0.0
		for i, rate := range frame {
			sum += float64((rate - other[i]) * (rate - other[i]))
		}
		all[o] = sum
	}
	return all
}
