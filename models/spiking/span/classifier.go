package span

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// Settings are the keys of a multi-SPAN classifier.
type Settings struct {
	Mode    string    `json:"mode,omitempty" oneof:"batch incremental" help:"Change the weights once an epoch, or after each sample. The default is batch."`
	Epochs  int       `json:"epochs,omitempty" min:"1" max:"100000" help:"Passes through the training samples. The default is 200."`
	Rate    float64   `json:"rate,omitempty" above:"0" max:"100" help:"The learning rate, before it is scaled to the amount of input. The default is 0.2."`
	Targets []float64 `json:"targets,omitempty" above:"0" below:"1" help:"When a class's neuron should fire, as rising shares of the sample's length. The default is 0.825."`
}

// Resolve fills in the defaults and checks the targets.
func (s *Settings) Resolve() error {
	s.Mode, s.Epochs, s.Rate = cmp.Or(s.Mode, "batch"), cmp.Or(s.Epochs, 200), cmp.Or(s.Rate, 0.2)
	if len(s.Targets) == 0 {
		s.Targets = []float64{0.825}
	}
	for i := 1; i < len(s.Targets); i++ {
		if s.Targets[i] <= s.Targets[i-1] {
			return settings.Problemf(settings.Item("targets", i), "must be later than the target before it")
		}
	}
	return nil
}

// Describe returns the sentences for a report's methods.
func (s *Settings) Describe() string {
	targets := make([]string, len(s.Targets))
	for i, share := range s.Targets {
		targets[i] = settings.Number(share)
	}
	return fmt.Sprintf("One SPAN neuron per class learnt, from that class alone, to fire at %s of the sample's length "+
		"(%d epochs, %s updates, rate %s before scaling to the amount of input). "+
		"A sample was given the class whose neuron came closest to that target.",
		strings.Join(targets, ", "), s.Epochs, s.Mode, settings.Number(s.Rate))
}

// Classifier is one neuron for each class. It is safe for concurrent use.
type Classifier struct {
	targets []float64
	// weights is nil for a class that had no training sample.
	weights [][]float64
}

// Fit trains each class's neuron on that class's samples, whose steps last 1 ms. The settings
// must be resolved.
func Fit(s *Settings, samples []*engine.Activity, classes []int, classCount int, stream random.Stream) *Classifier {
	c := &Classifier{targets: s.Targets, weights: make([][]float64, classCount)}
	members := make([][]Pattern, classCount)
	for i, sample := range samples {
		if sample.Steps() > 0 {
			members[classes[i]] = append(members[classes[i]], Pattern{sample, TicksPerMillisecond})
		}
	}
	for class, patterns := range members {
		if len(patterns) > 0 {
			c.weights[class] = c.train(s, patterns, &stream)
		}
	}
	return c
}

func (c *Classifier) train(s *Settings, patterns []Pattern, stream *random.Stream) []float64 {
	weightScale, rateScale := Scales(patterns)
	neuron := newPupil(patterns)
	for i := range neuron.Weights {
		neuron.Weights[i] = StartingWeight * weightScale * stream.Float64()
	}
	trains := make([][]int, len(patterns))
	for i, pattern := range patterns {
		trains[i] = c.desired(pattern)
	}
	if s.Mode == "incremental" {
		for range s.Epochs {
			for i := range patterns {
				neuron.note(i, trains[i], neuron.respond(i))
				neuron.Learn(s.Rate * rateScale)
			}
		}
		return slices.Clone(neuron.Weights)
	}
	// Most answers are those of the epoch before. So the noted changes are kept, and only corrected
	// where an answer has moved, which is to note it as if the earlier one had been desired.
	for range s.Epochs {
		for i := range patterns {
			if actual := neuron.respond(i); !slices.Equal(actual, trains[i]) {
				neuron.note(i, trains[i], actual)
				trains[i] = append(trains[i][:0], actual...)
			}
		}
		neuron.apply(s.Rate * rateScale / float64(len(patterns)))
	}
	return slices.Clone(neuron.Weights)
}

func (c *Classifier) desired(pattern Pattern) (ticks []int) {
	for _, share := range c.targets {
		ticks = append(ticks, min(int(math.Round(share*float64(pattern.Ticks()))), pattern.Ticks()-1))
	}
	return ticks
}

// Distances writes how far each class's neuron is from its target; the least names the class.
// A class that had no training sample is infinitely far. Neurons that stay silent tie.
func (c *Classifier) Distances(sample *engine.Activity, into []float64) {
	pattern := Pattern{sample, TicksPerMillisecond}
	desired := c.desired(pattern)
	var neuron Neuron
	for class, weights := range c.weights {
		into[class] = math.Inf(1)
		if weights != nil && sample.Steps() > 0 {
			neuron.Weights = weights
			into[class] = neuron.Distance(pattern.Ticks(), desired, neuron.Respond(pattern, nil))
		}
	}
}

// Weights returns each class's neuron's, sharing their memory.
func (c *Classifier) Weights() [][]float64 { return c.weights }

// Restore returns the classifier that had these settings and weights.
func Restore(s *Settings, weights [][]float64) *Classifier { return &Classifier{s.Targets, weights} }
