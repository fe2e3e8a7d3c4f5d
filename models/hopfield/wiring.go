package hopfield

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// The most that a neuron's summed input may reach. Each leaves room for a threshold as large.
const (
	narrowReach = 16000
	wideReach   = 1 << 29
)

// tieOf returns the tie of a neuron whose field counts in units of quantum.
func (n *network) tieOf(quantum, tolerance, reach float64) tie {
	switch {
	case n.network.Temperature > 0:
		return tie{}
	case n.network.Threshold == 0:
		return tieAround(0, tolerance, reach) // even if the quantum has decayed to 0
	default:
		return tieAround(n.network.Threshold/quantum, tolerance, reach)
	}
}

// selfWeight is the weight of a neuron on itself, in units of 1/N.
func (n *network) selfWeight() int {
	if n.network.Diagonal {
		return n.load
	}
	return 0
}

// wireNarrow builds the undamaged 16-bit circuit of Hebb's exact sums, if they fit.
func (n *network) wireNarrow(scale float64) bool {
	// A weight is about 0.8·√P, so larger networks are not worth trying.
	if n.network.Rule != hebb || n.network.Diagonal && scale != 1 || float64(n.neurons)*math.Sqrt(float64(n.load)) > 1.5*narrowReach {
		return false
	}
	if n.narrow == nil {
		n.narrow = newCircuit[int16](n.neurons, n.load, n.group)
	}
	c, width := n.narrow, len(n.narrow.rest)
	signs, doubled := reserve(&n.signs, n.load, width), reserve(&n.doubled, n.load, width)
	totals, inputSums := reserve(&n.totals, 1, n.load), c.storedFields.Slice(0, 1)
	if !n.narrowKnowsPatterns {
		spread(c.stored, n.learnt.patterns, n.load, n.neurons, 0, 1)
		spread(signs, n.learnt.patterns, n.load, n.neurons, -1, 1)
		spread(doubled, n.learnt.patterns, n.load, n.neurons, -2, 2)
		for p := range n.load {
			totals.Values[p] = int16(2*n.learnt.patterns.at(p).count() - n.neurons)
		}
		n.narrowKnowsPatterns = true
	}
	clear(c.steps.Values)
	kernel.MulAddTransposed(c.steps, doubled, signs)
	if n.neurons*n.load > narrowReach && !fitsNarrow(c.steps) {
		return false
	}
	clear(inputSums.Values)
	kernel.MulAdd(inputSums, totals, signs)
	quantum := scale / float64(n.neurons)
	t, self := n.tieOf(quantum, 1e-9, narrowReach), n.selfWeight()
	for i, sum := range inputSums.Values[:n.neurons] {
		c.quanta[i] = quantum
		c.setNeuron(i, int(sum)-n.load, self, t) // the product includes a diagonal of P
	}
	return true
}

// fitsNarrow reports whether no state can take a symmetric circuit's fields out of reach.
func fitsNarrow(steps kernel.Matrix[int16]) bool {
	for i := range steps.Rows {
		sum := 0
		for _, step := range steps.Row(i) {
			sum += max(int(step), -int(step))
		}
		if sum > 2*narrowReach {
			return false
		}
	}
	return true
}

// realWeights returns the wide circuit's memory as real weights, with row j running from
// neuron j. Rounding them in place spares the largest networks a second matrix.
func (n *network) realWeights() kernel.Matrix[float32] {
	if n.wide == nil {
		n.wide = newCircuit[int32](n.neurons, n.load, n.group)
	}
	steps := n.wide.steps
	return kernel.Matrix[float32]{Values: kernel.View[float32](steps.Values), Rows: n.neurons, Columns: kernel.Pad[float32](n.neurons), Stride: steps.Stride}
}

