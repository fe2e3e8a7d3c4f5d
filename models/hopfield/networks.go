package hopfield

import (
	"context"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
)

var forCues = random.For("cues")

// replicate is the family's workspace. It holds one replicate at a time, which keeps a small
// network in the first-level cache through all its conditions.
type replicate struct {
	*model
	seed      uint64
	loaded    bool
	learnt    *memories
	cueStates states
	shuffled  []uint32
	networks  []*network
	// evaluated are the networks that the last evaluation ran on.
	evaluated []*network
	// relearnt holds what other rules make of the same patterns.
	relearnt map[string]*memories
}

func (m *model) Open(seed uint64) family.Networks {
	r := &replicate{model: m, seed: seed, learnt: newMemories(m.network.Rule, m.neurons, m.patternCount), cueStates: m.cues.given, relearnt: map[string]*memories{}}
	if m.cues.flips != nil {
		r.cueStates, r.shuffled = newStates(len(m.cues.flips), m.neurons), make([]uint32, m.neurons)
	}
	for _, load := range m.loads {
		r.networks = append(r.networks, newNetwork(r, load))
	}
	return r
}

func (r *replicate) Load(replicates family.Span, checkpoints family.Records) {
	newPatterns := r.randomPatterns() || !r.loaded
	if newPatterns {
		r.restore(r.learnt, checkpoints.At(0))
		r.loaded = true
		for _, other := range r.relearnt {
			other.forget()
		}
	}
	source := random.Replicate(r.seed, replicates.First)
	r.drawCues(source.Stream(forCues))
	for i, n := range r.networks {
		n.restart(source.Part(i), newPatterns)
	}
}

func (r *replicate) drawCues(stream random.Stream) {
	random.Ascending(r.shuffled)
	for k, flips := range r.cues.flips {
		cue := r.cueStates.at(k)
		copy(cue, r.learnt.patterns.at(r.cues.targets[k]))
		stream.Shuffle(r.shuffled, 0, flips)
		for _, neuron := range r.shuffled[:flips] {
			cue.flip(int(neuron))
		}
	}
}

func (r *replicate) Weights(network int) []float32 { return r.networks[network].healthyPairs() }

func (r *replicate) Evaluate(ctx context.Context, lesions []*damage.Lesion, treatment *repair.Entry, scores []float64) error {
	if lesions[0] == nil {
		return nil
	}
	clear(scores)
	r.evaluated = r.evaluated[:0]
	for i, n := range r.networks {
		teaching := treatment
		if treatment.Is(repair.LimitLoad) {
			n, teaching = n.limitedTo(treatment.Keep), nil
		}
		r.evaluated = append(r.evaluated, n)
		if err := n.suffer(ctx, lesions[i], teaching); err != nil {
			return err
		}
		if err := n.retrieveAll(ctx); err != nil {
			return err
		}
		metrics := n.score()
		if treatment.Is(repair.RehearseSome) {
			metrics[rehearsedMetric], metrics[othersMetric] = n.scoreRehearsal(treatment)
		}
		for k := range scores {
			scores[k] += metrics[k]
		}
	}
	for k := range scores {
		scores[k] /= float64(len(r.networks))
	}
	return nil
}

// Exhibit shows the heaviest load, unless that was limited and so lacks some of the cues.
func (r *replicate) Exhibit() []results.Recall {
	if last := len(r.networks) - 1; r.evaluated[last] == r.networks[last] {
		return r.networks[last].exhibit()
	}
	return nil
}
