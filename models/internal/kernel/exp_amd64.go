package kernel

import "math"

// expConstants end with one that, added to a whole number, leaves its biased exponent in the low bits.
var expConstants = [...]float64{leastExponent, greatestExponent, math.Log2E, ln2High, ln2Low, 0.5, 1<<52 + 1023}

// expEachVector returns how many of the values it has replaced.
func expEachVector(values []float64) int {
	const group = 16
	if len(values) >= group {
		expEachAVX2(&values[0], len(values)/group, &expConstants, &reciprocalFactorials)
	}
	return len(values) / group * group
}
