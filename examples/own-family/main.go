// Command willshaw is lesionlab with one more family: Willshaw's associative net, whose binary
// synapses link sparse cues to sparse answers.
package main

import (
	"fmt"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/starter"
)

func main() {
	starter.Main(family.Family{Kind: "willshaw", Revision: 1, New: func() family.Design {
		return &design{model{Size: 64, Threshold: 1}, task{Pairs: 20, Active: 4}}
	}})
}

type model struct {
	Kind      string  `json:"kind" required:"yes" oneof:"willshaw"`
	Size      int     `json:"size" min:"2" max:"4096" help:"The inputs, and as many neurons."`
	Threshold float64 `json:"threshold" above:"0" max:"1" stage:"evaluate" help:"The share of a cue that makes a neuron fire."`
}

type task struct {
	Pairs  int `json:"pairs" min:"1" max:"10000" help:"The pairs of cue and answer to store."`
	Active int `json:"active" min:"1" help:"The ones in each cue and answer."`
}

type design struct {
	model
	task
}

func (d *design) Sections() (any, any)    { return &d.model, &d.task }
func (d *design) Inputs() []dataset.Input { return nil }

func (d *design) Resolve() error {
	if d.Active >= d.Size {
		return settings.Problemf("task.active", "it must be below model.size, %d", d.Size)
	}
	return nil
}

func (d *design) Build([]*dataset.Table) (family.Model, error) {
	return family.Plain{
		Methods: fmt.Sprintf("A Willshaw net of %d neurons stored %d pairs of random patterns with %d ones each.", d.Size, d.Pairs, d.Active),
		Metrics: []results.Metric{
			{Name: "response", Label: "Response", Meaning: "The share of cues that get exactly their answer.", Rate: true, Chance: new(0.0), Headline: true},
			{Name: "hits", Label: "Hits", Meaning: "The share of the answers' neurons that fire.", Rate: true},
		},
		Layout:  damage.Layout{Synapses: d.Size * d.Size, Neurons: d.Size, Insensitive: "a neuron either fires or does not"},
		Ends:    func(synapse int) (from, to int) { return -1, synapse % d.Size }, // inputs cannot be lost
		Seconds: 2e-9 * float64(d.Size*(d.Size+d.Pairs*d.Active)),
		Train:   d.store, Retrain: d.store, Score: d.recall,
	}.Model()
}

var forPatterns = random.For("willshaw-patterns")

// eachPair gives the places of the ones in a replicate's patterns, which are the same at every call.
func (d *design) eachPair(source random.Source, visit func(cue, answer []uint32)) {
	stream, cue, answer := source.Stream(forPatterns), make([]uint32, d.Size), make([]uint32, d.Size)
	random.Ascending(cue)
	random.Ascending(answer)
	for range d.Pairs {
		stream.Shuffle(cue, 0, d.Active)
		stream.Shuffle(answer, 0, d.Active)
		visit(cue[:d.Active], answer[:d.Active])
	}
}

func (d *design) store(network *family.Network) {
	d.eachPair(network.Source, func(cue, answer []uint32) {
		for _, from := range cue {
			for _, to := range answer {
				network.Weights[int(from)*d.Size+int(to)] = 1
			}
		}
	})
}

func (d *design) recall(network *family.Network, scores []float64) {
	sums, threshold := make([]float32, d.Size), float32(d.Threshold*float64(d.Active))
	var exact, allHits int
	d.eachPair(network.Source, func(cue, answer []uint32) {
		clear(sums)
		for _, from := range cue {
			for to, weight := range network.Weights[int(from)*d.Size:][:d.Size] {
				sums[to] += weight
			}
		}
		var fired, hits int
		for _, sum := range sums {
			if sum >= threshold {
				fired++
			}
		}
		for _, to := range answer {
			if sums[to] >= threshold {
				hits++
			}
		}
		if allHits += hits; hits == d.Active && fired == d.Active {
			exact++
		}
	})
	scores[0], scores[1] = float64(exact)/float64(d.Pairs), float64(allHits)/float64(d.Pairs*d.Active)
}
