package damage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Entry is one item of a study's damage list.
type Entry struct {
	Kind       string  `json:"kind" required:"yes" oneof:"prune neuron-loss randomise scramble ageing decay sensitivity knock-out over-express" help:"What happens to the network."`
	Name       string  `json:"name,omitempty" help:"What results call this entry. By default its kind and options."`
	Levels     Levels  `json:"levels" required:"yes" word:"auto" min:"0" help:"The share removed, the number of weights randomised, σ, the disease's growth of σ, the decay factor D, or the factor on sensitivity or on a gene's expression. auto finds where performance collapses."`
	Order      string  `json:"order,omitempty" for:"prune neuron-loss" oneof:"random weakest strongest hubs" help:"Which go first: the weakest or strongest synapses, or the neurons with most links. By default random."`
	Directed   bool    `json:"directed,omitempty" for:"prune" help:"Remove the two directions of a symmetric synapse independently."`
	Gene       string  `json:"gene,omitempty" for:"knock-out over-express" required:"yes" help:"The gene of model.genes that is clamped."`
	Sigma      float64 `json:"sigma,omitempty" for:"ageing" min:"0" max:"1" help:"σ at birth."`
	Growth     float64 `json:"growth,omitempty" for:"ageing" min:"0" max:"1" help:"How much σ grows at each step in health."`
	Onset      int     `json:"onset,omitempty" for:"ageing" min:"0" max:"1000000" help:"The step after which the disease adds its level to that growth."`
	Steps      int     `json:"steps,omitempty" min:"1" max:"1000000" help:"How many times scramble, ageing or decay acts. By default once, or 10000 with until_error."`
	UntilError float64 `json:"until_error,omitempty" above:"0" below:"1" help:"Stop each run when its error passes this, and report that step as tau."`
	With       []Entry `json:"with,omitempty" help:"Other kinds that act in the same condition, each at one level or at one for each of this entry's."`
	Place
}

// Levels are how severe an entry's conditions are. None stands for "auto".
type Levels []float64

// MarshalJSON spells levels as a study file does.
func (l Levels) MarshalJSON() ([]byte, error) {
	if len(l) == 0 {
		return json.Marshal("auto")
	}
	return json.Marshal([]float64(l))
}

// parts returns the entry itself and those that act with it.
func (e *Entry) parts() []*Entry {
	parts := []*Entry{e}
	for i := range e.With {
		parts = append(parts, &e.With[i])
	}
	return parts
}

// Has reports whether any of these kinds is part of the entry.
func (e *Entry) Has(anyOf ...string) bool {
	return slices.ContainsFunc(e.parts(), func(part *Entry) bool { return slices.Contains(anyOf, part.Kind) })
}

// AlwaysHarms reports whether the entry does damage even at its kind's harmless level.
func (e *Entry) AlwaysHarms() bool { return len(e.With) > 0 || e.Sigma+e.Growth > 0 }

// IsTimed reports whether the entry runs over time.
func (e *Entry) IsTimed() bool { return e.Steps > 0 }

// levelOf returns the level of one of the entry's parts, where the entry is at level.
func (e *Entry) levelOf(part *Entry, level float64) float64 {
	switch {
	case part == e:
		return level
	case len(part.Levels) == 1:
		return part.Levels[0]
	default:
		return part.Levels[slices.Index(e.Levels, level)]
	}
}

// Resolve names the entry, orders its levels from mild to severe and drops options that only
// restate a default, so that equal entries share their stored results.
func (e *Entry) Resolve() error {
	names := make([]string, 0, 1+len(e.With))
	for i, part := range e.parts() {
		name := settings.Name(part, "name", "levels", "steps", "until_error", "with")
		if i > 0 && len(part.Levels) == 1 {
			name += "@" + settings.Number(part.Levels[0])
		}
		names = append(names, name)
		if part.Order == "random" {
			part.Order = ""
		}
		if err := e.checkPart(i, part); err != nil {
			return err
		}
	}
	e.Name = cmp.Or(e.Name, strings.Join(names, "+"))
	if err := e.resolveTime(); err != nil {
		return err
	}
	return e.sortLevels()
}

// checkPart checks part i, of which 0 is the entry itself.
func (e *Entry) checkPart(i int, part *Entry) (err error) {
	defer func() {
		if i > 0 {
			err = settings.Under(settings.Item("with", i-1), err)
		}
	}()
	if err := cmp.Or(part.resolve(), checkOrder(part)); err != nil {
		return err
	}
	kind := kinds[part.Kind]
	for place, level := range part.Levels {
		key := settings.Item("levels", place)
		if level > kind.most {
			return settings.OutOfRange(key, level, "at least 0 and at most "+settings.Number(kind.most), kind.most == 1)
		}
		if kind.whole && level != math.Trunc(level) {
			return settings.Problemf(key, "%g is not a whole number of weights", level)
		}
	}
	harmless := !slices.ContainsFunc(part.Levels, func(level float64) bool { return level != kind.harmless })
	switch {
	case harmless && len(part.Levels) > 0 && part.Sigma+part.Growth == 0:
		return settings.Problemf("levels", "%s does nothing at level %g; give at least one other level", part.Kind, kind.harmless)
	case i == 0:
		return nil
	case part.Name != "" || part.Steps != 0 || part.UntilError != 0 || len(part.With) > 0:
		return settings.Problemf("", "name, steps, until_error and with belong to the entry above")
	case part.Gene != "" && slices.ContainsFunc(e.parts()[:i], func(other *Entry) bool { return GeneKey(other.Gene) == GeneKey(part.Gene) }):
		return settings.Problemf("gene", "%s is already clamped by this entry", part.Gene)
	case part.Gene == "" && slices.ContainsFunc(e.parts()[:i], func(other *Entry) bool { return other.Kind == part.Kind }):
		return settings.Problemf("kind", "%s is already part of this entry", part.Kind)
	case len(part.Levels) != 1 && (len(part.Levels) != len(e.Levels) || len(e.Levels) == 0):
		return settings.Problemf("levels", "give one level, or one for each that the entry above lists")
	}
	return nil
}

