package hopfield

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"unsafe"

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

// The methods below run the live retrievals of a group to their ends. Retrieval r has the state
// n.finals.at(r), and slot r & n.slotMask of the fields and the scratch states.

func (c *circuit[T]) fieldsOf(n *network, retrieval int) []T {
	return c.fields.Row(retrieval & n.slotMask)
}

// stride is how many neurons every live retrieval takes in before any moves on. Their rows stay
// in cache meanwhile, so a large network is read from memory once a sweep, not once a cue.
func (c *circuit[T]) stride() int {
	const cacheBytes = 400 << 10
	rows := cacheBytes / (c.steps.Columns * int(unsafe.Sizeof(T(0))))
	return 1 << max(bits.Len(uint(rows))-1, 3)
}

// move changes each live retrieval's fields from those of its previous state to those of its present one.
func (c *circuit[T]) move(n *network, live []int) {
	stride := min(c.stride(), kernel.WordLength)
	for first := 0; first < n.neurons; first += stride {
		w, mask := first/kernel.WordLength, (uint64(1)<<stride-1)<<(first%kernel.WordLength)
		for _, r := range live {
			fields, word := c.fieldsOf(n, r), n.finals.at(r)[w]
			for differ := (word ^ n.previous.at(r & n.slotMask)[w]) & mask; differ != 0; differ &= differ - 1 {
				bit := bits.TrailingZeros64(differ)
				kernel.AddRow(fields, c.steps.Row(w*kernel.WordLength+bit), T(word>>bit&1)*2-1)
			}
		}
	}
}

// settle continues from a sweep until each retrieval stops.
func (c *circuit[T]) settle(ctx context.Context, n *network, live []int, sweep int) error {
	for ; len(live) > 0 && ctx.Err() == nil; sweep++ {
		live = slices.DeleteFunc(live, func(r int) bool { return c.stops(n, r, sweep) })
		if len(live) == 0 {
			break
		}
		if n.synchronous() {
			c.move(n, live)
			continue
		}
		for neurons := range slices.Chunk(n.orders.of(sweep), c.stride()) {
			for _, r := range live {
				kernel.Sweep(c.fieldsOf(n, r), n.finals.at(r), c.steps, neurons)
			}
		}
	}
	return ctx.Err()
}

// stops records why a retrieval ends before a sweep, if it does. Under synchronous updates it
// also takes the state, though not the fields, through that sweep.
func (c *circuit[T]) stops(n *network, r, sweep int) bool {
	current := n.finals.at(r)
	kernel.NonNegative(n.next, c.fieldsOf(n, r))
	switch {
	case slices.Equal(n.next, current):
		n.stops[r] = settled
		return true
	case sweep == n.network.Sweeps:
		n.stops[r] = outOfSweeps
		return true
	case !n.synchronous():
		return false
	}
	previous := n.previous.at(r & n.slotMask)
	repeats := sweep > 0 && slices.Equal(n.next, previous)
	copy(previous, current)
	copy(current, n.next)
	n.stops[r] = cycled
	return repeats
}

// wander runs every sweep at a temperature. The threshold is not folded into these fields.
func (c *circuit[T]) wander(ctx context.Context, n *network, live []int) error {
	gain, together := 2*n.sensitivity/n.network.Temperature, n.synchronous()
	for k, r := range live {
		fields, current, heat := c.fieldsOf(n, r), n.finals.at(r), n.source.Part(r).Stream(forHeat)
		for sweep := 0; sweep < n.network.Sweeps && ctx.Err() == nil; sweep++ {
			copy(n.previous.at(r&n.slotMask), current)
			for _, neuron := range n.orders.of(sweep) {
				i := int(neuron)
				field := float64(float64(fields[i])*c.quanta[i]) - n.network.Threshold
				on := logisticDraw(gain*field, heat.Float64()) & n.alive.bit(i)
				if on == current.bit(i) {
					continue
				}
				if current.flip(i); !together {
					kernel.AddRow(fields, c.steps.Row(i), T(2*on-1))
				}
			}
			if together {
				c.move(n, live[k:k+1])
			}
		}
		n.stops[r] = outOfSweeps
	}
	return ctx.Err()
}

// logisticDraw returns 1 with probability 1/(1 + e^−x), which is (1 + tanh(x/2))/2, given a
// uniform number.
func logisticDraw(x, uniform float64) int {
	likely, x := int(^math.Float64bits(x)>>63), math.Abs(x)
	// The other state needs uniform·(1 + e^x) < 1. The series' first terms usually rule that out.
	if uniform*(2+float64(x*(1+float64(x*(0.5+float64(x*(1.0/6))))))) < 1 && uniform*(1+kernel.Exp(x)) < 1 {
		return 1 - likely
	}
	return likely
}
