package encode

import (
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// lowPass returns a Hamming-windowed sinc filter whose sum is 1.
func lowPass(taps int, cutoff float64) []float32 {
	filter, sum := make([]float64, taps), 0.0
	for k := range filter {
		sinc := 1.0
		if angle := math.Pi * cutoff * float64(2*k-taps+1); angle != 0 {
			sinc = math.Sin(angle) / angle
		}
		window := 0.54 - float64(0.46*math.Cos(2*math.Pi*float64(k)/float64(taps-1)))
		// Rounding hides how math.Sin varies between processors.
		filter[k] = math.Round(sinc*window*0x1p24) / 0x1p24
		sum += filter[k]
	}
	normalised := make([]float32, taps)
	for k, tap := range filter {
		normalised[k] = float32(tap / sum)
	}
	return normalised
}

// encodeBSA spikes wherever taking the filter from what is left of a signal brings that closer to
// zero by the threshold times the filter's sum. Near the end only the taps that fit count.
func (e *Encoder) encodeBSA(trains Trains, signals [][]float32) {
	const lanes = kernel.DeconvolveLanes
	s, steps, words := &e.settings, trains.Steps, trains.Words()
	if len(e.residuals) < steps*lanes {
		e.residuals = kernel.Make[float32](steps * lanes)
	}
	low, gain := s.Range[0], 1/(s.Range[1]-s.Range[0])
	for first := 0; first < len(signals); first += lanes {
		var live uint32
		for lane, signal := range signals[first:min(len(signals), first+lanes)] {
			live |= uint32(bit(!isBlank(signal))) << lane
			for t, value := range signal {
				e.residuals[t*lanes+lane] = float32((s.clamp(float64(value)) - low) * gain)
			}
		}
		for t := range steps {
			taps := min(len(e.filter), steps-t)
			spikes := kernel.Deconvolve(e.residuals[t*lanes:], e.filter[:taps], e.margins[taps-1])
			trains.Bits[t*words+first/64] |= uint64(spikes&live) << (first % 64)
		}
	}
}

// margins returns the threshold times the sum of each start of the filter.
func margins(filter []float32, threshold float64) []float32 {
	margins, sum := make([]float32, len(filter)), 0.0
	for k, tap := range filter {
		sum += float64(tap)
		margins[k] = float32(threshold * sum)
	}
	return margins
}

func (e *Encoder) decodeBSA(values []float32, trains Trains, line int, first float32) {
	sums, silent := make([]float64, len(values)+len(e.filter)), true
	low, span := e.settings.Range[0], e.settings.Range[1]-e.settings.Range[0]
	for t := range values {
		if trains.Has(t, line) {
			silent = false
			for k, tap := range e.filter {
				sums[t+k] += float64(tap)
			}
		}
	}
	for t := range values {
		if values[t] = first; !silent {
			values[t] = float32(low + float64(sums[t]*span))
		}
	}
}
