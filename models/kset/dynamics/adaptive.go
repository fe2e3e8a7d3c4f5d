package dynamics

import (
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

const (
	relativeTolerance = 1e-10
	absoluteTolerance = 1e-12
	// shortestTrialMS is where the method gives up, and the run has diverged.
	shortestTrialMS = 1e-9
)

// The tableau of Dormand and Prince (1980), whose last stage is the solution.
var (
	stageWeights = [...][]float64{
		{1. / 5},
		{3. / 40, 9. / 40},
		{44. / 45, -56. / 15, 32. / 9},
		{19372. / 6561, -25360. / 2187, 64448. / 6561, -212. / 729},
		{9017. / 3168, -355. / 33, 46732. / 5247, 49. / 176, -5103. / 18656},
		{35. / 384, 0, 500. / 1113, 125. / 192, -2187. / 6784, 11. / 84},
	}
	errorWeights = [...]float64{71. / 57600, 0, -71. / 16695, 71. / 1920, -17253. / 339200, 22. / 525, -1. / 40}
)

// stepAdaptive lands exactly on the next grid time, so that no step spans an edge of the input.
func (s *Simulator) stepAdaptive() {
	slopes, stage := s.stages[:len(errorWeights)], s.stages[len(errorWeights)]
	s.slopeAt(slopes[0], s.modes)
	for left := s.settings.StepMS; left > 0; {
		if !(s.trialMS >= shortestTrialMS) {
			s.modes[0] = math.NaN()
			return
		}
		step := left / math.Ceil(left/s.trialMS)
		excess := s.try(step)
		s.trialMS = step * min(5, max(0.2, 0.9*kernel.Power(min(max(excess, 1e-10), 1e10), -0.2)))
		if excess <= 1 {
			left -= step
			copy(s.modes, stage)
			copy(slopes[0], slopes[len(slopes)-1])
		}
	}
}

// try takes a step into the stage, and returns its error as a multiple of the tolerance.
func (s *Simulator) try(step float64) float64 {
	slopes, stage, errors := s.stages[:len(errorWeights)], s.stages[len(errorWeights)], s.stages[len(errorWeights)+1]
	for k, weights := range stageWeights {
		copy(stage, s.modes)
		addSlopes(stage, slopes, weights, step)
		s.evaluate(stage)
		s.slopeAt(slopes[k+1], stage)
	}
	clear(errors)
	addSlopes(errors, slopes, errorWeights[:], step)
	squares := 0.0
	for i, value := range errors {
		value /= absoluteTolerance + float64(relativeTolerance*max(math.Abs(s.modes[i]), math.Abs(stage[i])))
		squares += float64(value * value)
	}
	return math.Sqrt(squares / float64(max(1, len(errors))))
}

// slopeAt needs the outputs of these modes to have been published.
func (s *Simulator) slopeAt(slope, modes []float64) {
	s.gather()
	clear(slope)
	s.approach(slope, slope, s.rates, modes)
}

func addSlopes(dst []float64, slopes [][]float64, weights []float64, step float64) {
	for k, weight := range weights {
		factor := weight * step
		for i, slope := range slopes[k][:len(dst)] {
			dst[i] += float64(factor * slope)
		}
	}
}
