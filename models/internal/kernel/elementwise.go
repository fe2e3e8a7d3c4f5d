package kernel

import (
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel/logistic"
)

// The slices of these kernels are whole cache lines long.

// Logistic replaces each z by 1/(1+exp(-z)), within 3e-7. The result is never 0 or NaN.
func Logistic(values []float32) {
	if vectorised(values) {
		logisticVector(values)
		return
	}
	for i, z := range values {
		power := float32(z * logistic.ToPowerOfTwo)
		if power < logistic.Limit {
			power = max(power, -logistic.Limit)
		} else {
			power = logistic.Limit // NaN too, as in the vector minimum
		}
		rounded := power + logistic.Rounder
		r := power - (rounded - logistic.Rounder)
		even, odd := float32(r*r)+logistic.Even, float32(r*logistic.Odd)
		above := math.Float32frombits(math.Float32bits(even+odd) + math.Float32bits(rounded)<<logistic.FractionBits)
		below := even - odd
		values[i] = below / (below + above)
	}
}

// MulLogisticSlope multiplies each of dst by a(1-a), for the activity a at its place.
func MulLogisticSlope(dst, activity []float32) {
	if activity = activity[:len(dst)]; vectorised(dst) {
		mulLogisticSlopeVector(dst, activity)
		return
	}
	for i, a := range activity {
		dst[i] *= a * (1 - a)
	}
}

// Subtract sets dst to a - b.
func Subtract(dst, a, b []float32) {
	if a, b = a[:len(dst)], b[:len(dst)]; vectorised(dst) {
		subtractVector(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

// AddProducts adds a[i]·b[i] to each dst[i].
func AddProducts(dst, a, b []float32) {
	if a, b = a[:len(dst)], b[:len(dst)]; vectorised(dst) {
		addProductsVector(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] += float32(a[i] * b[i])
	}
}

func vectorised(values []float32) bool {
	if len(values)%Lanes != 0 {
		panic("kernel: a slice is not padded")
	}
	return active != portable && len(values) > 0
}
