package hopfield

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
)

var (
	forOrders = random.For("update-order")
	forHeat   = random.For("temperature")
)

// stop is why a retrieval ended.
type stop uint8

const (
	settled stop = iota
	cycled
	outOfSweeps
)

// orders holds the update order of each sweep. Every cue and condition of a network uses the
// same ones, so each is drawn once, when a retrieval first gets that far.
type orders struct {
	neurons int
	stream  random.Stream
	drawn   []uint32
}

func (o *orders) restart(source random.Source) {
	o.stream, o.drawn = source.Stream(forOrders), o.drawn[:0]
}

func (o *orders) of(sweep int) []uint32 {
	for len(o.drawn) <= sweep*o.neurons {
		end := len(o.drawn) + o.neurons
		o.drawn = slices.Grow(o.drawn, o.neurons)[:end]
		order := o.drawn[end-o.neurons:]
		random.Ascending(order)
		o.stream.Shuffle(order, 0, o.neurons-1)
	}
	return o.drawn[sweep*o.neurons:][:o.neurons]
}

// The methods below take a state whose fields are in c.fields, and run it to its end.

func (c *circuit[T]) settleInTurn(n *network, current state, sweep int) stop {
	for ; ; sweep++ {
		if kernel.NonNegative(n.next, c.fields); slices.Equal(n.next, current) {
			return settled
		}
		if sweep == n.network.Sweeps {
			return outOfSweeps
		}
		kernel.Sweep(c.fields, current, c.steps, n.orders.of(sweep))
	}
}

func (c *circuit[T]) settleTogether(n *network, current state) stop {
	copy(n.previous, current)
	for sweep := 0; ; sweep++ {
		if kernel.NonNegative(n.next, c.fields); slices.Equal(n.next, current) {
			return settled
		}
		if sweep == n.network.Sweeps {
			return outOfSweeps
		}
		if slices.Equal(n.next, n.previous) {
			copy(current, n.next)
			return cycled
		}
		c.move(current, n.next)
		copy(n.previous, current)
		copy(current, n.next)
	}
}

// wander runs every sweep at a temperature. The threshold is not folded into these fields.
func (c *circuit[T]) wander(n *network, current state, heat random.Stream) stop {
	gain := 2 / n.network.Temperature
	for sweep := range n.network.Sweeps {
		copy(n.previous, current)
		for _, neuron := range n.orders.of(sweep) {
			i := int(neuron)
			field := float64(float64(c.fields[i])*c.quanta[i]) - n.network.Threshold
			on := logisticDraw(gain*field, heat.Float64()) & n.alive.bit(i)
			if on == current.bit(i) {
				continue
			}
			current.flip(i)
			if !n.synchronous() {
				kernel.AddRow(c.fields, c.steps.Row(i), T(2*on-1))
			}
		}
		if n.synchronous() {
			c.move(n.previous, current)
		}
	}
	return outOfSweeps
}

// logisticDraw returns 1 with probability 1/(1 + e^−x), which is (1 + tanh(x/2))/2, given a
// uniform number.
func logisticDraw(x, uniform float64) int {
	likely := 1
	if x < 0 {
		likely, x = 0, -x
	}
	// The other state needs uniform·(1 + e^x) < 1. The series' first terms usually rule that out.
	if uniform*(2+float64(x*(1+float64(x*(0.5+float64(x*(1.0/6))))))) < 1 && uniform*(1+kernel.Exp(x)) < 1 {
		return 1 - likely
	}
	return likely
}
