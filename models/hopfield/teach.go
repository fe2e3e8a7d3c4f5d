package hopfield

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/settings"
)

func retrainingEpochs(entry *repair.Entry) int { return cmp.Or(entry.Epochs, 100) }

func rehearsals(entry *repair.Entry) int { return cmp.Or(entry.Epochs, 1) }

func (m *model) DescribeRepair(entry *repair.Entry) (string, error) {
	switch entry.Kind {
	case repair.LimitLoad:
		if entry.Keep >= m.heaviestLoad() || m.cues.within(entry.Keep) == 0 {
			return "", settings.OutOfRange("keep", float64(entry.Keep), fmt.Sprintf("below %d, the number of patterns stored, and include one that has a cue", m.heaviestLoad()), false)
		}
		return fmt.Sprintf("Limiting the load stored only the first %d patterns, before the same lesion, and scored only those.", entry.Keep), nil
	case repair.Rehearse:
		return m.describeRehearsal(entry)
	}
	text := fmt.Sprintf("Retraining strengthened the surviving synapses of each neuron whose field at a stored pattern had a margin below 1, until none had or for at most %d epochs.", retrainingEpochs(entry))
	if entry.Rule != "" {
		rule, err := settings.OneOf("rule", entry.Rule, []string{hebb, storkey, pseudoInverse})
		switch {
		case err != nil:
			return "", err
		case entry.Epochs > 0:
			return "", settings.Problemf("epochs", "does not go with rule, which learns in one pass")
		case rule == storkey && m.patternCount > storkeyPatternsPerNeuron*m.neurons:
			return "", settings.Problemf("rule", "Storkey's rule stores at most %d patterns in %d neurons", storkeyPatternsPerNeuron*m.neurons, m.neurons)
		}
		text = fmt.Sprintf("Retraining gave the surviving synapses the weights of %s.", ruleNames[rule])
	}
	if entry.Frozen {
		text += " Randomised weights were left as they were."
	}
	return text + " Removed synapses stayed removed.", nil
}

func (m *model) describeRehearsal(entry *repair.Entry) (string, error) {
	which := "every pattern"
	if len(entry.Memories) > 0 {
		for _, label := range entry.Memories {
			if !slices.Contains(m.labels[:m.heaviestLoad()], label) {
				return "", settings.Problemf("memories", "no stored pattern has the label %q; theirs are %.200s", label, strings.Join(m.labels[:m.heaviestLoad()], ", "))
			}
		}
		chosen, targets := 0, m.cues.targets[:m.cues.within(m.loads[0])]
		for _, target := range targets {
			chosen += countTrue(m.isRehearsed(entry, target))
		}
		if chosen == 0 || chosen == len(targets) {
			return "", settings.Problemf("memories", "to compare rehearsed memories with the rest, the first %d patterns must include some of each, with cues; leave memories out to rehearse all", m.loads[0])
		}
		which = fmt.Sprintf("%d chosen memories", len(entry.Memories))
	}
	return fmt.Sprintf("Rehearsal added the Hebb term of %s to the surviving synapses again, with weight %d.", which, rehearsals(entry)), nil
}

func (m *model) isRehearsed(entry *repair.Entry, pattern int) bool {
	return len(entry.Memories) == 0 || slices.Contains(entry.Memories, m.labels[pattern])
}

// teach leaves the real weights as a lesion and then retraining or rehearsal make them.
func (n *network) teach(ctx context.Context, lesion *damage.Lesion, entry *repair.Entry) (err error) {
	switch {
	case entry.Rule != "":
		n.relearn(entry.Rule)
		if entry.Frozen {
			n.redraw(lesion, lesion.Scale)
		}
	case entry.Kind == repair.Rehearse:
		n.fillDamaged(lesion, lesion.Scale)
		n.rehearse(entry)
	default:
		n.fillDamaged(lesion, lesion.Scale)
		err = n.retrain(ctx, lesion, entry)
	}
	n.markRemoved(lesion)
	n.clearRemoved()
	return err
}

// relearn overwrites every weight with that of another rule.
func (n *network) relearn(rule string) {
	if n.relearnt[rule] == nil {
		n.relearnt[rule] = newMemories(rule, n.neurons, n.patternCount)
		n.relearnt[rule].patterns = n.learnt.patterns
	}
	// The healthy pairs lend their memory, and are weighed again if they are needed.
	pairs := n.healthyPairs()
	n.relearnt[rule].weigh(pairs, n.load)
	n.hasPairs = false
	n.fillReal(pairs, nil, 1)
}

func (n *network) rehearse(entry *repair.Entry) {
	stack := reserve(&n.lessons, 2*n.load, n.neurons)
	patterns, repeated := stack.Slice(0, n.load), stack.Slice(n.load, 2*n.load)
	times := float32(rehearsals(entry))
	spread(patterns, n.learnt.patterns, n.load, n.neurons, -1, 1)
	spread(repeated, n.learnt.patterns, n.load, n.neurons, -times, times)
	for p := range n.load {
		if !n.isRehearsed(entry, p) {
			clear(repeated.Row(p))
		}
	}
	kernel.MulAddTransposed(n.realWeights(), patterns, repeated)
	n.resetDiagonal(n.realWeights())
}

// scoreRehearsal returns the response to the cues of the rehearsed memories, and to the others.
func (n *network) scoreRehearsal(entry *repair.Entry) (rehearsed, others float64) {
	var recovered, cues [2]float64
	for retrieval := n.load; retrieval < len(n.targets); retrieval++ {
		group := countTrue(n.isRehearsed(entry, n.targets[retrieval]))
		success, _ := n.judge(retrieval)
		recovered[group] += float64(countTrue(success))
		cues[group]++
	}
	return recovered[1] / cues[1], recovered[0] / cues[0]
}
