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

	segment int
	// basis has the windowed cosine and sine of each bin, side by side. For the few dozen bins of
	// EEG, a product with it is quicker than an FFT.
	basis, centred, parts kernel.Matrix[float32]
	scales                []float64
}

// NewWelch prepares for segments of that many samples, and for frequencies up to highest Hz.
func NewWelch(rate float64, segment int, highest float64) (*Welch, error) {
	const maxWeights = 1 << 24
	w := &Welch{Resolution: rate / float64(segment), segment: segment}
	w.Bins = int(min(float64(segment/2), highest/w.Resolution+1e-9)) + 1
	if segment < 2 || w.Bins < 1 || segment > maxWeights/w.Bins {
		return nil, fmt.Errorf("cannot take spectra up to %g Hz from segments of %d samples at %g Hz", highest, segment, rate)
	}
	w.basis = kernel.NewMatrix[float32](segment, 2*w.Bins)
	w.centred, w.parts = kernel.NewMatrix[float32](lanes, segment), kernel.NewMatrix[float32](lanes, 2*w.Bins)
	sines, cosines := make([]float64, segment), make([]float64, segment)
	for i := range sines {
		sines[i], cosines[i] = math.Sincos(2 * math.Pi * float64(i) / float64(segment))
	}
	energy := 0.0
	for i := range segment {
		hann, row := (1-cosines[i])/2, w.basis.Row(i)
		energy += float64(hann * hann)
		for bin := range w.Bins {
			row[2*bin], row[2*bin+1] = float32(hann*cosines[i*bin%segment]), float32(hann*sines[i*bin%segment])
		}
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
				run := samples[s*hop:][:w.segment]
				// The mean is found after a shift, lest it be rounded at the size of an offset.
				centred := w.centred.Row(i)[:w.segment]
				kernel.AddConstant(centred, run, -run[0])
				kernel.AddConstant(centred, centred, -mean(centred))
			}
			clear(w.parts.Values)
			kernel.MulAdd(w.parts.Slice(0, len(group)), w.centred, w.basis)
			for i := range group {
				parts, sums := w.parts.Row(i), density[(first+i)*w.Bins:][:w.Bins]
				for bin, scale := range w.scales {
					cosine, sine := float64(parts[2*bin]), float64(parts[2*bin+1])
					sums[bin] += (float64(cosine*cosine) + float64(sine*sine)) * scale / float64(segments)
				}
			}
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
