package kernel

import (
	"math"
	"slices"
)

// StripWidth is the number of sums that AddStrip serves.
const StripWidth = 16

// octet is the number of float64 in an AVX-512 vector.
const octet = 8

// inVectors returns how many of n float64 fill whole AVX2 vectors, or 0 if those are off.
func inVectors(n int) int {
	if active == portable {
		return 0
	}
	return n &^ (octet/2 - 1)
}

// Approach sets each dst[i] to base[i] + gains[i]·(to[i] - from[i]). dst may be any of the others.
func Approach(dst, base, gains, to, from []float64) {
	n, done := len(dst), inVectors(len(dst))
	base, gains, to, from = base[:n], gains[:n], to[:n], from[:n]
	if done > 0 {
		approachVector(&dst[0], &base[0], &gains[0], &to[0], &from[0], done)
	}
	for i := done; i < n; i++ {
		dst[i] = base[i] + float64(gains[i]*(to[i]-from[i]))
	}
}

// AddStrip adds to the sums, in order, a row of StripWidth weights times the value of each source.
// The vector kernel trusts every source to be in range.
func AddStrip(sums *[StripWidth]float64, weights, values []float64, sources []int32) {
	weights = weights[:len(sources)*StripWidth]
	if active != portable && len(sources) > 0 {
		addStripVector(&sums[0], &weights[0], &values[0], &sources[0], len(sources))
		return
	}
	for k, source := range sources {
		addScaled(sums[:], weights[k*StripWidth:], values[source])
	}
}

// Run joins Length consecutive sources one to one with consecutive targets, by consecutive weights.
type Run struct{ Source, Target, Weight, Length int32 }

// AddRuns adds to the sums, in order, each run's weights times the values of its sources. The vector
// kernel trusts every run to be in range.
func AddRuns(sums, weights, values []float64, runs []Run) {
	if active != portable && len(runs) > 0 {
		addRunsVector(&sums[0], &weights[0], &values[0], &runs[0].Source, len(runs))
		return
	}
	for _, r := range runs {
		for i := range r.Length {
			sums[r.Target+i] += float64(weights[r.Weight+i] * values[r.Source+i])
		}
	}
}

// saturation holds the constants of Saturation, each filling a vector, in the kernel's order. The
// polynomials are the even and odd parts of the [5/5] Padé approximant of 2 to the r.
var saturation = func() (vectors [9][octet]float64) {
	for i, value := range []float64{mostPower, leastPower, rounder, even4, even2, odd5, odd3, odd1, 1} {
		vectors[i] = [octet]float64(slices.Repeat([]float64{value}, octet))
	}
	return vectors
}()

const (
	mostPower, leastPower = 30 * math.Log2E, -64
	// rounder leaves a number that is added to it as an integer in the lowest bits.
	rounder = 3 << 51

	odd1  = math.Ln2 / 2
	even2 = math.Ln2 * math.Ln2 / 9
	odd3  = math.Ln2 * math.Ln2 * math.Ln2 / 72
	even4 = math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 / 1008
	odd5  = math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 / 30240
)

// Saturation returns height·(1 - 2^(rate·x)), or the floor if that is more. The power is right to
// 1e-14 of itself and stops growing at e³⁰.
func Saturation(x, rate, height, floor float64) float64 {
	power := float64(x * rate)
	if !(power < mostPower) {
		power = mostPower
	}
	if power < leastPower {
		power = leastPower
	}
	rounded := power + rounder
	r := power - (rounded - rounder)
	square := r * r
	even := float64((float64(square*even4)+even2)*square) + 1
	odd := float64((float64((float64(square*odd5)+odd3)*square) + odd1) * r)
	above := math.Float64frombits(math.Float64bits(even+odd) + math.Float64bits(rounded)<<52)
	if value := float64((1 - above/(even-odd)) * height); value > floor {
		return value
	}
	return floor
}

// Saturate sets each dst[i] to the Saturation of src[i], which it may replace.
func Saturate(dst, src, rates, heights []float64, floor float64) {
	n, done := len(dst), inVectors(len(dst))
	src, rates, heights = src[:n], rates[:n], heights[:n]
	if done > 0 {
		saturateVector(&dst[0], &src[0], &rates[0], &heights[0], &saturation[0][0], done, floor)
	}
	for i := done; i < n; i++ {
		dst[i] = Saturation(src[i], rates[i], heights[i], floor)
	}
}
