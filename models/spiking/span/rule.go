package span

import (
	"math"
	"slices"
)

// filterError returns Σκ(t − desired) − Σκ(t − actual) at every tick t, where
// κ(d) = (e/2)²(|d| + τ)e^(−|d|/τ) is the overlap of two alpha functions that start d apart.
// A pass each way stands in for the sum over pairs of spikes.
func (n *Neuron) filterError(ticks int, desired, actual []int) []float64 {
	n.impulses, n.filtered = zeros(n.impulses, ticks), zeros(n.filtered, ticks)
	const height = math.E * math.E / 4
	for _, at := range desired {
		n.impulses[at] += height
	}
	for _, at := range actual {
		n.impulses[at] -= height
	}
	var past, future tail
	for early := range ticks {
		late := ticks - 1 - early
		past.sum += n.impulses[early]
		n.filtered[early] += past.value()
		n.filtered[late] += future.value()
		future.sum += n.impulses[late]
		past, future = past.advanced(), future.advanced()
	}
	return n.filtered
}

// tail is one side of κ: Σe^(−d/τ) and Σd·e^(−d/τ) over impulses that lie d away.
type tail struct{ sum, moment float64 }

func (t tail) value() float64 { return t.moment + float64(synapseTime*t.sum) }

func (t tail) advanced() tail {
	return tail{float64(synapseDecay * t.sum), float64(synapseDecay * (t.moment + float64(tick*t.sum)))}
}

func zeros(buffer []float64, length int) []float64 {
	buffer = slices.Grow(buffer[:0], length)[:length]
	clear(buffer)
	return buffer
}

// Distance returns the integral of the squared difference between two trains of ticks, each
// filtered with the alpha function.
func (n *Neuron) Distance(ticks int, desired, actual []int) float64 {
	filtered := n.filterError(ticks, desired, actual)
	var distance float64
	for _, at := range desired {
		distance += filtered[at]
	}
	for _, at := range actual {
		distance -= filtered[at]
	}
	return max(distance, 0)
}

// Note adds the Widrow–Hoff change for one answer to those that Learn will apply.
func (n *Neuron) Note(pattern Pattern, desired, actual []int) {
	if len(n.change) != len(n.Weights) {
		n.change = zeros(n.change, len(n.Weights))
	}
	filtered := n.filterError(pattern.Ticks(), desired, actual)
	for step := range pattern.Steps() {
		change := filtered[step*pattern.TicksPerStep]
		for _, input := range pattern.At(step) {
			n.change[input] += change
		}
	}
}

// Learn applies the noted changes, times rate, and forgets them. It must follow a Note.
func (n *Neuron) Learn(rate float64) {
	for _, input := range n.Fixed {
		n.change[input] = 0
	}
	for input, change := range n.change {
		n.Weights[input] += float64(rate * change)
	}
	clear(n.change)
}

// Scales returns what to multiply the starting weights and the rate by, so that any amount of
// input acts like the published one. Both are 1 when a new input fires each millisecond.
//
// The mean current grows with Σn/T, for inputs that fire n times in T ms. A steady error changes
// each weight in proportion to n, and so the current in proportion to Σn²/T.
func Scales(patterns []Pattern) (weight, rate float64) {
	var ticks, spikes, squares int
	var counts []int
	for _, pattern := range patterns {
		counts = append(counts[:0], make([]int, pattern.Neurons)...)
		for _, input := range pattern.Fired {
			squares += 2*counts[input] + 1
			counts[input]++
		}
		ticks, spikes = ticks+pattern.Ticks(), spikes+len(pattern.Fired)
	}
	if spikes == 0 {
		return 1, 1
	}
	length := float64(ticks) / TicksPerMillisecond
	return length / float64(spikes), length / float64(squares)
}
