package damage

import (
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
)

// factoring gives a lesion a factor for each parameter, and knows which of them a place holds.
type factoring struct {
	factors []float64
	place   *selection
	chosen  []uint32
}

func newFactoring(e *Entry, layout Layout) factoring {
	return factoring{factors: make([]float64, layout.Synapses+layout.Biases), place: newSelection(&e.Place, layout)}
}

func (f *factoring) choose(subject Subject) {
	if f.place != nil {
		f.chosen = f.place.synapses(subject, f.chosen)
	}
}

func (f *factoring) provide(lesion *Lesion) {
	if lesion.Factors == nil {
		for i := range f.factors {
			f.factors[i] = 1
		}
		lesion.Factors = f.factors
	}
}

// scrambling serves both scramble, whose level is σ, and ageing, whose σ grows.
type scrambling struct {
	factoring
	entry    *Entry
	source   random.Source
	stream   random.Stream
	gathered []float64
	level    float64
	// illness counts the steps since onset, each at the pace that it ran.
	illness float64
}

func newScrambling(e *Entry, layout Layout) mechanism {
	return &scrambling{entry: e, factoring: newFactoring(e, layout)}
}

func (s *scrambling) start(subject Subject) {
	s.source = subject.Source
	s.choose(subject)
}

var scramblingPurposes = map[string]random.Purpose{Scramble: random.For(Scramble), Ageing: random.For(Ageing)}

func (s *scrambling) begin(level float64, lesion *Lesion) {
	s.level, s.illness, s.stream = level, 0, s.source.Stream(scramblingPurposes[s.entry.Kind])
	s.provide(lesion)
}

func (s *scrambling) step(number int, pace float64, lesion *Lesion) {
	sigma := s.level * math.Sqrt(pace) // damage accumulates as σ²
	if e := s.entry; e.Kind == Ageing {
		if number > e.Onset {
			s.illness += pace
		}
		sigma = min(1, e.Sigma+float64(e.Growth*float64(number))+float64(s.level*s.illness))
	}
	if s.place == nil {
		s.stream.Scramble(lesion.Factors, sigma)
		return
	}
	s.gathered = s.gathered[:0]
	for _, synapse := range s.chosen {
		s.gathered = append(s.gathered, lesion.Factors[synapse])
	}
	s.stream.Scramble(s.gathered, sigma)
	for i, synapse := range s.chosen {
		lesion.Factors[synapse] = s.gathered[i]
	}
}

// normalise moves the drift that all factors share into Scale, before they underflow.
func normalise(lesion *Lesion) {
	exponent := lesion.FactorExponent()
	for i, factor := range lesion.Factors {
		lesion.Factors[i] = math.Ldexp(factor, -exponent)
	}
	lesion.Scale = math.Ldexp(lesion.Scale, exponent)
}

func describeScrambling(*Entry) string {
	return "Scrambling multiplied each weight by its own factor 1 + σz, with z standard normal and restricted to |z| ≤ 1."
}

func describeAgeing(e *Entry) string {
	return describeScrambling(e) + fmt.Sprintf(" In ageing, σ at step t was %g + %g·t, plus the level times the steps since disease began at step %d, and at most 1.", e.Sigma, e.Growth, e.Onset)
}

func checkAgeing(e *Entry, _ Layout) error {
	if e.Onset >= e.Steps {
		return settings.Problemf("onset", "the disease cannot have an effect: it begins after step %d, and there are only %d", e.Onset, e.Steps)
	}
	return nil
}

type decay struct {
	// factoring is used only within a place.
	factoring
	synapses int
	// left is the product of the factors so far.
	factor, left float64
}

func newDecay(e *Entry, layout Layout) mechanism {
	if !e.confines() {
		return &decay{}
	}
	return &decay{factoring: newFactoring(e, layout), synapses: layout.Synapses}
}

func (d *decay) start(subject Subject) { d.choose(subject) }

func (d *decay) begin(level float64, lesion *Lesion) {
	if d.factor, d.left = level, 1; d.place != nil {
		d.provide(lesion)
	}
}

func (d *decay) step(_ int, pace float64, lesion *Lesion) {
	// By here nothing is left that could matter, but compensation must still be able to undo it.
	const vanished = 1e-100
	if d.left < vanished {
		return
	}
	factor := d.factor
	if pace != 1 {
		factor = kernel.Power(factor, pace)
	}
	if d.left *= factor; d.place == nil {
		lesion.Scale *= factor
		lesion.Decayed = d.left
		return
	}
	for _, synapse := range d.chosen {
		lesion.Factors[synapse] *= factor
	}
	lesion.Decayed = (float64(d.synapses-len(d.chosen)) + float64(d.left*float64(len(d.chosen)))) / float64(d.synapses)
}

func checkDecay(e *Entry, layout Layout) error {
	if layout.ScaleFree != "" && !e.confines() {
		return settings.Problemf("kind", "decay cannot have an effect: %s", layout.ScaleFree)
	}
	if slices.Contains(e.Levels, 0) {
		return settings.OutOfRange("levels", 0, "above 0 and at most 1, since decay multiplies weights by the level and 1 is harmless", false)
	}
	return nil
}

func describeDecay(*Entry) string { return "Decay multiplied every weight by the same factor D." }

type sensitivity struct{}

func (sensitivity) start(Subject) {}

func (sensitivity) begin(level float64, lesion *Lesion) { lesion.Sensitivity = level }

func checkSensitivity(_ *Entry, layout Layout) error {
	if layout.Insensitive != "" {
		return settings.Problemf("kind", "sensitivity cannot have an effect: %s", layout.Insensitive)
	}
	return nil
}

func describeSensitivity(*Entry) string {
	return "Changed sensitivity multiplied the steepness of every neuron's response, after learning, by the level."
}
