package hopfield

import (
	"fmt"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/results"
)

// Export returns the weights that retrieval used, with weight[i][j] running from j to i, and the
// stored patterns.
func (r *replicate) Export(network int) []dataset.Array {
	n := r.evaluated[network]
	weights := dataset.Array{Name: "weight", Shape: []int{n.neurons, n.neurons}}
	if n.isNarrow {
		weights.Values = n.narrow.trueWeights()
	} else {
		weights.Values = n.wide.trueWeights()
	}
	patterns := kernel.Matrix[float32]{Values: make([]float32, n.load*n.neurons), Rows: n.load, Columns: n.neurons, Stride: n.neurons}
	spread(patterns, n.learnt.patterns, n.load, n.neurons, -1, 1)
	for i := range n.neurons {
		weights.Values[i*n.neurons+i] = float32(n.selfWeight()*n.alive.bit(i)) / float32(n.neurons)
	}
	return []dataset.Array{weights, {Name: "patterns", Shape: []int{n.load, n.neurons}, Values: patterns.Values}}
}

func (c *circuit[T]) trueWeights() []float32 {
	weights := make([]float32, c.neurons*c.neurons)
	for source := range c.neurons {
		for target, step := range c.steps.Row(source)[:c.neurons] {
			weights[target*c.neurons+source] = float32(float64(int(step)<<c.halvings/2) * c.quanta[target])
		}
	}
	return weights
}

// atlas lays neurons out as the pictures do, and synapses as the lower triangle of the matrix.
func (m *model) atlas() family.Atlas {
	return family.Atlas{
		Neuron: func(i int) results.Site {
			return results.Site{Name: fmt.Sprintf("neuron %d", i), Sheet: "neurons", Row: i / m.pictureWidth, Column: i % m.pictureWidth}
		},
		Synapse: func(synapse int) results.Site {
			i, j := pairAt(uint32(synapse))
			return results.Site{Name: fmt.Sprintf("neurons %d and %d", j, i), Sheet: "synapses", Row: i, Column: j}
		},
		Ends: func(synapse int) (from, to int) { return pairAt(uint32(synapse)) },
	}
}
