package readout

import (
	"cmp"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// vote recalls by the stored weight vectors that are nearest to a case's own.
type vote struct {
	layer
	neighbours int
	// sizes counts the stored neurons of each class.
	sizes []float64
}

func newVote(outputs []output, classCount, neighbours int) *vote {
	v := &vote{newLayer(outputs), min(neighbours, len(outputs)), make([]float64, classCount)}
	for _, class := range v.classes {
		v.sizes[class]++
	}
	return v
}

type neighbour struct {
	class    int
	distance float64
}

// Probabilities gives each neighbour a vote of 1/distance, divided by the size of its class.
func (v *vote) Probabilities(r *Responses, which int, into []float64) {
	into = into[:len(v.sizes)]
	clear(into)
	defer kernel.Normalise(into)
	nearest := v.nearest(r.vectors.Row(which))
	if nearest[0].distance == 0 {
		for _, n := range nearest {
			if n.distance == 0 {
				into[n.class]++
			}
		}
		for class, size := range v.sizes {
			into[class] /= max(size, 1)
		}
		return
	}
	least := math.Inf(1)
	for _, n := range nearest[:v.neighbours] {
		weight := 1 / (n.distance * v.sizes[n.class])
		into[n.class], least = into[n.class]+weight, min(least, weight)
	}
	// A class without a vote gets less than half the least one, fading with the distance of its
	// nearest neuron. That orders unanimous cases and changes no decision.
	for _, n := range nearest[v.neighbours:] {
		if into[n.class] == 0 {
			into[n.class] = least / 2 * sharpen(nearest[v.neighbours-1].distance/n.distance)
		}
	}
}

func (v *vote) nearest(weights []float32) []neighbour {
	squares, differences := make([]float32, v.synapses.Columns), make([]float32, v.synapses.Columns)
	for input, weight := range weights {
		kernel.AddConstant(differences, v.synapses.Row(input), -weight)
		kernel.AddProducts(squares, differences, differences)
	}
	nearest := make([]neighbour, len(v.classes))
	for i, class := range v.classes {
		nearest[i] = neighbour{class, math.Sqrt(float64(squares[i]))}
	}
	slices.SortStableFunc(nearest, func(a, b neighbour) int { return cmp.Compare(a.distance, b.distance) })
	return nearest
}

// sharpen spreads out ratios that lie just under 1, keeping their order.
func sharpen(ratio float64) float64 {
	square := ratio * ratio
	return square * square
}
