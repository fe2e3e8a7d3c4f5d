package hopfield

import (
	"context"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
)

// network is one replicate's network at one load.
type network struct {
	*replicate
	load, cueCount int
	source         random.Source
	orders         orders
	small          kernel.Small

	pairs    []float32
	hasPairs bool

	// One of the two circuits is in use.
	narrow                                 *circuit[int16]
	wide                                   *circuit[int32]
	isNarrow                               bool
	narrowKnowsPatterns, wideKnowsPatterns bool
	// While canDeepen, the circuit has the healthy weights, less the removals counted in removed.
	canDeepen         bool
	removed           progress
	alive             state
	unit, sensitivity float64
	// limited holds the same network with fewer patterns, by their number.
	limited map[int]*network

	// Retrievals start from the stored patterns and then from the cues. Each has the pattern that
	// it should end on, the state that it did end on, and why it stopped.
	targets []int
	finals  states
	stops   []stop

	// Scratch space.
	// Retrievals run in groups, whose size is a power of two unless one group holds them all.
	group, slotMask        int
	live                   []int
	previous               states
	next                   state
	signs, doubled, totals kernel.Matrix[int16]
	lessons, rounding      kernel.Matrix[float32]
	cutBits                []byte
}

func newNetwork(r *replicate, load int) *network {
	n := &network{replicate: r, load: load, cueCount: r.cues.within(load), orders: orders{neurons: r.neurons}, limited: map[int]*network{}}
	for p := range load {
		n.targets = append(n.targets, p)
	}
	n.targets = append(n.targets, r.cues.targets[:n.cueCount]...)
	n.finals, n.stops = newStates(len(n.targets), r.neurons), make([]stop, len(n.targets))
	n.group, n.slotMask = min(len(n.targets), groupSize(r.neurons)), groupSize(r.neurons)-1
	n.previous = newStates(n.group, r.neurons)
	n.alive, n.next = newStates(1, r.neurons).at(0), newStates(1, r.neurons).at(0)
	return n
}

// restart turns to a new replicate.
func (n *network) restart(source random.Source, newPatterns bool) {
	n.source = source
	n.orders.restart(source)
	n.small.Reset()
	for _, limited := range n.limited {
		limited.restart(source, newPatterns)
	}
	if newPatterns {
		n.hasPairs, n.narrowKnowsPatterns, n.wideKnowsPatterns, n.canDeepen = false, false, false, false
	}
}

// limitedTo returns the network as it would be had it stored no more than keep patterns.
func (n *network) limitedTo(keep int) *network {
	if keep >= n.load {
		return n
	}
	if n.limited[keep] == nil {
		n.limited[keep] = newNetwork(n.replicate, keep)
		n.limited[keep].restart(n.source, true)
	}
	return n.limited[keep]
}

// healthyPairs returns the weight of each synapse before any damage.
func (n *network) healthyPairs() []float32 {
	if n.pairs == nil {
		n.pairs = kernel.Make[float32](n.pairCount())
	}
	if !n.hasPairs {
		n.learnt.weigh(n.pairs, n.load)
		n.hasPairs = true
	}
	return n.pairs
}

// suffer makes the circuit that of the healthy network after a lesion and any teaching.
func (n *network) suffer(ctx context.Context, lesion *damage.Lesion, teaching *repair.Entry) error {
	reweighed, unit := lesion.Factors != nil || len(lesion.Redrawn) > 0, lesion.Scale*lesion.Boost
	keepsWeights := teaching == nil && !reweighed && (unit == 1 || !n.network.Diagonal)
	rewires := !keepsWeights || !n.canDeepen || !lesion.Deepens && n.removed != progress{}
	switch {
	case !rewires:
	case teaching != nil:
		if err := n.teach(ctx, lesion, teaching); err != nil {
			return err
		}
		n.round()
		n.isNarrow, n.removed, unit = false, progress{cut: len(lesion.Cut), cutOneWay: len(lesion.CutOneWay)}, 1
	default:
		n.removed = progress{}
		if n.isNarrow = keepsWeights && n.wireNarrow(); !n.isNarrow {
			unit = n.wireWide(lesion)
		}
	}
	n.canDeepen, n.sensitivity = keepsWeights, lesion.Sensitivity
	n.alive.fill(n.neurons)
	for _, lost := range lesion.Lost {
		n.alive.flip(int(lost))
	}
	if n.isNarrow {
		n.narrow.finish(n, lesion, unit, rewires)
	} else {
		n.wide.finish(n, lesion, unit, rewires)
	}
	return nil
}

// finish brings a circuit's thresholds and removals up to date with the lesion.
func (c *circuit[T]) finish(n *network, lesion *damage.Lesion, unit float64, rewired bool) {
	if rewired || unit != n.unit {
		c.setThresholds(n, unit)
	}
	n.unit, n.removed = unit, c.remove(lesion, n.removed)
	c.setRest(n)
}
