package signal

import (
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// Welch estimates power spectral density as scipy.signal.welch does by default: Hann segments that
// overlap by half, each less its mean. It is not safe for concurrent use.
type Welch struct {
	// Bins is the number of frequencies. They start at 0 and lie Resolution Hz apart.
	Bins       int
	Resolution float64

	segment        int
	window, scaled []float32
	classes        []binClass
	scales         []float64
}

// binClass takes the Fourier transform at every bin, or at every other one. For the few dozen bins of
// EEG a matrix product is quicker than an FFT, and two symmetries spare three quarters of it: an even
// segment's halves enter as their sum or difference, and cosines and sines mirror about the middle.
type binClass struct {
	first, step int
	// Each has an item for the cosines and one for the sines.
	basis, folded, parts [2]kernel.Matrix[float32]
}

// NewWelch prepares for segments of that many samples, and for frequencies up to highest Hz.
func NewWelch(rate float64, segment int, highest float64) (*Welch, error) {
	const maxWeights = 1 << 24
	w := &Welch{Resolution: rate / float64(segment), segment: segment}
	w.Bins = int(min(float64(segment/2), highest/w.Resolution+1e-9)) + 1
	if segment < 2 || w.Bins < 1 || segment > maxWeights/w.Bins {
		return nil, fmt.Errorf("cannot take spectra up to %g Hz from segments of %d samples at %g Hz", highest, segment, rate)
	}
	// Angles are in half steps, since the middle may lie between two samples.
	sines, cosines := make([]float64, 2*segment), make([]float64, 2*segment)
	for i := range sines {
		sines[i], cosines[i] = math.Sincos(math.Pi * float64(i) / float64(segment))
	}
	energy := 0.0
	for i := range segment {
		hann := (1 - cosines[2*i]) / 2
		w.window, energy = append(w.window, float32(hann)), energy+float64(hann*hann)
	}
	w.scaled = make([]float32, segment)
	for first, step := 0, 2-segment%2; first < min(step, w.Bins); first++ {
		c, length, bins := binClass{first: first, step: step}, segment/step, (w.Bins-first+step-1)/step
		for kind, wave := range [][]float64{cosines, sines} {
			basis := kernel.NewMatrix[float32]((length+1)/2, bins)
			for i := range basis.Rows {
				fromMiddle, row := length-1-2*i, basis.Row(i)
				for k := range bins {
					if row[k] = float32(wave[fromMiddle*(first+k*step)%len(wave)]); fromMiddle == 0 {
						row[k] /= 2 // the middle sample is folded onto itself
					}
				}
			}
			c.basis[kind], c.folded[kind], c.parts[kind] = basis, kernel.NewMatrix[float32](lanes, basis.Rows), kernel.NewMatrix[float32](lanes, bins)
		}
		w.classes = append(w.classes, c)
	}
	for bin := range w.Bins {
		sides := 2.0
		if bin == 0 || 2*bin == segment {
			sides = 1
		}
		w.scales = append(w.scales, sides/(rate*energy))
	}
	return w, nil
}

// Power fills density with Bins values for each signal in turn, in squared units per Hz. The
// signals are equally long, and at least one segment.
func (w *Welch) Power(density []float64, signals [][]float32) {
	clear(density)
	for first := 0; first < len(signals); first += lanes {
		group, hop := signals[first:min(first+lanes, len(signals))], w.segment-w.segment/2
		segments := max(0, len(group[0])-w.segment)/hop + 1
		for s := range segments {
			for i, samples := range group {
				w.fold(i, samples[s*hop:][:w.segment])
			}
			for k := range w.classes {
				w.classes[k].addPower(density[first*w.Bins:][:len(group)*w.Bins], w.Bins)
			}
		}
		for i := range group {
			for bin, scale := range w.scales {
				density[(first+i)*w.Bins+bin] *= scale / float64(segments)
			}
		}
	}
}

// fold centres and windows a segment, and makes it a row of each class.
func (w *Welch) fold(row int, run []float32) {
	// The mean is found after a shift, lest it be rounded at the size of an offset.
	x, window := w.scaled, w.window[:len(w.scaled)]
	kernel.AddConstant(x, run, -run[0])
	centre := mean(x)
	at := func(i int) float32 { return float32((x[i] - centre) * window[i]) }
	even := &w.classes[0]
	length, sums, differences := w.segment/even.step, even.folded[0].Row(row), even.folded[1].Row(row)
	if even.step == 1 {
		for i := range (length + 1) / 2 {
			a, b := at(i), at(length-1-i)
			sums[i], differences[i] = a+b, a-b
		}
		return
	}
	odd := &w.classes[len(w.classes)-1] // with a single bin there is none, and the even rows overwrite these
	oddSums, oddDifferences := odd.folded[0].Row(row), odd.folded[1].Row(row)
	for i := range (length + 1) / 2 {
		a, b, c, d := at(i), at(length-1-i), at(length+i), at(2*length-1-i)
		oddSums[i], oddDifferences[i] = (a-c)+(b-d), (a-c)-(b-d)
		sums[i], differences[i] = (a+c)+(b+d), (a+c)-(b+d)
	}
}

// addPower adds the squared transform of the folded rows to sums, which has so many bins for each.
func (c *binClass) addPower(sums []float64, bins int) {
	rows := len(sums) / bins
	for kind, parts := range c.parts {
		clear(parts.Values)
		kernel.MulAdd(parts.Slice(0, rows), c.folded[kind], c.basis[kind])
	}
	for i := range rows {
		cosines, sines, own := c.parts[0].Row(i), c.parts[1].Row(i), sums[i*bins:][:bins]
		for k, bin := 0, c.first; bin < bins; k, bin = k+1, bin+c.step {
			cosine, sine := float64(cosines[k]), float64(sines[k])
			own[bin] += float64(cosine*cosine) + float64(sine*sine)
		}
	}
}

func mean(values []float32) float32 {
	var a, b, c, d float32
	rest := values
	for ; len(rest) >= 4; rest = rest[4:] {
		a, b, c, d = a+rest[0], b+rest[1], c+rest[2], d+rest[3]
	}
	for _, value := range rest {
		a += value
	}
	return (a + b + c + d) / float32(len(values))
}
