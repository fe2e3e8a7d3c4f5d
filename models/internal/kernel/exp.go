package kernel

import (
	"math"
	"slices"
)

const (
	ln2High = 0x1.62e42feep-1 // few enough bits that its product with k is exact
	ln2Low  = math.Ln2 - ln2High
	// Beyond these exponents, a power is 0 or infinite.
	leastExponent, greatestExponent = -746, 710
)

// Exp returns e to the x within a few units in the last place. Unlike math.Exp it gives the
// same bits on every processor.
func Exp(x float64) float64 {
	x = min(max(x, leastExponent), greatestExponent)
	k := math.RoundToEven(x * math.Log2E)
	r := (x - float64(k*ln2High)) - float64(k*ln2Low)
	sum := 0.0
	for _, coefficient := range reciprocalFactorials {
		sum = float64(sum*r) + coefficient
	}
	return math.Ldexp(sum, int(k))
}

// ExpEach replaces each value by its Exp.
func ExpEach(values []float64) {
	if active != portable {
		values = values[expEachVector(values):]
	}
	for i, x := range values {
		values[i] = Exp(x)
	}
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

// LogEach replaces each value by its Log.
func LogEach(values []float64) {
	var logarithms, powers [256]float64
	for bases := range slices.Chunk(values, len(powers)) {
		for i, base := range bases {
			logarithms[i] = float64(float32(math.Log(base)))
		}
		for range 2 {
			for i := range bases {
				powers[i] = -logarithms[i]
			}
			ExpEach(powers[:len(bases)])
			for i, base := range bases {
				logarithms[i] += float64(base*powers[i]) - 1
			}
		}
		copy(bases, logarithms[:])
	}
}
