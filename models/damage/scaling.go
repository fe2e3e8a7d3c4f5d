package damage

import (
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
)

// scrambling serves both scramble, whose level is σ, and ageing, whose σ grows.
type scrambling struct {
	entry   *Entry
	source  random.Source
	stream  random.Stream
	factors []float64
	level   float64
	// illness counts the steps since onset, each at the pace that it ran.
	illness float64
}

func newScrambling(e *Entry, layout Layout) mechanism {
	return &scrambling{entry: e, factors: make([]float64, layout.Synapses+layout.Biases)}
}

func (s *scrambling) start(subject Subject) { s.source = subject.Source }

var scramblingPurposes = map[string]random.Purpose{Scramble: random.For(Scramble), Ageing: random.For(Ageing)}

func (s *scrambling) begin(level float64, lesion *Lesion) {
	s.level, s.illness, s.stream = level, 0, s.source.Stream(scramblingPurposes[s.entry.Kind])
	if lesion.Factors == nil {
		for i := range s.factors {
			s.factors[i] = 1
		}
		lesion.Factors = s.factors
	}
}

func (s *scrambling) step(number int, pace float64, lesion *Lesion) {
	sigma := s.level * math.Sqrt(pace) // damage accumulates as σ²
	if e := s.entry; e.Kind == Ageing {
		if number > e.Onset {
			s.illness += pace
		}
		sigma = min(1, e.Sigma+float64(e.Growth*float64(number))+float64(s.level*s.illness))
	}
	s.stream.Scramble(lesion.Factors, sigma)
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

type decay struct{ factor float64 }

func (*decay) start(Subject) {}

func (d *decay) begin(level float64, _ *Lesion) { d.factor = level }

func (d *decay) step(_ int, pace float64, lesion *Lesion) {
	// By here nothing is left that could matter, but compensation must still be able to undo it.
	const vanished = 1e-100
	if lesion.Decayed < vanished {
		return
	}
	factor := d.factor
	if pace != 1 {
		factor = kernel.Power(factor, pace)
	}
	lesion.Scale *= factor
	lesion.Decayed *= factor
}

func checkDecay(e *Entry, layout Layout) error {
	if layout.ScaleFree != "" {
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
