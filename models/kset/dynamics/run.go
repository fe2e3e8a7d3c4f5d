package dynamics

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// Segment is a stretch of time with a steady input.
type Segment struct {
	// DurationMS is rounded to whole steps.
	DurationMS float64
	// Input has a value for each of the circuit's inputs, or is nil.
	Input []float64
	// Noise is the standard deviation of what is added to each input, were the step 0.25 ms. It is
	// scaled to keep its power at other steps.
	Noise    float64
	Learning *Learning
}

const (
	noiseStepMS = 0.25
	mostSteps   = 1 << 30
	// mostRecorded keeps the traces of a segment to 1 GB.
	mostRecorded = 1 << 27
)

var errDiverged = errors.New("the simulation diverged: its state is no longer finite; reduce the weights, the input or model.step_ms")

// Run carries on from the present state, and returns the x of each of these cells after every step.
// The next call reuses that memory.
func (s *Simulator) Run(segment Segment, cells []int32) ([][]float64, error) {
	steps, err := s.begin(segment)
	if err != nil {
		return nil, err
	}
	if steps*len(cells) > mostRecorded {
		return nil, fmt.Errorf("recording %d cells for %d steps exceeds the limit of %d values; shorten the time or lengthen model.step_ms", len(cells), steps, mostRecorded)
	}
	if len(s.recorded) < steps*len(cells) {
		s.recorded = kernel.Make[float64](steps * len(cells))
	}
	s.traces = s.traces[:0]
	for k := range cells {
		s.traces = append(s.traces, s.recorded[k*steps:(k+1)*steps:(k+1)*steps])
	}
	for step := range steps {
		s.advance(&segment)
		for k, cell := range cells {
			s.traces[k][step] = s.x[cell]
		}
	}
	if s.diverged() {
		return nil, errDiverged
	}
	return s.traces, nil
}

// KeepTraces leaves the last Run's traces to the caller, so that the next does not reuse them.
func (s *Simulator) KeepTraces() { s.traces, s.recorded = nil, nil }

// begin checks a segment, applies its input and returns its number of steps.
func (s *Simulator) begin(segment Segment) (int, error) {
	steps := s.settings.stepsIn(segment.DurationMS)
	switch {
	case !(steps >= 0 && steps <= mostSteps):
		return 0, fmt.Errorf("%g ms is not between 0 and %d steps of %g ms", segment.DurationMS, mostSteps, s.settings.StepMS)
	case steps == 0 && segment.DurationMS != 0:
		return 0, fmt.Errorf("%g ms rounds to no step of %g ms; lengthen it or shorten model.step_ms", segment.DurationMS, s.settings.StepMS)
	case segment.Input != nil && len(segment.Input) != len(s.circuit.Inputs):
		return 0, fmt.Errorf("the input has %d values, but the circuit has %d inputs", len(segment.Input), len(s.circuit.Inputs))
	}
	s.setInput(segment.Input)
	if segment.Learning != nil {
		return int(steps), s.beginLearning(segment.Learning)
	}
	return int(steps), nil
}

func (s *Simulator) setInput(values []float64) {
	clear(s.input)
	for channel, value := range values {
		s.input[s.circuit.Inputs[channel].Cell] += value
	}
}

func (s *Simulator) advance(segment *Segment) {
	if segment.Noise != 0 {
		s.setInput(segment.Input)
		deviation := segment.Noise * math.Sqrt(noiseStepMS/s.settings.StepMS)
		for _, port := range s.circuit.Inputs {
			s.input[port.Cell] += float64(deviation * s.stream.Normal())
		}
	}
	s.readTaps(0)
	s.step(s)
	s.remember()
	if segment.Learning != nil {
		s.learn(segment.Learning)
	}
}

// diverged need not be asked at every step, as a mode that is not finite stays so.
func (s *Simulator) diverged() bool {
	return slices.ContainsFunc(s.modes, func(mode float64) bool { return !(math.Abs(mode) <= math.MaxFloat64) })
}
