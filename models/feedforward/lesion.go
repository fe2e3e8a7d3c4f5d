package feedforward

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
)

// Factors are kept within these bounds, since long decay would otherwise reach denormal numbers,
// which are slow, and long scrambling could overflow.
const leastFactor, greatestFactor = 0x1p-40, 0x1p40

// suffer writes the parameters that a lesion leaves of healthy ones.
func (m *model) suffer(damaged, healthy []float32, lesion *damage.Lesion) {
	copy(damaged, healthy)
	for i, synapse := range lesion.Redrawn {
		depth, _, _ := m.findSynapse(int(synapse))
		damaged[synapse] = m.untrained(&m.layers[depth], lesion.Draws[i])
	}
	if common := lesion.Scale * lesion.Sensitivity; common != 1 || lesion.Boost != 1 || lesion.Factors != nil {
		var biasFactors []float64
		if lesion.Factors != nil {
			biasFactors = lesion.Factors[m.synapses:]
		}
		scale(damaged[:m.synapses], common*lesion.Boost, lesion.Factors)
		scale(damaged[m.synapses:], common, biasFactors)
	}
	m.clearRemoved(damaged, lesion)
}

func scale(values []float32, common float64, factors []float64) {
	for i := range values {
		factor := common
		if factors != nil {
			factor *= factors[i]
		}
		if size := math.Abs(factor); size < leastFactor {
			factor = 0
		} else if size > greatestFactor {
			factor = math.Copysign(greatestFactor, factor)
		}
		values[i] *= float32(factor)
	}
}

// clearRemoved zeroes cut synapses, and silences each lost neuron by zeroing those that leave it.
func (m *model) clearRemoved(parameters []float32, lesion *damage.Lesion) {
	for _, synapse := range lesion.Cut {
		parameters[synapse] = 0
	}
	for _, neuron := range lesion.Lost {
		depth, target := m.findNeuron(int(neuron))
		clear(m.layers[depth+1].outgoing(parameters, target))
	}
}

// plasticAfter returns 1 for each parameter that can still learn, and 0 for the others.
func (m *model) plasticAfter(lesion *damage.Lesion, frozen bool) []float32 {
	plastic := slices.Repeat([]float32{1}, m.parameters)
	m.clearRemoved(plastic, lesion)
	if frozen {
		for _, synapse := range lesion.Redrawn {
			plastic[synapse] = 0
		}
	}
	return plastic
}
