package encode

// spreadSpikes returns the steps of each number of spikes: the middles of equal shares of the time.
func spreadSpikes(steps int) [][]int16 {
	byCount := make([][]int16, steps+1)
	for spikes := range byCount {
		byCount[spikes] = make([]int16, spikes)
		for spike := range spikes {
			byCount[spikes][spike] = int16((2*spike + 1) * steps / (2 * spikes))
		}
	}
	return byCount
}

// encodeLevel drives the on line for a positive value and the off line for a negative one, at
// every step for the end of the range.
func (e *Encoder) encodeLevel(trains Trains, line int, signal []float32) {
	s, words := &e.settings, trains.Words()
	for t, value := range signal {
		clamped := s.clamp(float64(value))
		off := bit(clamped < 0)
		spikes := int(float64(clamped/s.Range[1-off]*float64(s.Steps)) + 0.5)
		bits, spike := trains.Bits[t*s.Steps*words+line/64:], uint64(1)<<((uint64(line)+off)%64)
		for _, step := range e.stepsByCount[spikes] {
			bits[int(step)*words] |= spike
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
