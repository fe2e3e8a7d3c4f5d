package damage

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Entry is one item of a study's damage list.
type Entry struct {
	Kind     string    `json:"kind" required:"yes" oneof:"prune neuron-loss scramble decay" help:"What happens to the network."`
	Name     string    `json:"name,omitempty" help:"What results call this entry. By default its kind and options."`
	Levels   []float64 `json:"levels" required:"yes" min:"0" max:"1" help:"The share removed, σ for scramble, or the factor D for decay."`
	Order    string    `json:"order,omitempty" for:"prune" oneof:"random weakest strongest" help:"Which synapses go first. By default random."`
	Directed bool      `json:"directed,omitempty" for:"prune" help:"Remove the two directions of a symmetric synapse independently."`
	Steps    int       `json:"steps,omitempty" for:"scramble decay" min:"1" max:"1000000" help:"How many times the damage is applied. By default once."`
}

// kind is one way of damaging a network.
type kind struct {
	axis     string
	harmless float64
	describe func(*Entry) string
	// check refuses an entry that could not have its effect on this layout.
	check func(*Entry, Layout) error
	new   func(*Entry, Layout) mechanism
	bytes func(*Entry, Layout) int
}

var kinds = map[string]kind{
	"prune": {
		axis: "Share of synapses pruned", describe: describePruning, check: checkPruning, new: newPruning,
		bytes: func(e *Entry, layout Layout) int {
			if e.Order != "" {
				return 8 * prunable(e, layout)
			}
			return 4 * prunable(e, layout)
		},
	},
	"neuron-loss": {
		axis: "Share of neurons lost", describe: describeNeuronLoss, check: checkNeuronLoss, new: newNeuronLoss,
		bytes: func(_ *Entry, layout Layout) int { return 4 * layout.Neurons },
	},
	"scramble": {
		axis: "Scrambling σ", describe: describeScrambling, check: func(*Entry, Layout) error { return nil }, new: newScrambling,
		bytes: func(_ *Entry, layout Layout) int { return 8 * (layout.Synapses + layout.Biases) },
	},
	"decay": {
		axis: "Decay factor D", harmless: 1, describe: describeDecay, check: checkDecay, new: newDecay,
		bytes: func(*Entry, Layout) int { return 0 },
	},
}

// Resolve names the entry, orders its levels from mild to severe and drops options that only
// restate a default, so that equal entries share their stored results.
func (e *Entry) Resolve() error {
	if e.Name == "" {
		e.Name = settings.Name(e, "name", "levels", "steps")
	}
	if e.Order == "random" {
		e.Order = ""
	}
	if e.Steps == 1 {
		e.Steps = 0
	}
	harmless := kinds[e.Kind].harmless
	slices.SortFunc(e.Levels, func(a, b float64) int { return cmp.Compare(math.Abs(a-harmless), math.Abs(b-harmless)) })
	if len(e.Levels) == 0 || e.Levels[len(e.Levels)-1] == harmless {
		return settings.Problemf("levels", "%s does nothing at level %g; give at least one other level", e.Kind, harmless)
	}
	for i := 1; i < len(e.Levels); i++ {
		if e.Levels[i] == e.Levels[i-1] {
			return settings.Problemf("levels", "%g is given twice", e.Levels[i])
		}
	}
	return nil
}

// Check refuses damage that cannot have an effect on a network of this layout.
func (e *Entry) Check(layout Layout) error { return kinds[e.Kind].check(e, layout) }

// Bytes is roughly the most memory that damaging one network takes.
func (e *Entry) Bytes(layout Layout) int64 { return int64(kinds[e.Kind].bytes(e, layout)) }

// Identity returns all that determines the lesion at one level, for hashing.
func (e *Entry) Identity(level float64) any {
	single := *e
	single.Name, single.Levels = "", []float64{level}
	return settings.Identity(single)
}

// Describe returns what the report says of the entry.
func (e *Entry) Describe() results.Damage {
	kind := kinds[e.Kind]
	levels := make([]string, len(e.Levels))
	for i, level := range e.Levels {
		levels[i] = settings.Number(level)
	}
	return results.Damage{
		Name: e.Name, Axis: kind.axis, Harmless: kind.harmless, Levels: e.Levels,
		Methods: fmt.Sprintf("%s The levels were %s.", kind.describe(e), strings.Join(levels, ", ")),
	}
}

// IsPlain reports whether the entry is its kind with no option changed.
func (e *Entry) IsPlain() bool { return settings.Name(e, "name", "levels") == e.Kind }
