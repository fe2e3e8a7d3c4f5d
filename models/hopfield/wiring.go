package hopfield

import (
	"math"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// The most that a neuron's summed input may reach. Each leaves room for a threshold as large,
// except halvedReach, which is for networks without one.
const (
	halvedReach   = 65000
	narrowReach   = 16000
	wideReachBits = 29
	wideReach     = 1 << wideReachBits
)

// selfWeight is the weight of a neuron on itself, in units of 1/N.
func (n *network) selfWeight() int {
	if n.network.Diagonal {
		return n.load
	}
	return 0
}

// reachIn16Bits returns the reach of a load's narrow circuit, or 0 if that is not worth trying.
func (m *model) reachIn16Bits(load int) int {
	reach := narrowReach
	if m.neurons*load > narrowReach && m.neurons > kernel.WordLength && m.network.Threshold == 0 && m.network.Temperature == 0 {
		reach = halvedReach
	}
	// A weight is about 0.8·√P, or a little less for a few patterns.
	if m.network.Rule != hebb || load > narrowReach || float64(m.neurons)*math.Sqrt(float64(load)) > 1.5*float64(reach) {
		return 0
	}
	return reach
}

// wireNarrow builds the undamaged 16-bit circuit of Hebb's exact sums, if they fit.
func (n *network) wireNarrow() bool {
	reach := n.reachIn16Bits(n.load)
	if reach == 0 {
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
	if c.tolerance, c.reach = 1e-9, float64(reach); reach == halvedReach {
		c.halvings, doubled = 1, signs
	}
	kernel.MulAddTransposed(c.steps, doubled, signs) // with a diagonal of P, which the sums include
	if n.neurons*n.load > narrowReach {
		return n.sumNarrow()
	}
	clear(inputSums.Values)
	kernel.MulAdd(inputSums, totals, signs)
	self := n.selfWeight()
	for i, sum := range inputSums.Values[:n.neurons] {
		c.setNeuron(i, int(sum)-n.load, self, 1)
	}
	return true
}

// sumNarrow sets each neuron from its row of the symmetric circuit, unless some state could take
// its field out of reach.
func (n *network) sumNarrow() bool {
	c := n.narrow
	for i := range n.neurons {
		sum, magnitude := 0, 0
		for _, step := range c.steps.Row(i) {
			sum, magnitude = sum+int(step), magnitude+max(int(step), -int(step))
		}
		if magnitude<<c.halvings > 2*int(c.reach) {
			return false
		}
		c.setNeuron(i, sum<<c.halvings/2-n.load, n.selfWeight(), 1)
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

// wireWide builds the 32-bit circuit of a lesion's scaled weights, with nothing removed yet. It
// returns the scale that is left out of them.
func (n *network) wireWide(lesion *damage.Lesion) (unit float64) {
	// Keeping the common scale out of the weights keeps them from underflowing. Only a
	// diagonal, which is not scaled, needs them at their true size.
	gain, unit := 1.0, lesion.Scale*lesion.Boost
	if n.network.Diagonal {
		gain, unit = unit, 1
	} else if lesion.Factors != nil {
		exponent := lesion.FactorExponent()
		gain, unit = math.Ldexp(1, -exponent), math.Ldexp(unit, exponent)
	}
	n.fillDamaged(lesion, gain)
	n.round()
	return unit
}

// round turns the real weights into the wide circuit. Every neuron gets its
// own power of two, so a weakly driven one keeps its precision and integers stay exact.
func (n *network) round() {
	c, weights := n.wide, n.realWeights()
	if !n.wideKnowsPatterns {
		spread(c.stored, n.learnt.patterns, n.load, n.neurons, 0, 1)
		n.wideKnowsPatterns = true
	}
	scales, inputSums := reserve(&n.rounding, 1, n.neurons).Row(0), c.fields.Row(0)
	clear(scales)
	clear(inputSums)
	for j := range n.neurons {
		kernel.AddMagnitudes(scales, weights.Row(j))
	}
	for i, reach := range scales {
		// The scale is wideReach over the next power of two above the reach, as far as float32 goes.
		const fractionBits, bias = 23, 127
		exponent := int(math.Float32bits(reach)>>fractionBits) - bias + 1
		scales[i] = math.Float32frombits(uint32(min(wideReachBits-exponent, bias)+bias) << fractionBits)
	}
	for j := range n.neurons {
		kernel.RoundToSteps(weights.Row(j), scales, inputSums)
	}
	// Fields that tie in exact arithmetic differ by the rounding to float32, at most 2⁻²⁴ of the
	// reach, and by that to integers, whose sum has a standard deviation of √(N/12).
	c.tolerance, c.reach = wideReach>>24+float64(2*math.Sqrt(float64(n.neurons))), 1.01*wideReach // float32 may have summed the reach a little short
	for i, scale := range scales[:n.neurons] {
		self := int(c.steps.Row(i)[i] / 2)
		c.setNeuron(i, int(inputSums[i])-self, self, float64(scale))
	}
}
