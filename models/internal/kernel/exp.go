package kernel

import "math"

// Exp returns e to the x within a few units in the last place. Unlike math.Exp it gives the
// same bits on every processor.
func Exp(x float64) float64 {
	const (
		ln2High = 0x1.62e42feep-1 // few enough bits that its product with k is exact
		ln2Low  = math.Ln2 - ln2High
	)
	x = min(max(x, -746), 710)
	k := math.RoundToEven(x * math.Log2E)
	r := (x - float64(k*ln2High)) - float64(k*ln2Low)
	sum := 0.0
	for _, coefficient := range reciprocalFactorials {
		sum = float64(sum*r) + coefficient
	}
	return math.Ldexp(sum, int(k))
}

// reciprocalFactorials run from 1/13! down to 1/0!.
var reciprocalFactorials = [...]float64{
	1. / 6227020800, 1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040,
	1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1,
}

// Power returns a positive base to the exponent, with the same bits on every processor.
func Power(base, exponent float64) float64 { return Exp(Log(base) * exponent) }

// Log returns the natural logarithm of a positive number, with the same bits on every processor.
func Log(base float64) float64 {
	// Rounding hides how math.Log varies, and Newton's method restores the precision.
	logarithm := float64(float32(math.Log(base)))
	for range 2 {
		logarithm += float64(base*Exp(-logarithm)) - 1
	}
	return logarithm
}
