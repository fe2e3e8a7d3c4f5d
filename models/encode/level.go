package encode

import "math"

// encodeLevel drives the on line for a positive value and the off line for a negative one, at
// every step for the end of the range. Each spike lies in the middle of an equal share of the steps.
func (s *Settings) encodeLevel(trains Trains, line int, signal []float32) {
	for t, value := range signal {
		off := int(bit(value < 0))
		spikes := int(math.Round(s.clamp(float64(value)) / s.Range[1-off] * float64(s.Steps)))
		for spike := range spikes {
			trains.Set(t*s.Steps+(2*spike+1)*s.Steps/(2*spikes), line+off)
		}
	}
}

func (s *Settings) decodeLevel(values []float32, trains Trains, line int) {
	for t := range values {
		var on, off uint64
		for step := t * s.Steps; step < (t+1)*s.Steps; step++ {
			on, off = on+bit(trains.Has(step, line)), off+bit(trains.Has(step, line+1))
		}
		values[t] = float32((float64(float64(on)*s.Range[1]) + float64(float64(off)*s.Range[0])) / float64(s.Steps))
	}
}
