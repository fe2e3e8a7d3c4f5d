package readout

import "github.com/lesionlab/lesionlab/models/spiking/engine"

// greatestWeight bounds the drift of a synapse from above, as 0 does from below.
const greatestWeight = 2

// ranker learns the synapses of one sample's output neuron.
type ranker struct {
	up, down float64
	// powers holds mod to each rank.
	powers []float64

	// order lists the neurons that fired by their first spikes.
	order        []uint32
	counts, last []uint32
	weights      []float64
}

func newRanker(s *Settings, neurons int) *ranker {
	k := &ranker{
		down: s.DriftDown, powers: make([]float64, neurons), weights: make([]float64, neurons),
		order: make([]uint32, 0, neurons+1), counts: make([]uint32, neurons), last: make([]uint32, neurons),
	}
	if s.Drift != nil {
		k.up = *s.Drift
	}
	// Powers too small to matter stay 0, since denormal numbers are slow.
	for rank, power, mod := 0, 1.0, s.mod(neurons); rank < neurons && power > 1e-15; rank, power = rank+1, power*mod {
		k.powers[rank] = power
	}
	return k
}

func (k *ranker) learn(a *engine.Activity) {
	k.rank(a)
	clear(k.weights)
	for rank, neuron := range k.order {
		k.weights[neuron] = k.powers[rank]
	}
	if k.down > 0 {
		k.driftBothWays(a)
		return
	}
	for _, neuron := range k.order {
		k.weights[neuron] = min(k.weights[neuron]+float64(k.up*float64(k.counts[neuron]-1)), greatestWeight)
	}
}

// rank writes every spike at the end of the order and keeps only first ones, which needs no branch.
func (k *ranker) rank(a *engine.Activity) {
	counts, order, ranked := k.counts, k.order[:cap(k.order)], 0
	clear(counts)
	for _, neuron := range a.Fired {
		count := counts[neuron]
		counts[neuron], order[ranked] = count+1, neuron
		ranked += int((uint64(count) - 1) >> 63)
	}
	k.order = order[:ranked]
}

// driftBothWays settles each run of silent steps at its end. last holds the step after a neuron's
// latest spike, or 0 before its first.
func (k *ranker) driftBothWays(a *engine.Activity) {
	fall := func(neuron uint32, step int) float64 {
		return max(k.weights[neuron]-float64(k.down*float64(step-int(k.last[neuron]))), 0)
	}
	clear(k.last)
	for step := range a.Steps() {
		for _, neuron := range a.At(step) {
			if k.last[neuron] > 0 {
				k.weights[neuron] = min(fall(neuron, step)+k.up, greatestWeight)
			}
			k.last[neuron] = uint32(step + 1)
		}
	}
	for _, neuron := range k.order {
		k.weights[neuron] = fall(neuron, a.Steps())
	}
}

// rankedPeak is eSNN's PSPmax: each first spike adds its weight times mod to its rank.
func (k *ranker) rankedPeak() (peak float64) {
	for rank, neuron := range k.order {
		peak += float64(k.weights[neuron] * k.powers[rank])
	}
	return peak
}

// replayedPeak is deSNN's PSPmax: every spike adds its final weight.
func (k *ranker) replayedPeak() (peak float64) {
	for _, neuron := range k.order {
		peak += float64(k.weights[neuron] * float64(k.counts[neuron]))
	}
	return peak
}