func (e *Entry) resolveTime() error {
	progressive := slices.ContainsFunc(e.parts(), func(part *Entry) bool { return kinds[part.Kind].progressive })
	switch {
	case !progressive && (e.Steps > 0 || e.UntilError > 0):
		key := "steps"
		if e.Steps == 0 {
			key = "until_error"
		}
		return settings.Problemf(key, "does not apply to kind %s, which happens once; only scramble, ageing and decay run over time", e.Kind)
	case e.UntilError > 0 && len(e.Levels) == 0:
		return settings.Problemf("levels", "auto looks for a collapse in performance, so it does not go with until_error")
	case e.UntilError > 0:
		e.Steps = cmp.Or(e.Steps, 10000)
	case e.Steps <= 1 && e.Has(Ageing):
		return settings.Problemf("steps", "ageing needs steps or until_error")
	case e.Steps == 1:
		e.Steps = 0
	}
	return nil
}

func (e *Entry) twoSided() bool {
	harmless := kinds[e.Kind].harmless
	return len(e.Levels) > 0 && slices.Min(e.Levels) < harmless && slices.Max(e.Levels) > harmless
}

func (e *Entry) sortLevels() error {
	origin := kinds[e.Kind].harmless
	if e.twoSided() {
		origin = 0
	}
	sorted := slices.SortedFunc(slices.Values(e.Levels), func(a, b float64) int { return cmp.Compare(math.Abs(a-origin), math.Abs(b-origin)) })
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return settings.Problemf("levels", "%g is given twice", sorted[i])
		}
	}
	for _, part := range e.parts()[1:] {
		if len(part.Levels) > 1 {
			paired := make(Levels, len(sorted))
			for i, level := range sorted {
				paired[i] = e.levelOf(part, level)
			}
			part.Levels = paired
		}
	}
	e.Levels = sorted
	return nil
}

// Check refuses damage that cannot have an effect on a network of this layout.
func (e *Entry) Check(layout Layout) error {
	for i, part := range e.parts() {
		timed := *part
		timed.Steps = e.Steps
		err := part.check(layout)
		if check := kinds[part.Kind].check; err == nil && check != nil {
			err = check(&timed, layout)
		}
		if err != nil && i > 0 {
			return settings.Under(settings.Item("with", i-1), err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Bytes is roughly the most memory that damaging one network takes.
func (e *Entry) Bytes(layout Layout) (bytes int64) {
	for _, part := range e.parts() {
		each := kinds[part.Kind].bytesEach
		if part.Order != "" {
			each *= 2
		}
		if part.confines() && kinds[part.Kind].progressive {
			each = 20
		}
		bytes += int64(each) * int64(prunable(part, layout))
	}
	return bytes
}

// Identity returns all that determines the lesion at one level, for hashing.
func (e *Entry) Identity(level float64) any {
	single := *e
	single.Name, single.Levels, single.With = "", Levels{level}, nil
	for _, part := range e.parts()[1:] {
		single.With = append(single.With, *part)
		single.With[len(single.With)-1].Levels = Levels{e.levelOf(part, level)}
	}
	return settings.Identity(single)
}

// Describe returns what the report says of the entry.
func (e *Entry) Describe() results.Damage {
	var sentences []string
	for i, part := range e.parts() {
		levels := make([]string, len(part.Levels))
		for i, level := range part.Levels {
			levels[i] = settings.Number(level)
		}
		opening := "The levels were"
		if i > 0 {
			opening = "It acted in the same conditions, at"
		}
		sentences = append(sentences, kinds[part.Kind].describe(part)+part.describe(part.Kind == NeuronLoss), fmt.Sprintf("%s %s.", opening, strings.Join(levels, ", ")))
	}
	if e.UntilError > 0 {
		sentences = append(sentences, fmt.Sprintf("It accumulated step by step until the error passed %g; runs that lasted %d steps were censored.", e.UntilError, e.Steps))
	} else if e.IsTimed() {
		sentences = append(sentences, fmt.Sprintf("It accumulated over %d steps.", e.Steps))
	}
	kind := kinds[e.Kind]
	if e.confines() && (e.Kind == Prune || e.Kind == NeuronLoss) {
		kind.axis += ", of those exposed"
	}
	return results.Damage{
		Name: e.Name, Kind: e.Kind, Axis: kind.axis, Harmless: kind.harmless, AlwaysHarms: e.AlwaysHarms(), Levels: e.Levels, TwoSided: e.twoSided(),
		Steps: e.Steps, UntilError: e.UntilError, Methods: strings.Join(sentences, " "),
	}
}

// IsPlain reports whether the entry is its kind with no option changed.
func (e *Entry) IsPlain() bool { return settings.Name(e, "name", "levels") == e.Kind }
