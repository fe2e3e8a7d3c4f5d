package cube

import (
	"math"
	"slices"
)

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
			gapA, gapB := s.boxes[a].gap(&p), s.boxes[b].gap(&p)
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
				if gap := s.gap(other, &p); gap < best || gap == best && other < neuron {
					neuron, best = other, gap
				}
			}
		}
	}
	visit(1, 0)
	return neuron, math.Sqrt(best)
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
