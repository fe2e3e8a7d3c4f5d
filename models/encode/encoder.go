package encode

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// Encoder applies one set of settings. It serves one goroutine.
type Encoder struct {
	settings Settings
	// These belong to BSA.
	filter, margins, residuals []float32
	// stepsByDistance belongs to the population code, and stepsByCount to the level code.
	stepsByDistance []int16
	stepsByCount    [][]int16
}

// New returns an encoder for settings that are resolved and, if they ask for it, fitted.
func New(s Settings) *Encoder {
	e := &Encoder{settings: s}
	switch s.Kind {
	case BSA:
		e.filter = lowPass(s.Taps, s.Cutoff)
		e.margins = margins(e.filter, s.Threshold)
	case Population:
		e.stepsByDistance = s.tabulateFields()
	case Level:
		e.stepsByCount = spreadSpikes(s.Steps)
	}
	return e
}

// Encode returns new trains for finite signals of equal length: LinesPerSignal lines for each
// signal in turn, and StepsPerValue steps for each value. A signal of zeros alone, which stands
// for a bad channel, is silent. Values beyond the range, if there is one, count as its ends.
func (e *Encoder) Encode(signals [][]float32) Trains {
	if len(signals) == 0 {
		return Trains{}
	}
	s := &e.settings
	trains := NewTrains(len(signals)*s.LinesPerSignal(), len(signals[0])*s.StepsPerValue())
	switch s.Kind {
	case StepForward:
		kernel.StepForward(trains.Bits, signals, float32(s.Threshold))
		return trains
	case BSA:
		e.encodeBSA(trains, signals)
		return trains
	}
	for i, signal := range signals {
		if isBlank(signal) {
			continue
		}
		line := i * s.LinesPerSignal()
		switch s.Kind {
		case Threshold:
			encodeChanges(trains, line, signal, 1, s.Threshold)
		case MovingWindow:
			encodeChanges(trains, line, signal, s.Window, s.Threshold)
		case Population:
			e.encodePopulation(trains, line, signal)
		case Level:
			e.encodeLevel(trains, line, signal)
		}
	}
	return trains
}

// Decode reconstructs one signal. The encoders of change start from its first value, and the BSA
// and population codes fall back on it where no spike says otherwise.
func (e *Encoder) Decode(trains Trains, signal int, first float32) []float32 {
	s := &e.settings
	values, line := make([]float32, trains.Steps/s.StepsPerValue()), signal*s.LinesPerSignal()
	switch s.Kind {
	case BSA:
		e.decodeBSA(values, trains, line, first)
	case Population:
		s.decodePopulation(values, trains, line, first)
	case Level:
		s.decodeLevel(values, trains, line)
	default:
		decodeChanges(values, trains, line, first, float32(s.Threshold))
	}
	return values
}

func isBlank(signal []float32) bool {
	return !slices.ContainsFunc(signal, func(value float32) bool { return value != 0 })
}

// clamp sends what is not a number to the range's start.
func (s *Settings) clamp(value float64) float64 {
	switch {
	case value > s.Range[1]:
		return s.Range[1]
	case value > s.Range[0]:
		return value
	}
	return s.Range[0]
}
