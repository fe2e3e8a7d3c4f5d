package random

import (
	"math"
	"testing"
)

func TestNormalDrawsFollowTheBell(t *testing.T) {
	const draws = 2_000_000
	stream, edges := Replicate(1, 0).Stream(0), []float64{-4, -3.7, -3, -2, -1, -0.2, 0, 0.1, 0.5, 1.5, 2.5, 3.7, 4}
	below := make([]float64, len(edges))
	for range draws {
		z := stream.Normal()
		for i, edge := range edges {
			if z < edge {
				below[i]++
			}
		}
	}
	for i, edge := range edges {
		share := math.Erfc(-edge/math.Sqrt2) / 2
		if math.Abs(below[i]-draws*share) > 4*math.Sqrt(draws*share*(1-share)) {
			t.Errorf("%g draws are below %g, want about %.0f", below[i], edge, draws*share)
		}
	}
}
