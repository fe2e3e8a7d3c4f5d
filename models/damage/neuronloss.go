package damage

import (
	"cmp"
	"slices"

	"github.com/lesionlab/lesionlab/models/settings"
)

const hubsFirst = "hubs"

type neuronLoss struct {
	queue
	place *selection
	// links counts each neuron's synapses, in and out. It is nil unless hubs go first.
	links []int32
}

func newNeuronLoss(e *Entry, layout Layout) mechanism {
	n := &neuronLoss{queue: queue{order: make([]uint32, layout.Neurons)}, place: newSelection(&e.Place, layout)}
	if e.Order == hubsFirst {
		n.links = make([]int32, layout.Neurons)
	}
	return n
}

func (n *neuronLoss) start(subject Subject) {
	if stream := subject.Source.Stream(forNeuronLoss); n.place == nil {
		n.restart(stream)
	} else {
		n.restartWith(n.place.neurons(subject, n.order), stream)
	}
	if n.links == nil {
		return
	}
	clear(n.links)
	subject.wired().EachSynapse(subject.Network, func(_, from, to int) {
		if n.links[to]++; from >= 0 {
			n.links[from]++
		}
	})
	slices.SortStableFunc(n.first(1), func(a, b uint32) int { return cmp.Compare(n.links[b], n.links[a]) })
}

func (n *neuronLoss) begin(level float64, lesion *Lesion) { lesion.Lost = n.first(level) }

func checkNeuronLoss(e *Entry, layout Layout) error {
	if e.Order == hubsFirst && layout.Anatomy == nil {
		return settings.Problemf("order", "cannot have an effect: this network is wired regularly, so it has no hubs")
	}
	if !e.confines() {
		return checkRemovesSome(e, layout.Neurons, "neurons")
	}
	_, count := e.neuronsWithin(layout)
	return checkRemovesSome(e, count, "neurons there")
}

func describeNeuronLoss(e *Entry) string {
	order := "chosen at random"
	if e.Order == hubsFirst {
		order = "those with most synapses first, with ties in random order"
	}
	return "Neuron loss silenced a share of the neurons, " + order + ". One order served all levels of a replicate, so each lesion contains the milder ones."
}
