package feedforward

import (
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// The arrays that standardise inputs.
const meanArray, deviationArray = "input.mean", "input.std"

// Export names layers as a PyTorch Sequential with an activation after each does. The weights
// include the sensitivity, and a two-tier network has zeros between its units.
func (b *batch) Export(network int) []dataset.Array {
	member := &b.members[network]
	var arrays []dataset.Array
	for depth := range b.layers {
		l := &b.layers[depth]
		weights := make([]float32, l.out*l.in)
		for source := range l.in {
			for i, weight := range l.outgoing(member.latest.parameters, source) {
				weights[(l.firstTarget(source)+i)*l.in+source] = weight
			}
		}
		arrays = append(arrays,
			dataset.Array{Name: fmt.Sprintf("%d.weight", 2*depth), Shape: []int{l.out, l.in}, Values: weights},
			dataset.Array{Name: fmt.Sprintf("%d.bias", 2*depth), Shape: []int{l.out}, Values: slices.Clone(l.biases(member.latest.parameters))})
	}
	if s := member.standardiser(); s != nil {
		arrays = append(arrays,
			dataset.Array{Name: meanArray, Shape: []int{len(s.Mean)}, Values: s.Mean},
			dataset.Array{Name: deviationArray, Shape: []int{len(s.Deviation)}, Values: s.Deviation})
	}
	return arrays
}
