package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

// link is a synapse worth drawing, with its change or else its weight.
type link struct {
	source, synapse      uint32
	healthy, value, size float32
}

// addSynapses gives the brain its links, and the share of its summed input that each shown neuron has
// lost. Links that the lesion removed are left out, so that conditions can be compared.
func (in *Input) addSynapses(brain *results.Brain, places []int32) {
	untrained, between := in.Untrained(), in.Wiring.Starts[in.Wiring.Neurons]
	weights, isLost := untrained, make([]bool, in.Wiring.Neurons+in.Wiring.Inputs)
	if len(in.Learnt) > 0 {
		weights, brain.Learnt = in.Learnt, !slices.Equal(in.Learnt[:between], untrained[:between])
	}
	if !brain.Learnt {
		untrained = nil
	}
	links, before := in.largest(weights, untrained), in.inputs(weights, places, isLost)
	if in.Lesioned != nil {
		weights = in.Lesioned()
	}
	for _, neuron := range in.Lost {
		isLost[neuron] = true
	}
	for _, l := range links {
		target := in.Wiring.Targets[l.synapse]
		if cut := weights[l.synapse] == 0 && l.healthy != 0; !cut && !isLost[l.source] && !isLost[target] {
			brain.Links = append(brain.Links, results.Link{From: in.position(int(l.source)), To: in.position(int(target)), Value: short(float64(l.value))})
		}
	}
	shares := make([]float64, len(before))
	for place, after := range in.inputs(weights, places, isLost) {
		if after < before[place] {
			shares[place] = 1 - after/before[place]
		}
	}
	if slices.Max(shares) > 0 {
		brain.InputLost = fieldOf(shares)
	}
}

// largest returns the synapses between neurons that lie furthest from these weights, or from 0 for nil.
func (in *Input) largest(weights, from []float32) (best []link) {
	var least float32
	trim := func() {
		slices.SortStableFunc(best, func(a, b link) int { return cmp.Compare(b.size, a.size) })
		if len(best) >= maxLinks {
			best, least = best[:maxLinks], best[maxLinks-1].size
		}
	}
	for source := range uint32(in.Wiring.Neurons) {
		for synapse := in.Wiring.Starts[source]; synapse < in.Wiring.Starts[source+1]; synapse++ {
			value := weights[synapse]
			if from != nil {
				value -= from[synapse]
			}
			if size := float32(math.Abs(float64(value))); size > least {
				if best = append(best, link{source, synapse, weights[synapse], value, size}); len(best) == 2*maxLinks {
					trim()
				}
			}
		}
	}
	trim()
	return best
}

// inputs sums the sizes of each shown neuron's incoming weights.
func (in *Input) inputs(weights []float32, places []int32, isLost []bool) []float64 {
	wiring, sums := in.Wiring, make([]float64, slices.Max(places)+1)
	for source, lost := range isLost {
		for synapse := wiring.Starts[source]; synapse < wiring.Starts[source+1] && !lost; synapse++ {
			if place := places[wiring.Targets[synapse]]; place >= 0 {
				sums[place] += math.Abs(float64(weights[synapse]))
			}
		}
	}
	return sums
}
