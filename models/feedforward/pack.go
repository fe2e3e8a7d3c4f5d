package feedforward

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// pack runs networks side by side, one in each lane: kernel.Lanes small ones, or a single large
// one. Both ways sum in the same order, so a network gets the same bits in any lane or alone.
type pack struct {
	*architecture
	lanes      int
	multiplier kernel.Multiplier
	weights    tensor
	// activity holds each layer's response to the latest cases, of which there are at most chunk.
	activity []kernel.Grid
	chunk    int
}

// tensor holds a number for each parameter in each lane.
type tensor struct {
	values []float32
	// A layer's weights have a row for each source; its biases are a repeated row.
	weights, biases []kernel.Grid
}

// The cases that pass through at once keep their activity in the first- or second-level cache.
const laneChunk, singleChunk = 32, 256

func newPack(a *architecture, lanes int) *pack {
	p := &pack{architecture: a, lanes: lanes, chunk: singleChunk}
	if lanes > 1 {
		p.chunk = laneChunk
	}
	p.weights, p.activity = p.newTensor(), p.newActivity()
	return p
}

func (p *pack) newTensor() tensor {
	size := 0
	for _, l := range p.layers {
		size += (l.in + 1) * kernel.GridShape(l.in, l.out, p.lanes).RowStride
	}
	t := tensor{values: kernel.Make[float32](size)}
	rest := t.values
	for _, l := range p.layers {
		whole := kernel.GridShape(l.in+1, l.out, p.lanes)
		whole.Values, rest = rest, rest[whole.Rows*whole.RowStride:]
		biases := whole.Slice(l.in, l.in+1)
		biases.RowStride = 0
		t.weights, t.biases = append(t.weights, whole.Slice(0, l.in)), append(t.biases, biases)
	}
	return t
}

func (p *pack) newActivity() []kernel.Grid {
	var grids []kernel.Grid
	for _, l := range p.layers {
		grids = append(grids, kernel.NewGrid(p.chunk, l.out, p.lanes))
	}
	return grids
}

// resize keeps grids made by newActivity to the number of cases in hand.
func resize(grids []kernel.Grid, cases int) {
	if grids[0].Rows != cases {
		for i := range grids {
			grids[i] = grids[i].Slice(0, cases)
		}
	}
}

// put copies one network's parameters into a lane of t.
func (p *pack) put(t *tensor, lane int, parameters []float32) {
	p.eachRow(t, parameters, func(held, row []float32) { scatter(held, lane, p.lanes, row) })
}

// take is the reverse of put.
func (p *pack) take(parameters []float32, t *tensor, lane int) {
	p.eachRow(t, parameters, func(held, row []float32) {
		for i := range row {
			row[i] = held[i*p.lanes+lane]
		}
	})
}

func (p *pack) eachRow(t *tensor, parameters []float32, visit func(held, row []float32)) {
	for depth := range p.layers {
		l, grid := &p.layers[depth], &t.weights[depth]
		rest, fanIn, fanOut := l.weights(parameters), l.fanIn(), l.fanOut()
		for block := range l.blocks {
			for source := block * fanIn; source < (block+1)*fanIn; source++ {
				visit(grid.Row(source)[block*fanOut*p.lanes:], rest[:fanOut])
				rest = rest[fanOut:]
			}
		}
		visit(t.biases[depth].Values, l.biases(parameters))
	}
}

func scatter(held []float32, lane, lanes int, row []float32) {
	if lanes == 1 {
		copy(held, row)
		return
	}
	for i, value := range row {
		held[i*lanes+lane] = value
	}
}

// interleave returns the grid that has each of singles, which are alike in shape, in a lane.
func (p *pack) interleave(singles []kernel.Grid) kernel.Grid {
	if p.lanes == 1 {
		return singles[0]
	}
	all := kernel.NewGrid(singles[0].Rows, singles[0].Columns, p.lanes)
	for lane, single := range singles {
		for row := range all.Rows {
			scatter(all.Row(row), lane, p.lanes, single.Row(row)[:all.Columns])
		}
	}
	return all
}

// forward returns the outputs for a chunk of cases.
func (p *pack) forward(shown *stimuli) *kernel.Grid {
	inputs := &shown.Grid
	resize(p.activity, inputs.Rows)
	for depth := range p.layers {
		activity, biases, weights := &p.activity[depth], &p.weights.biases[depth], &p.weights.weights[depth]
		if depth == 0 && shown.signed() {
			p.multiplier.SignedProduct(activity, biases, &shown.signs, weights)
		} else {
			p.multiplier.Product(activity, biases, inputs, weights)
		}
		if inputs = activity; depth < len(p.layers)-1 {
			p.hidden.apply(activity)
		}
	}
	p.output.apply(inputs)
	return inputs
}

// backpropagator is a pack that also finds the direction in which its loss falls.
type backpropagator struct {
	*pack
	descent tensor
	deltas  []kernel.Grid
	// zeros is a repeated row and ones a repeated cell.
	zeros, ones kernel.Grid
	transposed  kernel.Signs
}

func newBackpropagator(p *pack) backpropagator {
	widest := slices.MaxFunc(p.layers, func(a, b layer) int { return a.out - b.out }).out
	b := backpropagator{pack: p, descent: p.newTensor(), deltas: p.newActivity()}
	b.zeros = kernel.Grid{Values: kernel.Make[float32](kernel.Pad[float32](widest * p.lanes))}
	b.ones = kernel.Grid{Values: slices.Repeat([]float32{1}, p.lanes)}
	return b
}

// backward spreads the output deltas of the latest chunk down to the layer at shallowest, and
// adds input times delta to descent, which fresh empties first.
func (b *backpropagator) backward(shown *stimuli, shallowest int, fresh bool) {
	for depth := len(b.layers) - 1; depth >= shallowest; depth-- {
		below, deltas := &shown.Grid, &b.deltas[depth]
		if depth > 0 {
			below = &b.activity[depth-1]
		}
		weights, biases := &b.descent.weights[depth], b.descent.biases[depth]
		biases.RowStride = len(biases.Values)
		weightsSoFar, biasesSoFar := weights, &biases
		if fresh {
			weightsSoFar, biasesSoFar = &b.zeros, &b.zeros
		}
		if depth == 0 && shown.signed() {
			b.transposed.Transpose(&shown.signs)
			b.multiplier.SignedProduct(weights, weightsSoFar, &b.transposed, deltas)
		} else {
			b.multiplier.Product(weights, weightsSoFar, new(below.Transposed()), deltas)
		}
		b.multiplier.Product(&biases, biasesSoFar, &b.ones, deltas)
		if depth > shallowest {
			b.multiplier.Product(&b.deltas[depth-1], &b.zeros, deltas, new(b.weights.weights[depth].Transposed()))
			b.hidden.mulSlope(b.deltas[depth-1].Values, below.Values)
		}
	}
}
