package single

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/span"
)

// GenerateSettings are the keys of a task in which a SPAN neuron learns to fire at chosen times.
type GenerateSettings struct {
	Inputs       int       `json:"inputs,omitempty" min:"1" max:"1000000" help:"How many inputs there are. Each fires once, at a random time. The default is 200."`
	Milliseconds int       `json:"milliseconds,omitempty" min:"20" max:"100000" help:"The length of the pattern. The default is 200."`
	Targets      []float64 `json:"targets,omitempty" min:"1" help:"When the neuron should fire, in ms, rising. By default five even times: 33, 66, 99, 132 and 165 in 200 ms."`
	Tolerance    float64   `json:"tolerance,omitempty" min:"0.1" max:"1000" help:"How far a spike may be from its target, in ms. The default is 1."`
	Epochs       int       `json:"epochs,omitempty" min:"1" max:"1000000" help:"The most presentations of the pattern. The default is 200."`
	Rate         float64   `json:"rate,omitempty" above:"0" max:"100" help:"The learning rate, before it is scaled to the amount of input. The default is 0.1."`
}

// Resolve fills in the defaults and checks the targets.
func (s *GenerateSettings) Resolve() error {
	s.Inputs, s.Milliseconds, s.Epochs = cmp.Or(s.Inputs, 200), cmp.Or(s.Milliseconds, 200), cmp.Or(s.Epochs, 200)
	s.Tolerance, s.Rate = cmp.Or(s.Tolerance, 1), cmp.Or(s.Rate, 0.1)
	if len(s.Targets) == 0 {
		for k := 1; k <= 5; k++ {
			s.Targets = append(s.Targets, float64(33*k*s.Milliseconds)/200)
		}
	}
	for i, target := range s.Targets {
		key := settings.Item("targets", i)
		if target >= float64(s.Milliseconds) || ticksOf(target) == s.Milliseconds*ticksPerMillisecond {
			return settings.Problemf(key, "%g ms is not within the pattern's %d ms; raise milliseconds", target, s.Milliseconds)
		}
		if i > 0 && target <= s.Targets[i-1]+span.Refractory {
			return settings.Problemf(key, "must be more than %d ms after the target before it, because the neuron rests that long after a spike", span.Refractory)
		}
	}
	return nil
}

// Build returns the model of resolved settings.
func (s *GenerateSettings) Build() (family.Model, error) {
	return &model{task: new(*s), inputs: s.Inputs}, nil
}

func ticksOf(milliseconds float64) int { return int(math.Round(milliseconds * ticksPerMillisecond)) }

// The order of a generator's metrics.
const (
	matchedMetric = iota
	timingMetric
	epochsMetric
)

func (s *GenerateSettings) profile() family.Profile {
	targets := make([]string, len(s.Targets))
	for i, target := range s.Targets {
		targets[i] = settings.Number(target)
	}
	size := float64(s.Milliseconds*ticksPerMillisecond + s.Inputs)
	return family.Profile{
		Methods: fmt.Sprintf("A SPAN neuron (Mohemmed et al. 2012) received %d inputs that each fired once in %d ms, at times drawn afresh for each replicate. "+
			"It learnt to fire at %s ms, at rate %g before scaling to the amount of input, until every target had a spike within %g ms and there was no other spike, or for at most %d epochs.",
			s.Inputs, s.Milliseconds, strings.Join(targets, ", "), s.Rate, s.Tolerance, s.Epochs),
		Metrics: []results.Metric{
			matchedMetric: {
				Name: "matched", Label: "Targets matched", Rate: true, Headline: true, Chance: new(0.0),
				Meaning: "The targets hit within the tolerance, as a share of the targets and the extra spikes together.",
			},
			timingMetric: {
				Name: "timing_error", Label: "Timing error (ms)", NonNegative: true,
				Meaning: "The mean time from a target to the nearest spike. A silent neuron scores the length of the pattern.",
			},
			epochsMetric: {
				Name: "epochs", Label: "Epochs to criterion", Time: true, Only: []string{results.None, repair.Retrain, repair.Rehearse},
				Meaning: "The presentations needed to hit every target with no extra spike.",
			},
		},
		Seconds: 1e-8 * size, TrainingSeconds: 1e-8 * size * float64(s.Epochs), Bytes: int64(48 * size),
	}
}

func (s *GenerateSettings) describeRetraining(epochs int) (string, error) {
	return fmt.Sprintf("The neuron learnt its targets again, until it met the criterion or for at most %d epochs.", cmp.Or(epochs, s.Epochs)), nil
}
