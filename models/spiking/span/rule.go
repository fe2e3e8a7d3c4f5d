package span

import (
	"math"
	"slices"
)

// filterError returns Σκ(t − desired) − Σκ(t − actual) at the first tick t of every step, where
// κ(d) = (e/2)²(|d| + τ)e^(−|d|/τ) is the overlap of two alpha functions that start d apart.
// A pass each way stands in for the sum over pairs of spikes.
func (n *Neuron) filterError(steps, ticksPerStep int, desired, actual []int) []float64 {
	// Each spike enters the past at the start of the next step, and the future at that of its own.
	n.filtered, n.pasts, n.futures = zeros(n.filtered, steps), zeros(n.pasts, steps+1), zeros(n.futures, steps)
	enter := func(ticks []int, height float64) {
		for _, at := range ticks {
			step, within := at/ticksPerStep, at%ticksPerStep
			n.futures[step] = n.futures[step].plus(tail{sum: height}.advanced(gapOf(within)))
			n.pasts[step+1] = n.pasts[step+1].plus(tail{sum: height}.advanced(gapOf(ticksPerStep - within)))
		}
	}
	const height = math.E * math.E / 4
	enter(desired, height)
	enter(actual, -height)
	var past, future tail
	filtered, pasts, futures, step := n.filtered, n.pasts, n.futures, gapOf(ticksPerStep)
	for early := range steps {
		late := steps - 1 - early
		past, future = past.advanced(step).plus(pasts[early]), future.advanced(step).plus(futures[late])
		filtered[early] += past.value()
		filtered[late] += future.value()
	}
	return filtered
}

// gap is a time in ms, with e^(−time/τ).
type gap struct{ time, decay float64 }

func gapOf(ticks int) gap {
	decay := 1.0
	for range ticks {
		decay *= synapseDecay
	}
	return gap{float64(ticks) * tick, decay}
}

// tail is one side of κ: Σe^(−d/τ) and Σd·e^(−d/τ) over impulses that lie d away.
type tail struct{ sum, moment float64 }

func (t tail) value() float64 { return t.moment + float64(synapseTime*t.sum) }

func (t tail) plus(other tail) tail { return tail{t.sum + other.sum, t.moment + other.moment} }

func (t tail) advanced(by gap) tail {
	return tail{float64(by.decay * t.sum), float64(by.decay * (t.moment + float64(by.time*t.sum)))}
}

func zeros[T any](buffer []T, length int) []T {
	buffer = slices.Grow(buffer[:0], length)[:length]
	clear(buffer)
	return buffer
}

// Distance returns the integral of the squared difference between two trains of ticks, each
// filtered with the alpha function.
func (n *Neuron) Distance(ticks int, desired, actual []int) float64 {
	filtered := n.filterError(ticks, 1, desired, actual)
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
	filtered := n.filterError(pattern.Steps(), pattern.TicksPerStep, desired, actual)
	change, fired, spike := n.change, pattern.Fired, uint32(0)
	for step, end := range pattern.Ends {
		for ; spike < end; spike++ {
			change[fired[spike]] += filtered[step]
		}
	}
}

// Learn applies the noted changes, times rate, and forgets them. It must follow a Note.
func (n *Neuron) Learn(rate float64) {
	n.apply(rate)
	clear(n.change)
}

func (n *Neuron) apply(rate float64) {
	for _, input := range n.Fixed {
		n.change[input] = 0
	}
	for input, change := range n.change {
		n.Weights[input] += float64(rate * change)
	}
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