// fillReal writes each pair's weight times its factor and the gain, and the diagonal.
func (n *network) fillReal(pairs []float32, factors []float64, gain float64) {
	const tile = 32 // keeps the writes down a column in cache
	weights := n.realWeights()
	for i, synapse := 0, 0; i < n.neurons; i, synapse = i+1, synapse+i {
		row := weights.Row(i)[:i]
		for j, weight := range pairs[synapse:][:i] {
			factor := gain
			if factors != nil {
				factor *= factors[synapse+j]
			}
			row[j] = float32(float64(weight) * factor)
		}
	}
	for first := 0; first < n.neurons; first += tile {
		for j := range min(first+tile, n.neurons) {
			row := weights.Row(j)
			for i := max(first, j+1); i < min(first+tile, n.neurons); i++ {
				row[i] = weights.Values[i*weights.Stride+j]
			}
		}
	}
	n.resetDiagonal(weights)
}

// fillDamaged writes the healthy weights as a lesion changes them, times the gain.
func (n *network) fillDamaged(lesion *damage.Lesion, gain float64) {
	n.fillReal(n.healthyPairs(), lesion.Factors, gain)
	n.redraw(lesion, gain)
}

// redraw gives each randomised synapse the healthy weight of one chosen at random. An untrained
// network has no weights to draw from, and these have the right sizes but carry no memory.
func (n *network) redraw(lesion *damage.Lesion, gain float64) {
	weights := n.realWeights()
	for k, synapse := range lesion.Redrawn {
		pairs := n.healthyPairs()
		weight := float64(pairs[int(lesion.Draws[k]*float64(len(pairs)))]) * gain
		if lesion.Factors != nil {
			weight *= lesion.Factors[synapse]
		}
		i, j := pairAt(synapse)
		weights.Row(i)[j], weights.Row(j)[i] = float32(weight), float32(weight)
	}
}

func (n *network) resetDiagonal(weights kernel.Matrix[float32]) {
	for i := range n.neurons {
		weights.Values[i*weights.Stride+i] = float32(n.selfWeight())
	}
}

// wireWide builds the 32-bit circuit of a lesion's scaled weights, with nothing removed yet.
func (n *network) wireWide(lesion *damage.Lesion) {
	// Keeping the common scale out of the weights keeps them from underflowing. Only a
	// diagonal, which is not scaled, needs them at their true size.
	gain, unit := 1.0, lesion.Scale*lesion.Boost
	if n.network.Diagonal {
		gain, unit = unit, 1
	} else if lesion.Factors != nil {
		_, exponent := math.Frexp(slices.Max(lesion.Factors))
		gain, unit = math.Ldexp(1, -exponent), math.Ldexp(unit, exponent)
	}
	n.fillDamaged(lesion, gain)
	n.round(unit)
}

// round turns the real weights, each worth unit/N, into the wide circuit. Every neuron gets its
// own power of two, so a weakly driven one keeps its precision and integers stay exact.
func (n *network) round(unit float64) {
	c, weights := n.wide, n.realWeights()
	if !n.wideKnowsPatterns {
		spread(c.stored, n.learnt.patterns, n.load, n.neurons, 0, 1)
		n.wideKnowsPatterns = true
	}
	scales, inputSums := c.quanta, c.fields.Row(0)[:n.neurons]
	clear(scales)
	clear(inputSums)
	for j := range n.neurons {
		for i, weight := range weights.Row(j)[:len(scales)] {
			scales[i] += math.Abs(float64(weight))
		}
	}
	for i, reach := range scales {
		_, exponent := math.Frexp(reach)
		scales[i] = math.Ldexp(wideReach, -exponent)
	}
	for j := range n.neurons {
		steps := c.steps.Row(j)[:len(scales)]
		for i, weight := range weights.Row(j)[:len(scales)] {
			rounded := int32(math.RoundToEven(float64(weight) * scales[i]))
			steps[i] = 2 * rounded
			inputSums[i] += rounded
		}
	}
	// Fields that tie in exact arithmetic differ by the rounding to float32, at most 2⁻²⁴ of the
	// reach, and by that to integers, whose sum has a standard deviation of √(N/12).
	tolerance := wideReach>>24 + float64(2*math.Sqrt(float64(n.neurons)))
	for i, scale := range scales {
		c.quanta[i] = unit / float64(n.neurons) / scale
		self := int(c.steps.Row(i)[i] / 2)
		c.setNeuron(i, int(inputSums[i])-self, self, n.tieOf(c.quanta[i], tolerance, wideReach+float64(n.neurons)))
	}
}
