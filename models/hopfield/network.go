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
	// While canDeepen, the circuit is the healthy one with only the removals counted in removed.
	canDeepen bool
	removed   progress
	alive     state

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
	lessons                kernel.Matrix[float32]
}

func newNetwork(r *replicate, load int) *network {
	n := &network{replicate: r, load: load, cueCount: r.cues.within(load), orders: orders{neurons: r.neurons}}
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
	if newPatterns {
		n.hasPairs, n.narrowKnowsPatterns, n.wideKnowsPatterns, n.canDeepen = false, false, false, false
	}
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
