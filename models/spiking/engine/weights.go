package engine

import (
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

const (
	// thresholdBits sets the unit of potential: the threshold is from 2¹⁵ up to 2¹⁶ of them.
	thresholdBits = 16
	// mostInput is what a neuron may receive in a step. With the current and a potential at
	// kernel.LeastPotential, it still fits an int32.
	mostInput = 1<<30 - 1<<26
	// mostFine bounds a weight with the finer unit.
	mostFine = 1 << 30
)

// canLearn reports whether a source's weights have the finer unit. Its positive ones are plastic.
func (e *Engine) canLearn(source int) bool {
	return e.config.STDP != nil && source < e.wiring.Neurons && !e.wiring.Inhibitory[source]
}

// fineBits returns how many bits a source's weights have below the unit of potential.
func (e *Engine) fineBits(source int) uint {
	if e.canLearn(source) {
		return kernel.FineBits
	}
	return 0
}

// SetWeights replaces every weight and the list of lost neurons, which never fire. A weight of 0 is
// a cut synapse, which never regrows. After an error the engine is as it was.
func (e *Engine) SetWeights(weights []float32, lost []uint32) error {
	w := e.wiring
	if len(weights) != len(w.Targets) {
		return fmt.Errorf("there are %d weights for %d synapses", len(weights), len(w.Targets))
	}
	for _, neuron := range lost {
		if int(neuron) >= w.Neurons {
			return fmt.Errorf("neuron %d cannot be lost, as there are only %d", neuron, w.Neurons)
		}
	}
	if err := e.checkRange(weights); err != nil {
		return err
	}
	const toFine = 1 << kernel.FineBits
	for source := range w.Neurons + w.Inputs {
		from, to := w.Starts[source], w.Starts[source+1]
		// Rounding down here lets a plastic weight round to the unit just as a fixed one does.
		scale, nudge, row := e.scale, 0.5, e.weights[from:to]
		if e.canLearn(source) {
			scale, nudge = scale*toFine, 0
		}
		for i, weight := range weights[from:to] {
			row[i] = int32(math.Floor(float64(float64(weight)*scale) + nudge))
		}
	}
	for word := range e.living {
		e.living[word] = math.MaxUint64 >> max(0, 64*(word+1)-w.Neurons)
	}
	for _, neuron := range lost {
		e.living[neuron/64] &^= 1 << (neuron % 64)
	}
	e.isPacked, e.learning.isIndexed, e.learning.isEligible = false, false, false
	return nil
}

// Spare gives up the weights and returns their memory. The engine cannot run until SetWeights, which
// may be given this very slice.
func (e *Engine) Spare() []float32 { return kernel.View[float32](e.weights) }

// checkRange refuses weights that could overflow, even if every source fired at once.
func (e *Engine) checkRange(weights []float32) error {
	w, threshold := e.wiring, e.config.Neuron.Threshold
	var largestBits uint32
	for _, weight := range weights {
		largestBits = max(largestBits, math.Float32bits(weight)&^(1<<31))
	}
	largest, learnt, gain := float64(math.Float32frombits(largestBits)), 0.0, 1.0
	if math.IsNaN(largest) || math.IsInf(largest, 0) {
		return fmt.Errorf("a weight is %g, but each must be a finite number", largest)
	}
	if e.config.STDP != nil {
		learnt = e.config.STDP.MaxWeight
	}
	if s := e.config.ShortTerm; s != nil && *s.FacilitationMS > 0 {
		gain = 1 / s.Release
	}
	// The added units cover rounding.
	units := func(weight float64) float64 { return float64((float64(weight*e.scale)+1)*gain) + 1 }
	mostPlastic := mostFine >> kernel.FineBits / e.scale
	if units(max(largest, learnt))*float64(e.mostIncoming) <= mostInput && largest <= mostPlastic {
		return nil
	}
	sums := make([]float64, w.Neurons)
	for source := range w.Neurons + w.Inputs {
		for synapse := w.Starts[source]; synapse < w.Starts[source+1]; synapse++ {
			size, target := math.Abs(float64(weights[synapse])), w.Targets[synapse]
			if e.canLearn(source) && size > mostPlastic {
				return fmt.Errorf("a weight of neuron %d is %g, but with STDP the most is %g at a threshold of %g; give weights in the unit of the threshold",
					source, weights[synapse], mostPlastic, threshold)
			}
			if e.canLearn(source) && weights[synapse] > 0 {
				size = max(size, learnt)
			}
			if sums[target] += units(size); sums[target] > mostInput {
				return fmt.Errorf("neuron %d could receive more than %.0f times the threshold (%g) in one step; lower the weights or max_weight, or raise the threshold",
					target, mostInput/e.scale/threshold, threshold)
			}
		}
	}
	return nil
}

// Weights writes the present weights, as the engine has rounded them, into a slice with an item
// for each synapse.
func (e *Engine) Weights(into []float32) {
	w := e.wiring
	for source := range w.Neurons + w.Inputs {
		unit := 1 / e.scale / float64(int(1)<<e.fineBits(source))
		for synapse := w.Starts[source]; synapse < w.Starts[source+1]; synapse++ {
			into[synapse] = float32(float64(e.weights[synapse]) * unit)
		}
	}
}

func (e *Engine) rows() kernel.Rows {
	return kernel.Rows{Starts: e.wiring.Starts, Targets: e.wiring.Targets, Weights: e.weights}
}

// pack brings the bundles up to date, for the potentials or else for the post, and reports whether
// the network fits them. Learning uses them only for the rows that it cannot change.
func (e *Engine) pack(forPotentials, learns bool) bool {
	values, bySign := len(e.potentials), uint32(0)
	if !forPotentials {
		values, bySign = 2*e.wiring.Neurons+kernel.BundleSize, 1
	}
	if !e.isPacked || e.isForPotentials != forPotentials || e.hasLearnt && !learns {
		e.isBundled = e.bundles.Pack(e.rows(), values, bySign, e.fineBits)
		e.isPacked, e.isForPotentials, e.hasLearnt = true, forPotentials, false
	}
	return e.isBundled
}
