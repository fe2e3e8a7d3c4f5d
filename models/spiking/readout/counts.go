package readout

import (
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/ridge"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// countNoise is a tenth in the logarithm of a count. A nearly silent neuron differs between cases by
// less than that, and mostly by stray spikes, which any rounding of the input moves.
const countNoise = 0.1

// counter turns samples into log(1 + count) for each bin of time and neuron.
type counter struct {
	binSteps   int
	counts     []uint32
	logarithms []float32
}

func newCounter(neurons, binSteps int) *counter {
	c := &counter{binSteps, make([]uint32, neurons), make([]float32, binSteps+1)}
	for count := 1; count <= binSteps; count++ {
		c.logarithms[count] = float32(kernel.Log(float64(1 + count)))
	}
	return c
}

// blend moves mean, which holds one bin after another, a share of the way to the sample.
func (c *counter) blend(mean []float32, a *engine.Activity, share float32) {
	counts, logarithms := c.counts, c.logarithms
	var start, end uint32
	for step := c.binSteps; len(mean) > 0; step, mean = step+c.binSteps, mean[len(counts):] {
		if a.Steps() > 0 {
			start, end = end, a.Ends[min(step, a.Steps())-1]
		}
		for _, neuron := range a.Fired[start:end] {
			counts[neuron]++
		}
		bin := mean[:len(counts)]
		for neuron, count := range counts {
			bin[neuron] += float32((logarithms[count] - bin[neuron]) * share)
		}
		clear(counts)
	}
}

type linear struct{ model *ridge.Model }

func (l linear) Probabilities(r *Responses, which int, into []float64) {
	l.model.Probabilities(r.vectors.Row(which), into)
}
