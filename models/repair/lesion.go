package repair

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Teaches reports whether the family carries the repair out. It is false for nil.
func (e *Entry) Teaches() bool {
	return e != nil && (e.Kind == Retrain || e.Kind == Rehearse || e.Kind == LimitLoad)
}

// Is reports whether the entry, which may be nil, is of this kind.
func (e *Entry) Is(kind string) bool {
	return e != nil && (e.Kind == kind || kind == RehearseSome && len(e.Memories) > 0)
}

// RehearseSome stands, in a metric's list of kinds, for rehearsing chosen memories rather than all.
const RehearseSome = "rehearse-some"

// ActsOn reports whether the repair can do anything about this damage.
func (e *Entry) ActsOn(d *damage.Entry) bool {
	switch {
	case e.Kind == Slow:
		return d.Steps > e.From
	case e.Kind == Compensate:
		return d.Has(damage.Prune, damage.NeuronLoss, damage.Decay)
	case e.Kind == Protect && e.Elements == Neurons:
		return d.Has(damage.NeuronLoss)
	case e.Kind == Protect:
		return d.Has(damage.Prune, damage.Randomise, damage.Scramble, damage.Ageing, damage.Decay)
	case e.Kind == LimitLoad:
		return true
	default:
		// Teaching follows the damage, so it has no place in a run that ends at failure.
		return d.UntilError == 0 && (!e.Frozen || d.Has(damage.Randomise))
	}
}

// Needs names the damage that the repair acts on.
func (e *Entry) Needs() string {
	switch {
	case e.Kind == Slow:
		return fmt.Sprintf("damage that runs for more than %d steps", e.From)
	case e.Kind == Compensate:
		return "prune, neuron-loss or decay"
	case e.Kind == Protect && e.Elements == Neurons:
		return "neuron-loss"
	case e.Kind == Protect:
		return "damage to synapses; for neuron-loss, set elements: neurons"
	case e.Frozen:
		return "randomise, without until_error"
	default:
		return "damage without until_error"
	}
}

// Describe returns what a repair that only changes the lesion does, or why it cannot here.
func (e *Entry) Describe(layout damage.Layout) (string, error) {
	switch e.Kind {
	case Compensate:
		if layout.ScaleFree != "" {
			return "", settings.Problemf("", "compensation cannot have an effect: %s", layout.ScaleFree)
		}
		return fmt.Sprintf("Compensation multiplied the surviving synapses by 1 + kd/(1 − d), where d is the share of input lost and k = %g.", e.strength()), nil
	case Slow:
		return fmt.Sprintf("Treatment began after step %d, from when the disease advanced at %g times its speed; healthy ageing went on.", e.From, *e.Pace), nil
	}
	count, total := e.Protected(layout), layout.Count(e.Elements == Neurons)
	if count == 0 {
		return "", settings.Problemf("share", "%g cannot have an effect: it protects none of the %d %s", e.Share, total, e.Elements)
	}
	chosen := "chosen at random"
	if e.By != AtRandom {
		chosen = fmt.Sprintf("ranked highest by %s attribution on the healthy network's own task", e.By)
	}
	return fmt.Sprintf("Protection spared from the same lesion the %d of %d %s that were %s.", count, total, e.Elements, chosen), nil
}

// Protected returns the number of elements that protection spares.
func (e *Entry) Protected(layout damage.Layout) int {
	return settings.Count(e.Share, layout.Count(e.Elements == Neurons))
}

// Slowing returns what the entry, which may be nil, does to the pace of a disease.
func (e *Entry) Slowing() damage.Slowing {
	if !e.Is(Slow) {
		return damage.Untreated
	}
	return damage.Slowing{From: e.From, Pace: *e.Pace}
}

func (e *Entry) strength() float64 { return *cmp.Or(e.Strength, new(1.0)) }

// Mender makes the treated form of one network's lesions. Its results are valid until its next call.
type Mender struct {
	lesion                        damage.Lesion
	cut, cutOneWay, lost, redrawn []uint32
	draws, factors                []float64
}

// Compensate strengthens the synapses that a lesion leaves, to make up the mean input it took.
func (m *Mender) Compensate(e *Entry, lesion *damage.Lesion, layout damage.Layout) *damage.Lesion {
	m.lesion = *lesion
	if left := lesion.InputLeft(layout) * lesion.Decayed; left > 0 {
		m.lesion.Boost = 1 + e.strength()*(1-left)/left
	}
	return &m.lesion
}

// Shield takes the protected elements out of a lesion.
func (m *Mender) Shield(e *Entry, lesion *damage.Lesion, layout damage.Layout, protected []bool) *damage.Lesion {
	m.lesion = *lesion
	m.lesion.Deepens = false
	exposed := func(into *[]uint32, elements []uint32, perElement uint32) []uint32 {
		*into = slices.DeleteFunc(append((*into)[:0], elements...), func(element uint32) bool { return protected[element/perElement] })
		return *into
	}
	if e.Elements == Neurons {
		m.lesion.Lost = exposed(&m.lost, lesion.Lost, 1)
		return &m.lesion
	}
	m.lesion.Cut, m.lesion.CutOneWay = exposed(&m.cut, lesion.Cut, 1), exposed(&m.cutOneWay, lesion.CutOneWay, 2)
	m.draws = m.draws[:0]
	for i, synapse := range lesion.Redrawn {
		if !protected[synapse] {
			m.draws = append(m.draws, lesion.Draws[i])
		}
	}
	m.lesion.Redrawn, m.lesion.Draws = exposed(&m.redrawn, lesion.Redrawn, 1), m.draws
	if lesion.Factors == nil && lesion.Scale == 1 {
		return &m.lesion
	}
	m.factors = m.factors[:0]
	for i := range layout.Synapses + layout.Biases {
		factor := lesion.Scale
		if i < layout.Synapses && protected[i] {
			factor = 1
		} else if lesion.Factors != nil {
			factor *= lesion.Factors[i]
		}
		m.factors = append(m.factors, factor)
	}
	m.lesion.Factors, m.lesion.Scale = m.factors, 1
	return &m.lesion
}
