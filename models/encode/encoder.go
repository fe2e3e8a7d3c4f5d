package encode

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// Encoder applies one set of settings. It serves one goroutine.
type Encoder struct {
	settings Settings
	// filter and residual belong to BSA.
	filter, residual []float64
}

// New returns an encoder for settings that are resolved and, if they ask for it, fitted.
func New(s Settings) *Encoder {
	e := &Encoder{settings: s}
	if s.Kind == BSA {
		e.filter = lowPass(s.Taps, s.Cutoff)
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
	if s.Kind == StepForward {
		kernel.StepForward(trains.Bits, signals, float32(s.Threshold))
		return trains
	}
	for i, signal := range signals {
		if !slices.ContainsFunc(signal, func(value float32) bool { return value != 0 }) {
			continue
		}
		line := i * s.LinesPerSignal()
		switch s.Kind {
		case Threshold:
			encodeChanges(trains, line, signal, 1, s.Threshold)
		case MovingWindow:
			encodeChanges(trains, line, signal, s.Window, s.Threshold)
		case BSA:
			e.encodeBSA(trains, line, signal)
		case Population:
			s.encodePopulation(trains, line, signal)
		case Level:
			s.encodeLevel(trains, line, signal)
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

func (s *Settings) clamp(value float64) float64 { return min(max(value, s.Range[0]), s.Range[1]) }
