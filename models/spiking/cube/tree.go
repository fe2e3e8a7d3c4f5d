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

// within returns the other neurons up to a radius in spacings, in rising order.
func (t *tree) within(neuron int, radius, spacing float64, found []neighbour) []neighbour {
	found = found[:0]
	from, limit := widen(t.positions[neuron]), radius*spacing*radius*spacing
	var visit func(node int)
	visit = func(node int) {
		if t.boxes[node].gap(from) > limit {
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
			if gap := square(minus(widen(t.positions[other]), from)); gap <= limit && other != neuron {
				// Points that almost coincide would otherwise get weights without bound.
				found = append(found, neighbour{uint32(other), float32(max(math.Sqrt(gap)/spacing, 0.5))})
			}
		}
	}
	visit(1)
	slices.SortFunc(found, func(a, b neighbour) int { return cmp.Compare(a.neuron, b.neuron) })
	return found
}

// search finds the nearest neurons that are not yet taken.
type search struct {
	*tree
	taken []bool
	// spent marks the nodes in which all are known to be taken.
	spent []bool
}

func (t *tree) newSearch() *search {
	return &search{t, make([]bool, len(t.positions)), make([]bool, len(t.boxes))}
}

// nearest breaks ties by number, and returns -1 if every neuron is taken.
func (s *search) nearest(p point) (neuron int, distance float64) {
	neuron, best := -1, math.MaxFloat64
	var visit func(node int, gap float64)
	visit = func(node int, gap float64) {
		if gap > best || s.spent[node] {
			return
		}
		first, end, isLeaf := s.leaf(node)
		if !isLeaf {
			a, b := 2*node, 2*node+1
			gapA, gapB := s.boxes[a].gap(p), s.boxes[b].gap(p)
			if gapB < gapA {
				a, b, gapA, gapB = b, a, gapB, gapA
			}
			visit(a, gapA)
			visit(b, gapB)
			s.spent[node] = s.spent[a] && s.spent[b]
			return
		}
		s.spent[node] = true
		for at := first; at < end; at++ {
			if other := s.neuron(at); !s.taken[other] {
				s.spent[node] = false
				if gap := square(minus(widen(s.positions[other]), p)); gap < best || gap == best && other < neuron {
					neuron, best = other, gap
				}
			}
		}
	}
	visit(1, 0)
	return neuron, math.Sqrt(best)
}

// take returns the nearest free neuron. Once all are taken, all are free again.
func (s *search) take(p point) int {
	neuron, _ := s.nearest(p)
	if neuron < 0 {
		clear(s.taken)
		clear(s.spent)
		neuron, _ = s.nearest(p)
	}
	s.taken[neuron] = true
	return neuron
}

// spacing returns the median distance to the nearest neighbour, among up to about 1,000 neurons.
func (t *tree) spacing() float64 {
	if len(t.positions) < 2 {
		return 1
	}
	var distances []float64
	s := t.newSearch()
	for neuron := 0; neuron < len(t.positions); neuron += len(t.positions)/1000 + 1 {
		s.taken[neuron] = true
		_, distance := s.nearest(widen(t.positions[neuron]))
		distances, s.taken[neuron] = append(distances, distance), false
		clear(s.spent)
	}
	slices.Sort(distances)
	return distances[len(distances)/2]
}
