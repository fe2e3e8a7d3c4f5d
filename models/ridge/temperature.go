package ridge

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// The bounds of 1/temperature. Scores that predict nothing, or the wrong class, get the least.
const (
	leastSharpness    = 0.1
	greatestSharpness = 1000.0
)

// fitTemperature minimises the class-balanced cross-entropy of held-out scores. That is convex in
// 1/temperature, so Newton's method finds it, with bisection where a step would leave the bracket.
func fitTemperature(scores [][]float64, classes, sizes []int) float64 {
	if slope, _ := entropySlopes(scores, classes, sizes, leastSharpness); len(sizes) < 2 || !(slope < 0) {
		return 1 / leastSharpness
	}
	low, high, sharpness := leastSharpness, greatestSharpness, 1.0
	for range 60 {
		slope, curvature := entropySlopes(scores, classes, sizes, sharpness)
		if slope < 0 {
			low = sharpness
		} else {
			high = sharpness
		}
		next := sharpness - slope/curvature
		if math.Abs(next-sharpness) < 1e-7*sharpness {
			break
		}
		if sharpness = next; !(low < next && next < high) {
			sharpness = math.Sqrt(low * high)
		}
	}
	return 1 / sharpness
}

// entropySlopes returns the first two derivatives of the cross-entropy. Platt's target for a class
// of n rows is (n+1)/(n+2), which keeps a few separable rows from giving certainty.
func entropySlopes(scores [][]float64, classes, sizes []int, sharpness float64) (slope, curvature float64) {
	powers := make([]float64, 0, len(scores)*len(sizes))
	for _, row := range scores {
		greatest := slices.Max(row)
		for _, score := range row {
			powers = append(powers, (score-greatest)*sharpness)
		}
	}
	kernel.ExpEach(powers)
	for i, row := range scores {
		probabilities := powers[i*len(row):][:len(row)]
		kernel.Normalise(probabilities)
		size := float64(sizes[classes[i]])
		expected := Dot(probabilities, row)
		var wanted, variance float64
		for class, score := range row {
			target := (size + 1) / (size + 2)
			if class != classes[i] {
				target = 1 / (size + 2) / float64(len(sizes)-1)
			}
			wanted += float64(target * score)
			variance += float64(probabilities[class] * (score - expected) * (score - expected))
		}
		slope += (expected - wanted) / size
		curvature += variance / size
	}
	return slope, curvature
}
