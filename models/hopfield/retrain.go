package hopfield

import (
	"context"
	"math"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/repair"
)

// retrain teaches the stored patterns to the real weights again, on surviving synapses only.
// Each epoch adds eξᵀ + ξeᵀ, where e is ξ at the neurons whose margin is below 1 and 0 elsewhere.
func (n *network) retrain(ctx context.Context, lesion *damage.Lesion, entry *repair.Entry) error {
	weights, load := n.realWeights(), n.load
	// With the errors between two copies of the patterns, one product makes both terms.
	stack := reserve(&n.lessons, 3*load, n.neurons)
	patterns, errors := stack.Slice(0, load), stack.Slice(load, 2*load)
	spread(patterns, n.learnt.patterns, load, n.neurons, -1, 1)
	for _, lost := range lesion.Lost {
		for p := range load {
			patterns.Row(p)[lost] = 0
		}
	}
	copy(stack.Slice(2*load, 3*load).Values, patterns.Values)
	// A margin of exactly 1 must not fall short by rounding. Hebb's fields are whole numbers, and
	// the allowance stays well below one of them.
	margin, threshold := float32(n.neurons)*(1-1.0/(1<<18)), float32(n.network.Threshold*float64(n.neurons))
	n.markRemoved(lesion)
	for range retrainingEpochs(entry) {
		if err := ctx.Err(); err != nil {
			return err
		}
		n.clearRemoved()
		clear(errors.Values)
		kernel.MulAdd(errors, patterns, weights)
		if !keepErrors(errors.Values, patterns.Values, threshold, margin) {
			return nil
		}
		kernel.MulAddTransposed(weights, stack.Slice(0, 2*load), stack.Slice(load, 3*load))
		n.resetDiagonal(weights)
		if entry.Frozen {
			n.redraw(lesion, lesion.Scale)
		}
	}
	return nil
}

// keepErrors replaces each field by its pattern's sign if it lacks the margin, and otherwise by 0.
// It reports whether any sign is left.
func keepErrors(fields, signs []float32, threshold, margin float32) bool {
	kept, signBits := kernel.View[int32](fields), kernel.View[int32](signs)
	var left int32
	for i, sign := range signs {
		var mask int32
		if sign*(fields[i]-threshold) < margin {
			mask = -1
		}
		kept[i] = signBits[i] & mask
		left |= kept[i]
	}
	return left != 0
}

// markRemoved notes the places of cut synapses among the real weights, a bit for each. Those of lost
// neurons need no mark, as their signs are 0.
func (n *network) markRemoved(lesion *damage.Lesion) {
	weights := n.realWeights()
	n.cutBits = append(n.cutBits[:0], make([]byte, n.neurons*weights.Stride/8)...)
	mark := func(row, column int) {
		place := uint(row*weights.Stride + column)
		n.cutBits[place/8] |= 1 << (place % 8)
	}
	for _, synapse := range lesion.Cut {
		i, j := pairAt(synapse)
		mark(i, j)
		mark(j, i)
	}
	for _, half := range lesion.CutOneWay {
		mark(halfAt(half))
	}
}

// clearRemoved zeroes the marked weights. Taking them in memory's order rather than the lesion's is
// what makes an epoch quick.
func (n *network) clearRemoved() {
	pairs := kernel.View[float64](n.realWeights().Values)
	masks := [4]uint64{math.MaxUint64, math.MaxUint32 << 32, math.MaxUint32, 0} // of two weights, by their two bits
	for i, bits := range n.cutBits {
		eight := (*[4]float64)(pairs[4*i:])
		eight[0] = math.Float64frombits(math.Float64bits(eight[0]) & masks[bits&3])
		eight[1] = math.Float64frombits(math.Float64bits(eight[1]) & masks[bits>>2&3])
		eight[2] = math.Float64frombits(math.Float64bits(eight[2]) & masks[bits>>4&3])
		eight[3] = math.Float64frombits(math.Float64bits(eight[3]) & masks[bits>>6])
	}
}
