package encode

import "math"

// lowPass returns a Hamming-windowed sinc filter whose sum is 1.
func lowPass(taps int, cutoff float64) []float64 {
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
	for k := range filter {
		filter[k] /= sum
	}
	return filter
}

// encodeBSA spikes wherever taking the filter from what is left of the signal brings that closer
// to zero by the threshold.
func (e *Encoder) encodeBSA(trains Trains, line int, signal []float32) {
	s := &e.settings
	e.residual = e.residual[:0]
	for _, value := range signal {
		e.residual = append(e.residual, (s.clamp(float64(value))-s.Range[0])/(s.Range[1]-s.Range[0]))
	}
	for t := range signal {
		filter := e.filter[:min(len(e.filter), len(signal)-t)]
		ahead := e.residual[t:][:len(filter)]
		var with, without float64
		for k, tap := range filter {
			with += math.Abs(ahead[k] - tap)
			without += math.Abs(ahead[k])
		}
		if with <= without-s.Threshold {
			trains.Set(t, line)
			for k, tap := range filter {
				ahead[k] -= tap
			}
		}
	}
}

func (e *Encoder) decodeBSA(values []float32, trains Trains, line int, first float32) {
	sums, silent := make([]float64, len(values)+len(e.filter)), true
	low, span := e.settings.Range[0], e.settings.Range[1]-e.settings.Range[0]
	for t := range values {
		if trains.Has(t, line) {
			silent = false
			for k, tap := range e.filter {
				sums[t+k] += tap
			}
		}
	}
	for t := range values {
		if values[t] = first; !silent {
			values[t] = float32(low + float64(sums[t]*span))
		}
	}
}
