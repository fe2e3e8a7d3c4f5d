package search

import "math"

// A qubit is an angle φ, observed as 1 with probability sin²φ. Its bounds keep that probability
// from 0.01 to 0.99, so that no bit is ever fixed.
const (
	undecided  = math.Pi / 4
	leastAngle = 0.1001674211615598 // asin(0.1)
	mostAngle  = math.Pi/2 - leastAngle
)

// chanceOfOne sums the sine's series, because the bits of math.Sin depend on the processor.
func chanceOfOne(angle float64) float64 {
	sine, square := 1.0, angle*angle
	for n := 14.0; n > 0; n -= 2 {
		sine = 1 - float64(sine*square)/float64(n*(n+1))
	}
	return float64(sine*sine) * square
}

// angleOf returns the angle that all but always gives the bit.
func angleOf(bit bool) float64 {
	if bit {
		return mostAngle
	}
	return leastAngle
}
