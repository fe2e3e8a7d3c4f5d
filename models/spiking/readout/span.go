package readout

import (
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/span"
)

// timing recalls by the SPAN neuron that comes nearest to its target.
type timing struct{ neurons *span.Classifier }

func (r *Responses) fitSpan(training, classes []int, classCount int, stream random.Stream) timing {
	var samples []*engine.Activity
	var labels []int
	for _, which := range training {
		for _, sample := range r.samples[which] {
			samples, labels = append(samples, sample.spikes), append(labels, classes[which])
		}
	}
	return timing{span.Fit(r.settings.Span, samples, labels, classCount, stream)}
}

// Probabilities are in proportion to 1/(1 + distance), with the mean distance of the case's samples.
func (t timing) Probabilities(r *Responses, which int, into []float64) {
	clear(into)
	distances, count := make([]float64, len(into)), 0.0
	for _, sample := range r.samples[which] {
		if sample.spikes.Steps() == 0 {
			continue
		}
		t.neurons.Distances(sample.spikes, distances)
		for class, distance := range distances {
			into[class] += distance
		}
		count++
	}
	for class, total := range into {
		into[class] = 1 / (1 + total/max(count, 1))
	}
	kernel.Normalise(into)
}
