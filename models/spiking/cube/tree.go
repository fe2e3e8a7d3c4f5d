package cube

import (
	"cmp"
	"math"
	"slices"
)

const leafSize = 16

// tree finds neurons by position. It halves, again and again, an order in which close neurons
// mostly follow each other. Node 1 is the root, and node n has the children 2n and 2n+1.
type tree struct {
	positions [][3]float32
	// order is nil if the neurons' own numbering serves.
	order []uint32
	boxes []box
}

func newTree(positions [][3]float32, order []uint32) *tree {
	leaves := 1
	for leaves*leafSize < len(positions) {
		leaves *= 2
	}
	t := &tree{positions, order, make([]box, 2*leaves)}
	for node := len(t.boxes) - 1; node > 0; node-- {
		bounds := emptyBox()
		if first, end, isLeaf := t.leaf(node); isLeaf {
			for at := first; at < end; at++ {
				bounds.include(widen(positions[t.neuron(at)]))
			}
		} else {
			for _, child := range t.boxes[2*node : 2*node+2] {
				if child.low[0] <= child.high[0] {
					bounds.include(child.low)
					bounds.include(child.high)
				}
			}
		}
		t.boxes[node] = bounds
	}
	return t
}

// zOrder sorts scattered points along a space-filling curve.
func zOrder(positions [][3]float32) []uint32 {
	const levels, indexBits = 14, 22
	bounds := emptyBox()
	for _, p := range positions {
		bounds.include(widen(p))
	}
	extent := minus(bounds.high, bounds.low)
	scale := (1<<levels - 1) / cmp.Or(slices.Max(extent[:]), 1)
	keys := make([]uint64, len(positions))
	for i, p := range positions {
		keys[i] = uint64(i)
		for axis, value := range minus(widen(p), bounds.low) {
			cell := uint64(value * scale)
			for bit := range levels {
				keys[i] |= (cell >> bit & 1) << (indexBits + 3*bit + axis)
			}
		}
	}
	slices.Sort(keys)
	order := make([]uint32, len(keys))
	for i, key := range keys {
		order[i] = uint32(key & (1<<indexBits - 1))
	}
	return order
}

func (t *tree) bounds() box { return t.boxes[1] }

func (t *tree) leaf(node int) (first, end int, isLeaf bool) {
	first = (node - len(t.boxes)/2) * leafSize
	return first, min(first+leafSize, len(t.positions)), first >= 0
}

func (t *tree) neuron(at int) int {
	if t.order == nil {
		return at
	}
	return int(t.order[at])
}

// gap returns the square of the distance from p to a neuron.
func (t *tree) gap(neuron int, p *point) float64 {
	at := &t.positions[neuron]
	x, y, z := float64(at[0])-p[0], float64(at[1])-p[1], float64(at[2])-p[2]
	return float64(x*x) + float64(y*y) + float64(z*z)
}

// within returns the other neurons up to a radius in spacings, in no order.
func (t *tree) within(neuron int, radius, spacing float64, found []neighbour) []neighbour {
	found = found[:0]
	from, limit := widen(t.positions[neuron]), radius*spacing*radius*spacing
	var visit func(node int)
	visit = func(node int) {
		if t.boxes[node].gap(&from) > limit {
			return
		}
		first, end, isLeaf := t.leaf(node)
		if !isLeaf {
			visit(2 * node)
			visit(2*node + 1)
			return
		}
		for at := first; at < end; at++ {
			other := t.neuron(at)
			if gap := t.gap(other, &from); gap <= limit && other != neuron {
				// Points that almost coincide would otherwise get weights without bound.
				found = append(found, neighbour{uint32(other), float32(max(math.Sqrt(gap)/spacing, 0.5))})
			}
		}
	}
	visit(1)
	return found
}
