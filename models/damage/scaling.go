package damage

import (
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
)

var forScrambling = random.For("scramble")

type scrambling struct {
	steps   int
	source  random.Source
	factors []float64
}

func newScrambling(e *Entry, layout Layout) mechanism {
	return &scrambling{steps: max(e.Steps, 1), factors: make([]float64, layout.Synapses+layout.Biases)}
}

func (s *scrambling) start(subject Subject) { s.source = subject.Source }

func (*scrambling) nested() bool { return false }

func (s *scrambling) inflict(sigma float64, lesion *Lesion) {
	for i := range s.factors {
		s.factors[i] = 1
	}
	lesion.Factors = s.factors
	stream := s.source.Stream(forScrambling)
	for step := 1; step <= s.steps; step++ {
		stream.Scramble(s.factors, sigma)
		if step%256 == 0 {
			normalise(lesion)
		}
	}
}

// normalise moves the drift that all factors share into Scale, before they underflow.
func normalise(lesion *Lesion) {
	_, exponent := math.Frexp(slices.Max(lesion.Factors))
	for i, factor := range lesion.Factors {
		lesion.Factors[i] = math.Ldexp(factor, -exponent)
	}
	lesion.Scale = math.Ldexp(lesion.Scale, exponent)
}

func describeScrambling(e *Entry) string {
	return "Scrambling multiplied each weight by its own factor 1 + σz, with z standard normal and restricted to |z| ≤ 1" + times(e) + "."
}

type decay struct{ steps int }

func newDecay(e *Entry, _ Layout) mechanism { return decay{max(e.Steps, 1)} }

func (decay) start(Subject) {}

func (decay) nested() bool { return false }

func (d decay) inflict(factor float64, lesion *Lesion) {
	for range d.steps {
		lesion.Scale *= factor
	}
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

func describeDecay(e *Entry) string {
	return "Decay multiplied every weight by the same factor D" + times(e) + "."
}

func times(e *Entry) string {
	if e.Steps <= 1 {
		return ""
	}
	return fmt.Sprintf(", at each of %d steps", e.Steps)
}
