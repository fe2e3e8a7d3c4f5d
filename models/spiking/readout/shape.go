package readout

import (
	"fmt"

	"github.com/lesionlab/lesionlab/models/ridge"
)

const (
	evokedBinSteps = 8
	greatestBytes  = 2 << 30
	// usualFiring is the share of neurons that estimates take to fire in a step.
	usualFiring = 0.04
)

// Shape is the size of what is to be classified.
type Shape struct {
	Cases, Neurons int
	// Steps and SamplesPerCase are the greatest of any sample and case.
	Steps, SamplesPerCase int
	// Evoked says that samples are aligned to events, so that ridge bins time by default.
	Evoked bool
}

func (s *Settings) binSteps(shape Shape) int {
	steps := max(shape.Steps, 1)
	switch {
	case s.BinSteps > 0:
		return min(s.BinSteps, steps)
	case shape.Evoked:
		return min(evokedBinSteps, steps)
	}
	return steps
}

// width is the length of each case's mean vector.
func (s *Settings) width(shape Shape) int {
	switch s.Kind {
	case SPAN:
		return 0
	case Ridge:
		return shape.Neurons * ((max(shape.Steps, 1)-1)/s.binSteps(shape) + 1)
	}
	return shape.Neurons
}

// VectorWidth returns the Width of Responses.Vectors.
func (s *Settings) VectorWidth(shape Shape) int {
	if s.Kind == Ridge || s.Kind == DeSNN {
		return s.width(shape)
	}
	return 0
}

func (shape Shape) samples() float64 {
	return float64(shape.Cases) * float64(max(shape.SamplesPerCase, 1))
}

// spikes estimates those of one sample.
func (shape Shape) spikes() float64 {
	return usualFiring * float64(shape.Neurons) * float64(shape.Steps)
}

// Bytes returns the memory of one Responses and one Fit. For span it assumes usual firing.
func (s *Settings) Bytes(shape Shape) int64 {
	vectors := 4 * float64(shape.Cases) * float64(s.width(shape))
	bytes := 3 * vectors // the cases, the stored neurons and their layer
	switch s.Kind {
	case Ridge:
		bytes = vectors + float64(ridge.Bytes(shape.Cases, s.width(shape), s.Penalty))
	case ESNN:
		bytes += 4 * shape.samples() * float64(shape.Neurons)
	case DeSNNm:
		bytes += 8 * shape.samples() * float64(shape.Steps) * float64(wordsPerStep(shape.Neurons))
	case SPAN:
		// A Fit lays out one class at a time again, which for two classes is nearly half as much.
		bytes += 6 * shape.samples() * (shape.spikes() + float64(shape.Steps))
	}
	return int64(min(bytes, 1<<62))
}

// Seconds returns roughly how long it takes to fit on most cases and classify the rest.
func (s *Settings) Seconds(shape Shape) float64 {
	training, tested := 0.8*float64(shape.Cases), 0.2*shape.samples()
	synapses := training * float64(shape.Neurons)
	switch s.Kind {
	case Ridge:
		return ridge.Seconds(shape.Cases*4/5, s.width(shape))
	case ESNN:
		return synapses * (4e-9 + tested*1e-9)
	case DeSNN:
		return synapses*4e-9 + 0.2*float64(shape.Cases)*float64(shape.Neurons)*(1e-8+training*2e-10)
	case DeSNNm:
		return synapses*4e-9 + tested*shape.spikes()*(5e-9+training*1.5e-10)
	}
	return float64(s.Span.Epochs) * 0.8 * shape.samples() * (shape.spikes()*2e-9 + float64(shape.Steps)*5e-8)
}

// Check refuses a shape that needs too much memory.
func (s *Settings) Check(shape Shape) error {
	bytes := s.Bytes(shape)
	if bytes <= greatestBytes {
		return nil
	}
	advice := "use a cube with fewer neurons"
	switch {
	case s.Kind == Ridge && s.width(shape) > shape.Neurons:
		advice = "raise bin_steps or " + advice
	case s.VectorWidth(shape) == 0:
		advice = "choose ridge or desnn, which keep no spikes, or use fewer samples or neurons"
	}
	return fmt.Errorf("the %s readout would need %.1f GB for %d cases and %d neurons, and its limit is %d GB; %s",
		s.Kind, float64(bytes)/(1<<30), shape.Cases, shape.Neurons, greatestBytes>>30, advice)
}
