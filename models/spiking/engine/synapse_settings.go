package engine

import (
	"cmp"
	"fmt"

	"github.com/lesionlab/lesionlab/models/settings"
)

// ShortTermSettings are the keys of Tsodyks–Markram facilitation and depression.
type ShortTermSettings struct {
	Release        float64  `json:"release,omitempty" min:"0.001" max:"1" help:"The share of its resources that a rested source uses for a spike (U). By default 0.2."`
	DepressionMS   *float64 `json:"depression_ms,omitempty" min:"0" help:"The time constant with which resources recover, or 0 for no depression. By default 100."`
	FacilitationMS *float64 `json:"facilitation_ms,omitempty" min:"0" help:"The time constant with which facilitation fades, or 0 for none. By default 50."`
}

// Resolve fills in the defaults.
func (s *ShortTermSettings) Resolve() error {
	s.Release, s.DepressionMS, s.FacilitationMS = cmp.Or(s.Release, 0.2), cmp.Or(s.DepressionMS, new(100.0)), cmp.Or(s.FacilitationMS, new(50.0))
	if *s.DepressionMS == 0 && *s.FacilitationMS == 0 {
		return settings.Problemf("depression_ms", "with both time constants 0 nothing changes; remove short_term instead")
	}
	return nil
}

// Describe returns a sentence for a methods paragraph. The settings must be resolved.
func (s *ShortTermSettings) Describe() string {
	return fmt.Sprintf("Synapses had Tsodyks–Markram short-term plasticity (U %g, recovery %g ms, facilitation %g ms), scaled so that a rested synapse delivered its weight.",
		s.Release, *s.DepressionMS, *s.FacilitationMS)
}

// The kinds of plasticity.
const (
	Unsupervised = "stdp"
	Rewarded     = "reward"
)

// STDPSettings are the keys of spike-timing-dependent plasticity. Config.Resolve fills in the
// defaults that depend on the neuron's threshold.
type STDPSettings struct {
	Kind          string   `json:"kind,omitempty" shorthand:"yes" oneof:"stdp reward" help:"With reward, changes wait for a reward that scales them. By default stdp."`
	TauMS         float64  `json:"tau_ms,omitempty" above:"0" help:"The time constant of the learning window in milliseconds. By default 10."`
	Potentiation  *float64 `json:"potentiation,omitempty" min:"0" help:"The most that a weight gains when its source fires before its target. By default 0.0002 times the threshold."`
	Depression    *float64 `json:"depression,omitempty" min:"0" help:"The most that a weight loses when its target fires first. By default 1.5 times the potentiation."`
	MaxWeight     float64  `json:"max_weight,omitempty" above:"0" help:"The greatest plastic weight. By default twice the threshold."`
	Normalise     *bool    `json:"normalise,omitempty" help:"After each sample, rescale each neuron's incoming plastic weights to their starting sum. By default true."`
	EligibilityMS float64  `json:"eligibility_ms,omitempty" for:"reward" above:"0" help:"The time constant with which a change fades while it waits for the reward. By default 1000."`
}

// Resolve checks the settings and fills in the defaults that do not depend on the neuron.
func (s *STDPSettings) Resolve() error {
	s.Kind, s.TauMS, s.Normalise = cmp.Or(s.Kind, Unsupervised), cmp.Or(s.TauMS, 10), cmp.Or(s.Normalise, new(true))
	switch {
	case s.Kind == Rewarded:
		s.EligibilityMS = cmp.Or(s.EligibilityMS, 1000)
	case s.Kind != Unsupervised:
		return settings.Problemf("kind", "there is no plasticity %q", s.Kind)
	case s.EligibilityMS != 0:
		return settings.Problemf("eligibility_ms", "only kind: reward has eligibility_ms; remove it or choose that kind")
	}
	return nil
}

// sizes returns the potentiation, depression and greatest weight beside a threshold. With less
// depression, weight drifts to the busiest sources, and even a normalised cube saturates.
func (s *STDPSettings) sizes(threshold float64) (up, down, most float64) {
	up = *cmp.Or(s.Potentiation, new(0.0002*threshold))
	return up, *cmp.Or(s.Depression, new(1.5*up)), cmp.Or(s.MaxWeight, 2*threshold)
}

func (s *STDPSettings) resolveFor(neuron *NeuronSettings) error {
	const longestTau, mostWeight, leastChange = 1000, 30, 1e-6
	if err := s.Resolve(); err != nil {
		return err
	}
	up, down, most := s.sizes(neuron.Threshold)
	s.Potentiation, s.Depression, s.MaxWeight = &up, &down, most
	for i, change := range []float64{up, down} {
		if change != 0 && !(change >= leastChange*neuron.Threshold && change <= neuron.Threshold) {
			return settings.Problemf([]string{"potentiation", "depression"}[i], "%g is out of range; give 0, or from a millionth of the threshold (%g) up to the threshold", change, neuron.Threshold)
		}
	}
	switch {
	case s.TauMS > longestTau*neuron.StepMS:
		return settings.Problemf("tau_ms", "the learning window may be at most %d steps, which is %g ms", longestTau, longestTau*neuron.StepMS)
	case most > mostWeight*neuron.Threshold:
		return settings.Problemf("max_weight", "a plastic weight may be at most %d times the threshold, which is %g", mostWeight, mostWeight*neuron.Threshold)
	}
	return nil
}

// Describe returns sentences for a methods paragraph. The settings must be resolved.
func (s *STDPSettings) Describe() string {
	sizes := "rates in proportion to the threshold"
	if s.Potentiation != nil && s.Depression != nil && s.MaxWeight != 0 {
		sizes = fmt.Sprintf("potentiation %.6g, depression %.6g, weights from 0 to %g", *s.Potentiation, *s.Depression, s.MaxWeight)
	}
	text := fmt.Sprintf("Recurrent excitatory synapses learnt by all-pairs STDP (time constant %g ms, %s).", s.TauMS, sizes)
	if s.Kind == Rewarded {
		text += fmt.Sprintf(" Changes gathered in an eligibility trace (time constant %g ms) and were applied in proportion to the reward after each sample.", s.EligibilityMS)
	}
	if *s.Normalise {
		text += " After each sample, each neuron's incoming plastic weights were rescaled to their starting sum."
	}
	return text
}

// Config is all that an Engine needs beside its wiring. A nil part is off.
type Config struct {
	Neuron    NeuronSettings
	ShortTerm *ShortTermSettings
	STDP      *STDPSettings
}

// Resolve resolves each part and checks them against each other. Its problems lie under the keys
// neuron, short_term and stdp.
func (c *Config) Resolve() error {
	err := settings.Under("neuron", c.Neuron.Resolve())
	if err == nil && c.ShortTerm != nil {
		err = settings.Under("short_term", c.ShortTerm.Resolve())
	}
	if err == nil && c.STDP != nil {
		err = settings.Under("stdp", c.STDP.resolveFor(&c.Neuron))
	}
	return err
}
