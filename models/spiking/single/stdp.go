package single

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// The neuron and rule of Masquelier et al. (2008), as Hathway and Goodman (2018) replicated them.
const (
	startingWeight = 0.475
	// peakScale makes the potential of one spike peak at its weight.
	peakScale       = 2.1165
	refractoryTicks = 1 * ticksPerMillisecond
	potentiation    = 1.0 / 32
	depression      = 0.85 * potentiation
	// window is the lag, in ticks, past which a pair changes nothing: over 12 time constants.
	window = 4096
)

var (
	slowDecay, fastDecay = kernel.Exp(-milliseconds(1) / 10), kernel.Exp(-milliseconds(1) / 2.5)
	gains, losses        = changesByLag(potentiation, 16.8), changesByLag(depression, 33.7)
)

func changesByLag(peak, timeConstant float64) []float64 {
	changes := make([]float64, window+1)
	for lag := range window {
		changes[lag] = peak * kernel.Exp(-milliseconds(lag)/timeConstant)
	}
	return changes
}

// stdpNeuron's potential is slow − fast.
type stdpNeuron struct {
	weights               []float64
	threshold, slow, fast float64
	now, lastSpike        int
	// lastInput is when each input last fired, and plastic whether it learns. Both are nil while
	// learning is frozen.
	lastInput []int
	plastic   []bool
}

func newSTDPNeuron(weights []float64) *stdpNeuron {
	return &stdpNeuron{weights: weights, threshold: float64(len(weights)) / 4, lastSpike: -window}
}

func (n *stdpNeuron) startLearning(fixed []uint32) {
	n.lastInput, n.plastic = slices.Repeat([]int{n.lastSpike - 1}, len(n.weights)), slices.Repeat([]bool{true}, len(n.weights))
	for _, synapse := range fixed {
		n.plastic[synapse] = false
	}
}

// listen plays input, whose steps are ticks, and appends the ticks of the neuron's own spikes to
// fired. The potential is written to trace for as many ticks as that holds.
func (n *stdpNeuron) listen(input *engine.Activity, fired []int, trace []float32) []int {
	weights := n.weights
	for tick := range input.Steps() {
		n.slow, n.fast = float64(n.slow*slowDecay), float64(n.fast*fastDecay)
		if tick < len(trace) {
			trace[tick] = float32(n.slow - n.fast)
		}
		if n.slow-n.fast >= n.threshold && n.now-n.lastSpike >= refractoryTicks {
			n.potentiate()
			n.slow, n.fast, n.lastSpike = -2*n.threshold, -4*n.threshold, n.now
			fired = append(fired, n.now)
		}
		arriving, sum := input.At(tick), 0.0
		for _, i := range arriving {
			sum += weights[i]
		}
		sum = float64(sum * peakScale)
		n.slow, n.fast = n.slow+sum, n.fast+sum
		if n.plastic != nil {
			n.depress(arriving)
		}
		n.now++
	}
	return fired
}

// potentiate strengthens the inputs that fired since the neuron last did, by their latest spike.
func (n *stdpNeuron) potentiate() {
	for i, last := range n.lastInput {
		if last >= n.lastSpike && n.plastic[i] {
			n.weights[i] = min(n.weights[i]+gains[min(n.now-last, window)], 1)
		}
	}
}

// depress weakens the inputs that fire for the first time since the neuron did.
func (n *stdpNeuron) depress(arriving []uint32) {
	loss := losses[min(n.now-n.lastSpike, window)]
	for _, i := range arriving {
		if n.lastInput[i] < n.lastSpike && n.plastic[i] {
			n.weights[i] = max(n.weights[i]-loss, 0)
		}
		n.lastInput[i] = n.now
	}
}
