// Package readout classifies cases by the spikes that they cause: by ridge regression on counts,
// by the rank-order rules eSNN and deSNN, or by SPAN.
package readout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/span"
)

// The kinds of readout.
const (
	Ridge  = "ridge"
	ESNN   = "esnn"
	DeSNN  = "desnn"
	DeSNNm = "desnn-m"
	SPAN   = "span"
)

// Settings are the readout keys of a study.
type Settings struct {
	Kind       string         `json:"kind,omitempty" shorthand:"yes" oneof:"ridge esnn desnn desnn-m span" help:"How spikes become a class. By default ridge."`
	Penalty    float64        `json:"penalty,omitempty" for:"ridge" min:"0.000001" max:"1000000" help:"The ridge penalty for each feature that varies. By default 1."`
	BinSteps   int            `json:"bin_steps,omitempty" for:"ridge" min:"1" help:"The steps over which spikes are counted. By default 8 for evoked responses, and otherwise the whole sample."`
	Mod        float64        `json:"mod,omitempty" for:"esnn desnn desnn-m" above:"0" max:"1" help:"The weight of each first spike over that of the one before. By default 0.9 for esnn and 0.8 for the others, raised until the last rank weighs 0.05."`
	Fraction   float64        `json:"fraction,omitempty" for:"esnn desnn-m" min:"0.001" max:"1" help:"A stored neuron's threshold, as a share of the potential that its own sample gives it. By default 0.7."`
	Similarity *float64       `json:"similarity,omitempty" for:"esnn desnn desnn-m" min:"0" help:"Stored neurons of one class merge if their weights are closer than this. By default 0.6 for esnn, and otherwise 0, which merges none."`
	Drift      *float64       `json:"drift,omitempty" for:"desnn desnn-m" min:"0" max:"2" help:"What a weight gains with each spike after its first. By default 0.005."`
	DriftDown  float64        `json:"drift_down,omitempty" for:"desnn desnn-m" min:"0" max:"2" help:"What a weight loses in each silent step after its first spike. By default 0."`
	Neighbours int            `json:"neighbours,omitempty" for:"desnn" min:"1" help:"The number of nearest stored neurons that vote. By default 3."`
	Span       *span.Settings `json:"span,omitempty" for:"span" help:"How the SPAN neurons are trained."`
}

var keysOf = map[string][]string{
	Ridge:  {"penalty", "bin_steps"},
	ESNN:   {"mod", "fraction", "similarity"},
	DeSNN:  {"mod", "similarity", "drift", "drift_down", "neighbours"},
	DeSNNm: {"mod", "fraction", "similarity", "drift", "drift_down"},
	SPAN:   {"span"},
}

// Resolve checks the settings and fills in their defaults. Mod and BinSteps, whose defaults depend
// on the cube and the samples, stay zero.
func (s *Settings) Resolve() error {
	s.Kind = cmp.Or(s.Kind, Ridge)
	if keysOf[s.Kind] == nil {
		return settings.Problemf("kind", "there is no readout %q", s.Kind)
	}
	for _, key := range []struct {
		name  string
		given bool
	}{
		{"penalty", s.Penalty != 0}, {"bin_steps", s.BinSteps != 0}, {"mod", s.Mod != 0},
		{"fraction", s.Fraction != 0}, {"similarity", s.Similarity != nil}, {"drift", s.Drift != nil},
		{"drift_down", s.DriftDown != 0}, {"neighbours", s.Neighbours != 0}, {"span", s.Span != nil},
	} {
		if key.given && !s.takes(key.name) {
			return settings.Problemf(key.name, "the %s readout has no %s; remove it or choose another kind", s.Kind, key.name)
		}
	}
	switch s.Kind {
	case Ridge:
		s.Penalty = cmp.Or(s.Penalty, 1)
	case ESNN:
		s.Similarity = cmp.Or(s.Similarity, new(0.6))
	case DeSNN, DeSNNm:
		s.Similarity, s.Drift = cmp.Or(s.Similarity, new(0.0)), cmp.Or(s.Drift, new(0.005))
	case SPAN:
		s.Span = cmp.Or(s.Span, &span.Settings{})
		return settings.Under("span", s.Span.Resolve())
	}
	if s.takes("fraction") {
		s.Fraction = cmp.Or(s.Fraction, 0.7)
	}
	if s.takes("neighbours") {
		s.Neighbours = cmp.Or(s.Neighbours, 3)
	}
	return nil
}

func (s *Settings) takes(key string) bool { return slices.Contains(keysOf[s.Kind], key) }

// lastRankWeight keeps late ranks of a large cube from counting for nothing.
const lastRankWeight = 0.05

func (s *Settings) publishedMod() float64 {
	if s.Kind == ESNN {
		return 0.9
	}
	return 0.8
}

func (s *Settings) mod(neurons int) float64 {
	return cmp.Or(s.Mod, max(s.publishedMod(), kernel.Power(lastRankWeight, 1/float64(max(neurons, 1)))))
}

// Describe returns the sentences for a methods paragraph.
func (s *Settings) Describe() string {
	switch s.Kind {
	case Ridge:
		bins := fmt.Sprintf("in each sample (in bins of %d steps for evoked responses)", evokedBinSteps)
		if s.BinSteps > 0 {
			bins = fmt.Sprintf("in bins of %d steps", s.BinSteps)
		}
		return fmt.Sprintf("Each neuron's spikes were counted %s, and log(1 + count) was averaged over a case's samples. "+
			"These features were standardised on the training cases, by a deviation of at least %g, and classified by class-balanced ridge regression "+
			"(penalty %s for each varying feature).", bins, countNoise, settings.Number(s.Penalty))
	case SPAN:
		return s.Span.Describe()
	}
	name, rule := "eSNN", "mod "+settings.Number(s.Mod)
	if s.Mod == 0 {
		rule = fmt.Sprintf("mod the greater of %g and %g^(1/neurons)", s.publishedMod(), lastRankWeight)
	}
	if s.Kind != ESNN {
		name = "deSNN"
		rule += fmt.Sprintf(", drift %s up and %s down", settings.Number(*s.Drift), settings.Number(s.DriftDown))
	}
	if *s.Similarity > 0 {
		rule += ", merging within a distance of " + settings.Number(*s.Similarity)
	}
	recall := fmt.Sprintf("the first stored neuron to reach %s of its own peak potential", settings.Number(s.Fraction))
	if s.Kind == DeSNN {
		recall = fmt.Sprintf("a vote of the %d nearest weight vectors, weighted by inverse distance and class size", s.Neighbours)
	}
	return fmt.Sprintf("The %s readout stored a neuron for each training case, with rank-order weights averaged over its samples (%s). "+
		"The class was given by %s.", name, rule, recall)
}
