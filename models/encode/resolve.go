package encode

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/settings"
)

var keysOf = map[string][]string{
	Threshold:    {"threshold"},
	StepForward:  {"threshold"},
	MovingWindow: {"threshold", "window"},
	BSA:          {"threshold", "taps", "cutoff", "range"},
	Population:   {"fields", "beta", "steps", "range"},
	Level:        {"steps", "range"},
}

// Resolve checks the settings and fills in their defaults. With Fit, those to be fitted stay zero.
func (s *Settings) Resolve(defaultKind string) error {
	s.Kind = cmp.Or(s.Kind, defaultKind)
	if keysOf[s.Kind] == nil {
		return settings.Problemf("kind", "there is no encoder %q", s.Kind)
	}
	open := false
	for _, key := range []struct {
		name              string
		given, isFittable bool
	}{
		{"threshold", s.Threshold != 0, true}, {"window", s.Window != 0, true}, {"taps", s.Taps != 0, true},
		{"cutoff", s.Cutoff != 0, true}, {"range", len(s.Range) != 0, true},
		{"fields", s.Fields != 0, false}, {"beta", s.Beta != 0, false}, {"steps", s.Steps != 0, false},
	} {
		if key.given && !s.takes(key.name) {
			return settings.Problemf(key.name, "the %s encoder has no %s; remove it or choose another kind", s.Kind, key.name)
		}
		open = open || s.takes(key.name) && key.isFittable && !key.given
	}
	switch r := s.Range; {
	case s.Fit && !open:
		return settings.Problemf("fit", "nothing is left to fit; remove fit, or the parameters that it should find")
	case s.Kind == BSA && s.Threshold >= 1:
		return settings.Problemf("threshold", "bsa needs a threshold below 1, such as 0.9, or it hardly ever spikes")
	case len(r) == 0:
	case len(r) != 2 || !(r[0] < r[1]) || math.IsInf(r[1]-r[0], 0):
		return settings.Problemf("range", "give the least and then the greatest value, such as [-4, 4]")
	case s.Kind == Level && (r[0] >= 0 || r[1] <= 0):
		return settings.Problemf("range", "the level encoder needs a value below 0 and one above, such as [-4, 4]")
	}
	s.fillDefaults()
	return nil
}

func (s *Settings) takes(key string) bool { return slices.Contains(keysOf[s.Kind], key) }

func (s *Settings) fillDefaults() {
	if s.takes("steps") {
		s.Steps = cmp.Or(s.Steps, 20)
	}
	if s.Kind == Population {
		s.Fields, s.Beta = cmp.Or(s.Fields, 10), cmp.Or(s.Beta, 1.5)
	}
	if s.Fit {
		return
	}
	switch s.Kind {
	case Threshold, StepForward:
		s.Threshold = cmp.Or(s.Threshold, 0.5)
	case MovingWindow:
		s.Threshold, s.Window = cmp.Or(s.Threshold, 0.5), cmp.Or(s.Window, 5)
	case BSA:
		s.Threshold, s.Taps, s.Cutoff = cmp.Or(s.Threshold, 0.9), cmp.Or(s.Taps, 21), cmp.Or(s.Cutoff, 0.05)
	}
	if s.takes("range") && len(s.Range) == 0 {
		s.Range = []float64{-4, 4}
	}
}

// LinesPerSignal returns how many lines carry one signal.
func (s *Settings) LinesPerSignal() int {
	switch s.Kind {
	case BSA:
		return 1
	case Population:
		return s.Fields
	}
	return 2
}

// StepsPerValue returns how many time steps one value of a signal lasts.
func (s *Settings) StepsPerValue() int { return max(1, s.Steps) }

// LineName tells a line from the others of its signal: "on", "off", "field 3", or "" if it is alone.
func (s *Settings) LineName(line int) string {
	switch s.Kind {
	case BSA:
		return ""
	case Population:
		return fmt.Sprintf("field %d", line%s.Fields+1)
	}
	return [...]string{"on", "off"}[line%2]
}

// Describe returns a sentence for a methods paragraph.
func (s *Settings) Describe() string {
	number := func(name string, value float64, unit string) string {
		if value == 0 {
			return "fitted " + name
		}
		return fmt.Sprintf("%s %.4g%s", name, value, unit)
	}
	threshold, span := number("threshold", s.Threshold, ""), "fitted range"
	if len(s.Range) == 2 {
		span = fmt.Sprintf("range %.4g to %.4g", s.Range[0], s.Range[1])
	}
	const onAndOff = ", on separate on and off lines"
	var method string
	switch s.Kind {
	case Threshold:
		method = fmt.Sprintf("by thresholding the change between values (%s)%s", threshold, onAndOff)
	case StepForward:
		method = fmt.Sprintf("by the step-forward method (%s)%s", threshold, onAndOff)
	case MovingWindow:
		method = fmt.Sprintf("by the moving-window method (%s, %s)%s", number("window", float64(s.Window), ""), threshold, onAndOff)
	case BSA:
		method = fmt.Sprintf("by Ben's spiker algorithm with a Hamming-windowed sinc filter (%s, %s, %s, %s)",
			number("length", float64(s.Taps), ""), number("cut-off", s.Cutoff, " cycles per sample"), threshold, span)
	case Population:
		method = fmt.Sprintf("by %d Gaussian receptive fields (β %.4g, %s, %d steps for each value)", s.Fields, s.Beta, span, s.Steps)
	case Level:
		method = fmt.Sprintf("at a rate proportional to its value (%s, %d steps for each value)%s", span, s.Steps, onAndOff)
	}
	if s.Fit {
		method += "; fitting used each recording alone"
	}
	return "Each signal was encoded as spikes " + method + "."
}
