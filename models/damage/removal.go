package damage

import (
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
)

var (
	forPruning    = random.For(Prune)
	forNeuronLoss = random.For(NeuronLoss)
)

// queue is the order in which elements are removed. One order serves every level, which nests
// them; it is drawn only as far as it is needed.
type queue struct {
	order  []uint32
	drawn  int
	stream random.Stream
}

func (q *queue) restart(stream random.Stream) {
	random.Ascending(q.order)
	q.drawn, q.stream = 0, stream
}

// restartWith is restart for some of the elements.
func (q *queue) restartWith(elements []uint32, stream random.Stream) {
	q.order, q.drawn, q.stream = elements, 0, stream
}

func (q *queue) first(share float64) []uint32 { return q.take(settings.Count(share, len(q.order))) }

func (q *queue) take(count int) []uint32 {
	if count > q.drawn {
		q.stream.Shuffle(q.order, q.drawn, count)
		q.drawn = count
	}
	return q.order[:count]
}

func checkRemovesSome(e *Entry, total int, elements string) error {
	if total == 0 {
		return settings.Problemf("kind", "%s cannot have an effect: this network has no %s that can be removed", e.Kind, elements)
	}
	for _, level := range e.Levels {
		if level > 0 && settings.Count(level, total) == 0 {
			return settings.Problemf("levels", "%g cannot have an effect: it removes none of the %d %s; one is a share of %.3g",
				level, total, elements, 1/float64(total))
		}
	}
	return nil
}

func checkOrder(e *Entry) error {
	switch {
	case e.Kind == Prune && e.Order == hubsFirst:
		return settings.Problemf("order", "hubs are neurons, so this goes with neuron-loss; prune takes random, weakest or strongest")
	case e.Kind == NeuronLoss && e.Order != "" && e.Order != hubsFirst:
		return settings.Problemf("order", "%s ranks synapses, so it goes with prune; neuron-loss takes random or hubs", e.Order)
	}
	return nil
}

type pruning struct {
	queue
	place *selection
	entry *Entry
	spare []uint32
}

func prunable(e *Entry, layout Layout) int {
	if e.Directed {
		return 2 * layout.Synapses
	}
	return layout.Synapses
}

func newPruning(e *Entry, layout Layout) mechanism {
	p := &pruning{queue: queue{order: kernel.Make[uint32](prunable(e, layout))}, place: newSelection(&e.Place, layout), entry: e}
	if e.Order != "" {
		p.spare = kernel.Make[uint32](len(p.order))
	}
	return p
}

func (p *pruning) start(subject Subject) {
	if stream := subject.Source.Stream(forPruning); p.place == nil {
		p.restart(stream)
	} else {
		p.restartWith(p.place.synapses(subject, p.order), stream)
	}
	if p.entry.Order != "" && len(p.order) > 0 {
		p.sortByStrength(subject.Among.Weights(subject.Network))
	}
}

// sortByStrength is a stable radix sort on the bits of |w|, which order as the values do.
func (p *pruning) sortByStrength(weights []float32) {
	var halves, invert uint32
	if p.entry.Directed {
		halves = 1
	}
	if p.entry.Order == "strongest" {
		invert = math.MaxUint32
	}
	key := func(weight float32) uint32 { return math.Float32bits(weight)<<1 ^ invert }
	var counts [4][256]int
	for i := 0; i < len(p.order); i += 1 << halves {
		bits := key(weights[p.order[i]>>halves])
		for digit := range counts {
			counts[digit][byte(bits>>(8*digit))] += 1 << halves
		}
	}
	p.first(1) // equal weights go in random order
	p.spare = p.spare[:len(p.order)]
	for digit := range counts {
		next := &counts[digit]
		if next[byte(key(weights[p.order[0]>>halves])>>(8*digit))] == len(p.order) {
			continue
		}
		total := 0
		for value, count := range next {
			next[value], total = total, total+count
		}
		for _, element := range p.order {
			value := byte(key(weights[element>>halves]) >> (8 * digit))
			p.spare[next[value]] = element
			next[value]++
		}
		p.order, p.spare = p.spare, p.order
	}
}

func (p *pruning) begin(level float64, lesion *Lesion) {
	if p.entry.Directed {
		lesion.CutOneWay = p.first(level)
	} else {
		lesion.Cut = p.first(level)
	}
}

func checkPruning(e *Entry, layout Layout) error {
	if e.Directed && !layout.Paired {
		return settings.Problemf("directed", "cannot have an effect: this network's synapses already run one way")
	}
	return checkRemovesSome(e, prunable(e, layout), "synapses")
}

func describePruning(e *Entry) string {
	order, halves := "in random order", ""
	if e.Order != "" {
		order = e.Order + " first by absolute healthy weight, with ties in random order"
	}
	if e.Directed {
		halves = ", each direction of a pair independently"
	}
	return fmt.Sprintf("Pruning removed a share of the synapses %s%s. One order served all levels of a replicate, so each lesion contains the milder ones.", order, halves)
}
