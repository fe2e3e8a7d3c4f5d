package readout

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// output is a stored neuron: the mean of the training cases that were merged into it.
type output struct {
	class, merged int
	weights       []float32
	peak          float64
}

// evolve stores a neuron for each training case, or merges the case into the nearest neuron of its
// class if that is closer than the similarity.
func (r *Responses) evolve(training, classes []int) []output {
	var outputs []output
	similarity := *r.settings.Similarity
	for _, which := range training {
		weights := r.vectors.Row(which)
		var nearest *output
		limit := similarity * similarity
		for i := range outputs {
			if outputs[i].class == classes[which] {
				if distance := squaredDistance(outputs[i].weights, weights, limit); distance < limit {
					nearest, limit = &outputs[i], distance
				}
			}
		}
		if nearest == nil {
			outputs = append(outputs, output{classes[which], 1, slices.Clone(weights), r.peaks[which]})
			continue
		}
		nearest.merged++
		nearest.peak += (r.peaks[which] - nearest.peak) / float64(nearest.merged)
		for i, weight := range weights {
			nearest.weights[i] += (weight - nearest.weights[i]) / float32(nearest.merged)
		}
	}
	return outputs
}

// squaredDistance gives up once it reaches the limit.
func squaredDistance(a, b []float32, limit float64) (sum float64) {
	for i := 0; i < len(a) && sum < limit; i++ {
		difference := float64(a[i] - b[i])
		sum += float64(difference * difference)
	}
	return sum
}

// layer holds stored neurons side by side, so that one input reaches them all in a vector loop.
type layer struct {
	// synapses has a row for each input and a column for each stored neuron.
	synapses kernel.Matrix[float32]
	classes  []int
}

func newLayer(outputs []output) layer {
	l := layer{synapses: kernel.NewMatrix[float32](len(outputs[0].weights), len(outputs))}
	for column, stored := range outputs {
		l.classes = append(l.classes, stored.class)
		for input, weight := range stored.weights {
			l.synapses.Values[input*l.synapses.Stride+column] = weight
		}
	}
	return l
}
