package hopfield

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// circuit is a network's weights as integers, arranged so that a neuron should be on exactly
// when its field is not negative, and so that a flip is one row added or subtracted.
//
// The threshold is folded into rest. A field that ties with it keeps the state because each
// neuron's entry on the diagonal lifts its own field, while it is on, by the width of the tie.
type circuit[T kernel.Integer] struct {
	neurons int
	// Row j of steps is what every field gains when neuron j turns on: twice its weights.
	// square is the same with rows of zeros for the padding.
	steps, square kernel.Matrix[T]
	selector      kernel.Selector[T]
	// rest holds the fields when every neuron is off. Its padding is negative, and so stays off.
	rest []T
	// A flip changes other fields by even amounts, so their signs do not need the lowest bit. If
	// halvings is 1, steps and rest drop it, which doubles their range. wholeRest always has it.
	halvings  uint8
	wholeRest []int32
	// Neuron i's weights were multiplied by scales[i] to make them integers, so that one unit of
	// its field is truly quanta[i]. Sums within tolerance of the threshold make up ties[i].
	scales, quanta   []float64
	ties             []tie
	tolerance, reach float64
	// stored holds the patterns as 0 and 1, and storedFields the fields at each.
	stored, storedFields kernel.Matrix[T]
	// fields has a row for each retrieval of the group that is running.
	fields kernel.Matrix[T]
}

func newCircuit[T kernel.Integer](neurons, load, group int) *circuit[T] {
	width := wordsFor(neurons) * kernel.WordLength
	c := &circuit[T]{
		neurons: neurons,
		square:  kernel.NewMatrix[T](width, width),
		rest:    kernel.Make[T](width), wholeRest: make([]int32, neurons),
		scales: make([]float64, neurons), quanta: make([]float64, neurons), ties: make([]tie, neurons),
		stored: kernel.NewMatrix[T](load, width), storedFields: kernel.NewMatrix[T](load, width),
		fields: kernel.NewMatrix[T](group, width),
	}
	c.steps = c.square.Slice(0, neurons)
	for i := neurons; i < width; i++ {
		c.rest[i] = -1
	}
	return c
}

// tie is the range of summed inputs that leave a neuron as it is: from stay up to just below fire.
type tie struct{ stay, fire int }

// tieAround returns the integers within tolerance of a threshold. No input exceeds reach, so a
// threshold beyond it is brought in without changing any decision.
func tieAround(threshold, quantum, tolerance, reach float64) tie {
	if threshold != 0 { // 0 stays 0 even if the quantum has decayed to nothing
		threshold /= quantum
	}
	threshold = min(max(threshold, -reach-tolerance-1), reach+tolerance+1)
	return tie{int(math.Ceil(threshold - tolerance)), int(math.Floor(threshold+tolerance)) + 1}
}

// setNeuron gives neuron i the sum of its weights from others, its weight on itself and, until
// setThresholds, no threshold.
func (c *circuit[T]) setNeuron(i, inputSum, self int, scale float64) {
	c.wholeRest[i], c.steps.Values[i*c.steps.Stride+i] = int32(-inputSum-self), T(2*self)
	c.scales[i], c.ties[i] = scale, tie{}
}

// setThresholds says that a weight of 1 is truly worth unit/N. Uniform scaling needs no more than
// this, since it is the same as moving the threshold.
func (c *circuit[T]) setThresholds(n *network, unit float64) {
	var t tie
	var quantum, scale float64
	for i := range c.neurons {
		if c.scales[i] != scale { // in a narrow circuit they are all alike
			scale = c.scales[i]
			if quantum = unit / float64(c.neurons) / scale; n.network.Temperature == 0 {
				t = tieAround(n.network.Threshold, quantum, c.tolerance, c.reach)
			}
		}
		if c.quanta[i] = quantum; n.alive.bit(i) == 1 {
			c.wholeRest[i] += int32(c.ties[i].fire - t.fire)
			c.steps.Values[i*c.steps.Stride+i] += T(t.fire - t.stay - c.ties[i].fire + c.ties[i].stay)
			c.ties[i] = t
		}
	}
}

// progress counts how much of each of a lesion's lists a circuit has already removed.
type progress struct{ cut, cutOneWay, lost int }

func (c *circuit[T]) remove(lesion *damage.Lesion, done progress) progress {
	steps, stride, rest := c.steps.Values, c.steps.Stride, c.wholeRest
	shift := (1 - c.halvings) & 1
	sever := func(source, target int) {
		step := &steps[source*stride+target]
		rest[target] += int32(*step) >> shift
		*step = 0
	}
	const mostCachedNeurons = 512
	if cut := lesion.Cut[done.cut:]; c.neurons > mostCachedNeurons {
		c.cutInBatches(cut, shift)
	} else {
		for _, synapse := range cut {
			i, j := pairAt(synapse)
			sever(i, j)
			sever(j, i)
		}
	}
	for _, half := range lesion.CutOneWay[done.cutOneWay:] {
		sever(halfAt(half))
	}
	for _, lost := range lesion.Lost[done.lost:] {
		for other := range c.neurons {
			sever(int(lost), other)
			sever(other, int(lost))
		}
		rest[lost] = -1
	}
	return progress{len(lesion.Cut), len(lesion.CutOneWay), len(lesion.Lost)}
}

// cutInBatches reads many weights before it changes any, so that their cache misses overlap.
func (c *circuit[T]) cutInBatches(synapses []uint32, shift uint8) {
	const batch = 128
	var places, targets [2 * batch]int
	var held [2 * batch]T
	steps, stride, rest := c.steps.Values, c.steps.Stride, c.wholeRest
	for some := range slices.Chunk(synapses, batch) {
		for k, synapse := range some {
			i, j := pairAt(synapse)
			places[2*k], targets[2*k], places[2*k+1], targets[2*k+1] = i*stride+j, j, j*stride+i, i
		}
		for k, place := range places[:2*len(some)] {
			held[k] = steps[place]
		}
		for k, place := range places[:2*len(some)] {
			rest[targets[k]] += int32(steps[place]&held[k]) >> shift // a synapse may be listed twice
			steps[place] = 0
		}
	}
}

// setRest derives rest from wholeRest, and with it the diagonal of a halved circuit.
func (c *circuit[T]) setRest(n *network) {
	rest := c.rest[:len(c.wholeRest)]
	if c.halvings == 0 {
		for i, whole := range c.wholeRest {
			rest[i] = T(whole)
		}
		return
	}
	for i, off := range c.wholeRest {
		on := off + int32(n.alive.bit(i)*(2*n.selfWeight()+c.ties[i].fire-c.ties[i].stay))
		rest[i], c.steps.Values[i*c.steps.Stride+i] = T(off>>1), T(on>>1-off>>1)
	}
}

// refresh recomputes the fields at the stored patterns, which every retrieval starts from.
func (c *circuit[T]) refresh() {
	for p := range c.storedFields.Rows {
		copy(c.storedFields.Row(p), c.rest)
	}
	kernel.MulAdd(c.storedFields, c.stored, c.steps)
}
