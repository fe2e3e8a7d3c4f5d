package kernel

import "math"

// AddMagnitudes adds the absolute values of a padded row to sums.
func AddMagnitudes(sums, row []float32) {
	if sums = sums[:len(row)]; active != portable {
		addMagnitudesVector(sums, row)
		return
	}
	for i, value := range row {
		sums[i] += float32(math.Abs(float64(value)))
	}
}

// RoundToSteps rounds each value of a padded row, times its scale, to the nearest integer and adds
// that to sums. It leaves twice that integer in the value's place, as an int32.
func RoundToSteps(row, scales []float32, sums []int32) {
	if scales, sums = scales[:len(row)], sums[:len(row)]; active != portable {
		roundToStepsVector(row, scales, sums)
		return
	}
	steps := View[int32](row)
	for i, value := range row {
		rounded := int32(math.RoundToEven(float64(value * scales[i])))
		steps[i], sums[i] = 2*rounded, sums[i]+rounded
	}
}
