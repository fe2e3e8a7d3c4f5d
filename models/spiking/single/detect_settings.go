package single

import (
	"cmp"
	"fmt"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

// DetectSettings are the keys of a task in which a neuron finds, unsupervised, a pattern that
// repeats in continuous input.
type DetectSettings struct {
	Inputs      int      `json:"inputs,omitempty" min:"100" max:"100000" help:"How many inputs there are. The threshold is a quarter of this. The default is 2000."`
	Involved    float64  `json:"involved,omitempty" min:"0.01" max:"1" help:"The share of the inputs that take part in the pattern. The default is 0.5."`
	Frequency   float64  `json:"frequency,omitempty" min:"0.01" max:"0.5" help:"The share of the time that the pattern is present. The default is 0.25."`
	Jitter      *float64 `json:"jitter,omitempty" min:"0" max:"10" help:"The standard deviation of each of the pattern's spike times, in ms. The default is 1."`
	Seconds     int      `json:"seconds,omitempty" min:"1" max:"100000" help:"How long the neuron learns. The default is 150."`
	TestSeconds int      `json:"test_seconds,omitempty" min:"1" max:"10000" stage:"evaluate" help:"The length of the fresh input that scores it. The default is 50."`
}

const (
	mostSeconds = 100_000
	// mostTestInput bounds inputs × test_seconds. The test is held in memory, at 256 bytes for each.
	mostTestInput     = 4_000_000
	leastPresentation = 10
)

// Resolve fills in the defaults and checks that the test is neither too short nor too large.
func (s *DetectSettings) Resolve() error {
	s.Inputs, s.Seconds, s.TestSeconds = cmp.Or(s.Inputs, 2000), cmp.Or(s.Seconds, 150), cmp.Or(s.TestSeconds, 50)
	s.Involved, s.Frequency, s.Jitter = cmp.Or(s.Involved, 0.5), cmp.Or(s.Frequency, 0.25), cmp.Or(s.Jitter, new(1.0))
	if expected := s.Frequency * float64(s.TestSeconds*blocksPerSecond); expected < leastPresentation {
		return settings.Problemf("test_seconds", "%d s would hold the pattern about %.2g times, and a score needs at least %d; raise it, or frequency", s.TestSeconds, expected, leastPresentation)
	}
	if s.Inputs*s.TestSeconds > mostTestInput {
		return settings.Problemf("test_seconds", "%d s of %d inputs would take more than 1 GB; give at most %d", s.TestSeconds, s.Inputs, mostTestInput/s.Inputs)
	}
	return nil
}

// Build returns the model of resolved settings.
func (s *DetectSettings) Build() (family.Model, error) {
	return &model{task: new(*s), inputs: s.Inputs}, nil
}

// involvedInputs counts the inputs that take part in the pattern, which are the first.
func (s *DetectSettings) involvedInputs() int { return settings.Count(s.Involved, s.Inputs) }

// The order of a detector's metrics.
const (
	successMetric = iota
	hitMetric
	falseAlarmMetric
	latencyMetric
)

func (s *DetectSettings) profile() family.Profile {
	test := float64(s.Inputs * s.TestSeconds)
	return family.Profile{
		Methods: fmt.Sprintf("One neuron received %d Poisson inputs whose rates wandered, averaging 64 Hz (Masquelier et al. 2008). "+
			"For a share %g of the time, %d of them repeated a %d ms pattern, drawn afresh for each replicate, with a jitter of %g ms. "+
			"The neuron learnt by STDP, with no teacher, for %d s. It was scored with learning frozen, on %d s of fresh input that held the same pattern.",
			s.Inputs, s.Frequency, s.involvedInputs(), blockMilliseconds, *s.Jitter, s.Seconds, s.TestSeconds),
		Metrics: []results.Metric{
			successMetric: {
				Name: "success", Label: "Success", Rate: true, Binary: true, Headline: true, Chance: new(0.0),
				Meaning: "Whether the hit rate was above 98%, with no false alarm and a latency under 10 ms.",
			},
			hitMetric: {
				Name: "hit_rate", Label: "Hit rate", Rate: true,
				Meaning: "The share of the pattern's presentations during which the neuron fired. Firing all the time also scores 100%, so read it with the false alarms.",
			},
			falseAlarmMetric: {
				Name: "false_alarms", Label: "False alarms per second", NonNegative: true,
				Meaning: "The spikes outside the pattern, per second of the test.",
			},
			latencyMetric: {
				Name: "latency", Label: "Latency (ms)", NonNegative: true,
				Meaning: "The mean time from the start of the pattern to the first spike, over the hits. With no hit it is 50 ms, the length of the pattern.",
			},
		},
		Seconds: 3e-7 * test, TrainingSeconds: 4e-6 * float64(s.Inputs*s.Seconds),
		Bytes: int64(300*test) + 50_000*int64(s.TestSeconds) + 500*int64(s.Inputs),
	}
}

func (s *DetectSettings) describeRetraining(epochs int) (string, error) {
	if epochs > mostSeconds {
		return "", settings.Problemf("epochs", "an epoch is a second of input here, and %d is more than the limit of %d", epochs, mostSeconds)
	}
	return fmt.Sprintf("STDP went on for %d s of fresh input that held the same pattern.", cmp.Or(epochs, s.Seconds)), nil
}
