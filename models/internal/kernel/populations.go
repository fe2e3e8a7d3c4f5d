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

// AddPooled adds to each sum the weight times the total of all the values but its own.
func AddPooled(sums, values []float64, weight float64) {
	whole, done, total := len(values)&^(octet-1), 0, 0.0
	for _, value := range values[whole:] {
		total += value
	}
	if sums = sums[:len(values)]; active != portable && whole > 0 {
		addPooledVector(&sums[0], &values[0], whole, weight, &total)
		done = whole
	} else {
		var l [octet]float64
		for i, value := range values[:whole] {
			l[i%octet] += value
		}
		total += ((l[0] + l[4]) + (l[2] + l[6])) + ((l[1] + l[5]) + (l[3] + l[7]))
	}
	for i := done; i < len(values); i++ {
		sums[i] += float64(weight * (total - values[i]))
	}
}

// saturation holds the constants of Sigmoid, each filling a vector, in the kernel's order. The
// polynomials are the even and odd parts of the [5/5] Padé approximant of 2 to the r.
var saturation = func() (vectors [10][octet]float64) {
	for i, value := range []float64{mostPower, leastPower, rounder, even4, even2, odd5, odd3, odd1, 1, -1} {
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

// saturate returns 1 - 2^(rate·x). The power is right to 1e-14 of itself and stops growing at e³⁰.
func saturate(x, rate float64) float64 {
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
	return 1 - above/(even-odd)
}

// Sigmoid returns height·(1 - 2^(outerRate·(1 - 2^(innerRate·x)))), or -1 if that is more.
func Sigmoid(x, innerRate, outerRate, height float64) float64 {
	return max(saturate(saturate(x, innerRate), outerRate)*height, -1)
}

// Populations holds, for each of some cells, what turns its two modes into its output. All are equally long.
type Populations struct{ Blends, InnerRates, OuterRates, Heights []float64 }

// Emit sets each state to slow + blend·(slow - fast) and each output to its Sigmoid. modes has the
// slow ones and then the fast.
func (p *Populations) Emit(outputs, states, modes []float64) {
	n := len(p.Blends)
	done := inVectors(n)
	if outputs, states, modes = outputs[:n], states[:n], modes[:2*n]; done > 0 {
		p.emitVector(&outputs[0], &states[0], &modes[0], &modes[n], done)
	}
	for i := done; i < n; i++ {
		p.EmitOne(i, outputs, states, modes)
	}
}

// EmitOne is Emit for a single cell.
func (p *Populations) EmitOne(i int, outputs, states, modes []float64) {
	states[i] = modes[i] + float64(p.Blends[i]*(modes[i]-modes[len(p.Blends)+i]))
	outputs[i] = Sigmoid(states[i], p.InnerRates[i], p.OuterRates[i], p.Heights[i])
}
