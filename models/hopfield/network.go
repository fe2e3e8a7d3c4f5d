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

	pairs    []float32
	hasPairs bool

	// One of the two circuits is in use.
	narrow                                 *circuit[int16]
	wide                                   *circuit[int32]
	isNarrow                               bool
	narrowKnowsPatterns, wideKnowsPatterns bool
	// While canDeepen, the circuit is the healthy one with only the removals counted in removed.
	canDeepen bool
	removed   progress
	alive     state

	// finals and stops are where the retrievals ended: the stored patterns', then the cues'.
	finals states
	stops  []stop

	// Scratch space.
	next, previous         state
	signs, doubled, totals kernel.Matrix[int16]
	lessons                kernel.Matrix[float32]
}

func newNetwork(r *replicate, load int) *network {
	cueCount, scratch := r.cues.within(load), newStates(3, r.neurons)
	return &network{
		replicate: r, load: load, cueCount: cueCount, orders: orders{neurons: r.neurons},
		finals: newStates(load+cueCount, r.neurons), stops: make([]stop, load+cueCount),
		alive: scratch.at(0), next: scratch.at(1), previous: scratch.at(2),
	}
}

// restart turns to a new replicate.
func (n *network) restart(source random.Source, newPatterns bool) {
	n.source = source
	n.orders.restart(source)
	if newPatterns {
		n.hasPairs, n.narrowKnowsPatterns, n.wideKnowsPatterns, n.canDeepen = false, false, false, false
	}
}

// healthyPairs returns the weight of each synapse before any damage.
func (n *network) healthyPairs() []float32 {
	if n.pairs == nil {
		n.pairs = make([]float32, n.pairCount())
	}
	if !n.hasPairs {
		n.learnt.weigh(n.pairs, n.load)
		n.hasPairs = true
	}
	return n.pairs
}

// suffer makes the circuit that of the healthy network after a lesion and any treatment.
func (n *network) suffer(ctx context.Context, lesion *damage.Lesion, treatment *repair.Entry) error {
	onlyRemoves := treatment == nil && lesion.Factors == nil && lesion.Scale == 1
	switch {
	case onlyRemoves && n.canDeepen && (lesion.Deepens || n.removed == progress{}):
	case treatment != nil:
		n.fillReal(lesion.Factors, lesion.Scale)
		if err := n.retrain(ctx, lesion, retrainingEpochs(treatment)); err != nil {
			return err
		}
		n.round(1)
		n.isNarrow, n.removed = false, progress{cut: len(lesion.Cut), cutOneWay: len(lesion.CutOneWay)}
	default:
		n.removed = progress{}
		if n.isNarrow = lesion.Factors == nil && n.wireNarrow(lesion.Scale); !n.isNarrow {
			n.wireWide(lesion)
		}
	}
	n.canDeepen = onlyRemoves
	if n.isNarrow {
		n.removed = n.narrow.remove(lesion, n.removed)
	} else {
		n.removed = n.wide.remove(lesion, n.removed)
	}
	n.alive.fill(n.neurons)
	for _, lost := range lesion.Lost {
		n.alive.flip(int(lost))
	}
	return nil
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
	if n.isNarrow {
		return retrieveAll(ctx, n, n.narrow)
	}
	return retrieveAll(ctx, n, n.wide)
}

// target returns the pattern that a retrieval should end on.
func (n *network) target(retrieval int) int {
	if retrieval < n.load {
		return retrieval
	}
	return n.cues.targets[retrieval-n.load]
}

func retrieveAll[T kernel.Integer](ctx context.Context, n *network, c *circuit[T]) error {
	c.refresh()
	for retrieval := range n.stops {
		if err := ctx.Err(); err != nil {
			return err
		}
		// A cue is near its pattern, so its fields are a few rows away from that pattern's.
		target, current := n.target(retrieval), n.finals.at(retrieval)
		copy(c.fields, c.storedFields.Row(target))
		c.move(n.learnt.patterns.at(target), current)
		switch {
		case n.network.Temperature > 0:
			n.stops[retrieval] = c.wander(n, current, n.source.Part(retrieval).Stream(forHeat))
		case n.synchronous():
			n.stops[retrieval] = c.settleTogether(n, current)
		default:
			n.stops[retrieval] = c.settleInTurn(n, current, 0)
		}
	}
	return nil
}
