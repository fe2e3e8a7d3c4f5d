package dynamics

import (
	"errors"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
)

const (
	// separation is small enough to grow linearly, and far above rounding and the adaptive tolerance.
	separation = 1e-6
	// resolution is the distance below which rounding has made the twins one.
	resolution = 1e-15
)

// Lyapunov runs a segment from the present state and returns its largest exponent, by Benettin's
// method: a twin with the same noise and order of firing is kept a small distance away, delay
// history included. The first tenth of the time only turns that offset towards the direction of
// fastest growth. With every cell lost nothing can move, and the exponent is given as 0.
func (s *Simulator) Lyapunov(segment Segment) (perSecond float64, err error) {
	steps, err := s.begin(segment)
	switch {
	case err != nil:
		return 0, err
	case steps == 0 || segment.Learning != nil:
		return 0, errors.New("a Lyapunov exponent needs at least one step, without learning")
	case !slices.Contains(s.lost, false):
		return 0, nil
	}
	twin := *s
	twin.displaceFrom(&s.state)
	interval := int(max(1, min(float64(steps/10), s.settings.stepsIn(3/slices.Max(s.rates)))))
	growth, counted := 0.0, 0
	for done := 0; done < steps; done += interval {
		length := min(interval, steps-done)
		for range length {
			s.advance(&segment)
			twin.advance(&segment)
		}
		if s.diverged() || twin.diverged() {
			return 0, errDiverged
		}
		distance := twin.distanceFrom(&s.state)
		if done >= steps/10 {
			growth, counted = growth+kernel.Log(max(distance, resolution)/separation), counted+length
		}
		if distance < resolution {
			twin.displaceFrom(&s.state)
		} else {
			twin.scaleOffset(&s.state, separation/distance)
		}
	}
	return 1000 * growth / (float64(counted) * s.settings.StepMS), nil
}

// displaceFrom takes another state, moved in a fixed direction that shares no symmetry of the circuit.
func (s *Simulator) displaceFrom(other *state) {
	s.state = other.clone()
	var direction random.Stream
	for i, rate := range s.rates {
		if offset := direction.Normal(); rate != 0 {
			s.modes[i] += offset
		}
	}
	s.scaleOffset(other, separation/s.distanceFrom(other))
}

// distanceFrom weighs the history by its duration, so that the measure does not depend on the step.
func (s *Simulator) distanceFrom(other *state) float64 {
	return math.Sqrt(squaredDistance(s.modes, other.modes) + float64(s.settings.StepMS*squaredDistance(s.history, other.history)))
}

func squaredDistance(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64((a[i] - b[i]) * (a[i] - b[i]))
	}
	return sum
}

func (s *Simulator) scaleOffset(other *state, factor float64) {
	for _, pair := range [][2][]float64{{s.modes, other.modes}, {s.history, other.history}, {s.previousSums, other.previousSums}} {
		for i, origin := range pair[1] {
			pair[0][i] = origin + float64(factor*(pair[0][i]-origin))
		}
	}
	s.publish(s.modes)
}
