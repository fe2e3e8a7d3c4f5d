package engine

import (
	"cmp"
	"fmt"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/settings"
)

// The kinds of neuron.
const (
	LIF           = "lif"
	Probabilistic = "probabilistic"
	Receptors     = "receptors"
)

// NeuronSettings are the neuron keys of a study.
type NeuronSettings struct {
	Kind       string   `json:"kind,omitempty" shorthand:"yes" oneof:"lif probabilistic receptors" help:"The neuron model. By default lif, which is leaky integrate-and-fire."`
	Threshold  float64  `json:"threshold,omitempty" min:"1e-15" max:"1e15" help:"The potential at which a neuron fires, in the unit of the weights. By default 0.5."`
	TauMS      float64  `json:"tau_ms,omitempty" for:"lif probabilistic" above:"0" help:"The membrane's time constant in milliseconds. By default 20."`
	Decay      *float64 `json:"decay,omitempty" for:"lif probabilistic" min:"0" max:"1" help:"The share of the potential that is left after a step, in place of tau_ms."`
	Refractory *int     `json:"refractory,omitempty" min:"0" max:"1000000" help:"The steps after a spike for which the potential is held at 0. By default 3."`
	Current    float64  `json:"current,omitempty" for:"lif probabilistic" help:"A constant input, given as the potential at which it would hold the neuron (RI). By default 0."`
	StepMS     float64  `json:"step_ms,omitempty" min:"0.001" max:"10000" help:"The length of a step in milliseconds. By default 1."`
	PC         *float64 `json:"p_c,omitempty" for:"probabilistic" min:"0" max:"1" help:"The probability that a spike reaches a synapse. By default 1."`
	PS         *float64 `json:"p_s,omitempty" for:"probabilistic" min:"0" max:"1" help:"The probability that a synapse passes on a spike that reached it. By default 1."`
	PI         *float64 `json:"p_i,omitempty" for:"probabilistic" min:"0" max:"1" help:"The probability that a neuron at threshold fires. By default 1."`
	Multiplier bool     `json:"multiplier,omitempty" for:"probabilistic" help:"Let p_i multiply the summed input instead."`
	AMPAR      *float64 `json:"ampar,omitempty" for:"receptors" min:"0" max:"1000" help:"Scales the peak of fast excitation. By default 1."`
	NMDAR      *float64 `json:"nmdar,omitempty" for:"receptors" min:"0" max:"1000" help:"Scales the peak of slow excitation. By default 1."`
	GABRA      *float64 `json:"gabra,omitempty" for:"receptors" min:"0" max:"1000" help:"Scales the peak of fast inhibition. By default 1."`
	GABRB      *float64 `json:"gabrb,omitempty" for:"receptors" min:"0" max:"1000" help:"Scales the peak of slow inhibition. By default 1."`
}

// Resolve checks the settings and fills in their defaults.
func (s *NeuronSettings) Resolve() error {
	const mostCurrent, longestTau = 1000, 1e6
	s.Kind = cmp.Or(s.Kind, LIF)
	if s.Kind != LIF && s.Kind != Probabilistic && s.Kind != Receptors {
		return settings.Problemf("kind", "there is no neuron %q", s.Kind)
	}
	leaks, draws := s.Kind != Receptors, s.Kind == Probabilistic
	for _, key := range []struct {
		name           string
		given, allowed bool
	}{
		{"tau_ms", s.TauMS != 0, leaks}, {"decay", s.Decay != nil, leaks}, {"current", s.Current != 0, leaks},
		{"p_c", s.PC != nil, draws}, {"p_s", s.PS != nil, draws}, {"p_i", s.PI != nil, draws}, {"multiplier", s.Multiplier, draws},
		{"ampar", s.AMPAR != nil, !leaks}, {"nmdar", s.NMDAR != nil, !leaks}, {"gabra", s.GABRA != nil, !leaks}, {"gabrb", s.GABRB != nil, !leaks},
	} {
		if key.given && !key.allowed {
			return settings.Problemf(key.name, "the %s neuron has no %s; remove it or choose another kind", s.Kind, key.name)
		}
	}
	s.Threshold, s.StepMS, s.Refractory = cmp.Or(s.Threshold, 0.5), cmp.Or(s.StepMS, 1), cmp.Or(s.Refractory, new(3))
	if leaks && s.Decay == nil {
		s.TauMS = cmp.Or(s.TauMS, 20)
	}
	switch {
	case s.Decay != nil && s.TauMS != 0:
		return settings.Problemf("decay", "give tau_ms or decay, not both")
	case s.TauMS > longestTau*s.StepMS || s.Decay != nil && *s.Decay < 1 && *s.Decay > 1-1/longestTau:
		return settings.Problemf("", "the membrane's time constant is over a million steps; for no leak, give decay: 1")
	case s.Current != 0 && s.decay() == 1:
		return settings.Problemf("current", "a current needs a leak; give a decay below 1")
	case !(max(s.Current, -s.Current) <= mostCurrent*s.Threshold):
		return settings.Problemf("current", "the current may be at most %d times the threshold", mostCurrent)
	}
	return nil
}

// decay returns the share of the potential that a step leaves.
func (s *NeuronSettings) decay() float64 {
	switch {
	case s.Kind == Receptors:
		return 0
	case s.Decay != nil:
		return *s.Decay
	}
	return kernel.Exp(-min(s.StepMS/s.TauMS, 700))
}

func orOne(value *float64) float64 {
	if value == nil {
		return 1
	}
	return *value
}

// Describe returns sentences for a methods paragraph. The settings must be resolved.
func (s *NeuronSettings) Describe() string {
	shared := fmt.Sprintf("threshold %g, reset to 0, refractory for %d steps of %g ms", s.Threshold, *s.Refractory, s.StepMS)
	if s.Kind == Receptors {
		peaks := s.peaks()
		return fmt.Sprintf("Neurons summed double-exponential AMPAR, NMDAR, GABRA and GABRB potentials that peaked at %.4g, %.4g, %.4g and %.4g times the weight (%s).",
			peaks[0], peaks[1], peaks[2], peaks[3], shared)
	}
	leak := fmt.Sprintf("time constant %g ms", s.TauMS)
	if s.Decay != nil {
		leak = fmt.Sprintf("decay factor %g a step", *s.Decay)
	}
	if s.Current != 0 {
		leak += fmt.Sprintf(", constant input %g", s.Current)
	}
	text := fmt.Sprintf("Neurons were leaky integrate-and-fire units (%s, %s).", leak, shared)
	if s.Kind == Probabilistic {
		last := "a neuron at threshold fired with probability"
		if s.Multiplier {
			last = "the summed input was multiplied by"
		}
		text += fmt.Sprintf(" A spike reached a synapse with probability %g and then contributed with probability %g, and %s %g.", orOne(s.PC), orOne(s.PS), last, orOne(s.PI))
	}
	return text
}
