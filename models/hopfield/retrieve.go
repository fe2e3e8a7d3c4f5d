package hopfield

import (
	"context"
	"math/bits"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// groupSize is how many retrievals run side by side. Small networks stay in cache anyway.
func groupSize(neurons int) int {
	if neurons <= 4*kernel.WordLength {
		return kernel.SmallBatch
	}
	return 256
}

// retrieveAll runs the network from each stored pattern and each cue.
func (n *network) retrieveAll(ctx context.Context) error {
	patternWords := n.load * n.finals.words
	copy(n.finals.bits[:patternWords], n.learnt.patterns.bits)
	copy(n.finals.bits[patternWords:], n.cueStates.bits)
	if n.removed.lost > 0 {
		for w := range n.finals.bits {
			n.finals.bits[w] &= n.alive[w%n.finals.words]
		}
	}
	switch {
	case !n.isNarrow:
		return n.wide.retrieve(ctx, n)
	case n.neurons <= kernel.WordLength && !n.synchronous() && n.network.Temperature == 0 && kernel.CanSettleSmall():
		return n.retrieveSmall(ctx)
	default:
		return n.narrow.retrieve(ctx, n)
	}
}

// begin sets the fields of the live retrievals. A cue is near its pattern, so its fields are only
// a few rows away from that pattern's.
func (c *circuit[T]) begin(n *network) {
	for _, r := range n.live {
		copy(c.fieldsOf(n, r), c.storedFields.Row(n.targets[r]))
		copy(n.previous.at(r&n.slotMask), n.learnt.patterns.at(n.targets[r]))
	}
	c.move(n, n.live)
}

// beginAfresh sets the fields of the live retrievals, which are a whole group, from their states alone.
func (c *circuit[T]) beginAfresh(n *network) {
	for _, r := range n.live {
		copy(c.fieldsOf(n, r), c.rest)
	}
	c.selector.AddSelected(c.fields.Slice(0, len(n.live)), n.finals.bits[n.live[0]*n.finals.words:], c.square)
}

// startsAfresh reports whether beginAfresh is quicker than begin, which gives the same fields.
func (n *network) startsAfresh() bool {
	// Rough costs for a word of neurons, in cycles for each two cache lines of a row.
	const perPattern, perFlip, perRetrieval, perGroup = 64, 4, 20, 600
	if n.group <= kernel.SmallBatch {
		return false
	}
	flips := 0
	for r, target := range n.targets {
		flips += n.finals.at(r).distance(n.learnt.patterns.at(target), n.alive)
	}
	retrievals := len(n.targets)
	return perRetrieval*retrievals+perGroup*(1+retrievals/n.group) < perPattern*n.load+perFlip*(flips+n.removed.lost*retrievals/2)/n.finals.words
}

func (c *circuit[T]) retrieve(ctx context.Context, n *network) (err error) {
	begin := c.beginAfresh
	if !n.startsAfresh() {
		c.refresh()
		begin = c.begin
	}
	for first := 0; first < len(n.stops) && err == nil; first += n.group {
		n.live = n.live[:0]
		for r := first; r < min(first+n.group, len(n.stops)); r++ {
			n.live = append(n.live, r)
		}
		if begin(n); n.network.Temperature > 0 {
			err = c.wander(ctx, n, n.live)
		} else {
			err = c.settle(ctx, n, n.live, 0)
		}
	}
	return err
}

// retrieveSmall gives what retrieve would. A kernel runs the first sweeps, and the few
// retrievals that need more finish in the usual way.
func (n *network) retrieveSmall(ctx context.Context) error {
	c, sweeps := n.narrow, min(3, n.network.Sweeps)
	c.refresh()
	for sweep := n.small.Sweeps(); sweep < sweeps; sweep++ {
		n.small.AddSweep(n.orders.of(sweep))
	}
	clear(n.stops)
	for first := 0; first < len(n.stops); first += n.group {
		end := min(first+n.group, len(n.stops))
		unsettled := n.small.Settle(n.finals.bits[first:end], n.targets[first:end], n.learnt.patterns.bits, c.storedFields, c.steps)
		if unsettled == 0 {
			continue
		}
		for n.live = n.live[:0]; unsettled != 0; unsettled &= unsettled - 1 {
			n.live = append(n.live, first+bits.TrailingZeros64(unsettled))
		}
		c.begin(n)
		if err := c.settle(ctx, n, n.live, sweeps); err != nil {
			return err
		}
	}
	return ctx.Err()
}
