package encode

// encodeChanges compares each value with the mean of the window before it. With a window of 1 it
// is the threshold encoder.
func encodeChanges(trains Trains, line int, signal []float32, window int, threshold float64) {
	bits, words, shift := trains.Bits[line/64:], trains.Words(), uint(line)%64
	sum, limit := float64(signal[0]), threshold
	count := 1.0
	for t := 1; t < len(signal); t++ {
		value := float64(signal[t])
		// Both sides are multiplied by the count, which spares a division.
		excess := float64(value*count) - sum
		bits[t*words] |= (bit(excess > limit) | bit(excess < -limit)<<1) << shift
		if t < window {
			count++
			limit = threshold * count
		} else {
			sum -= float64(signal[t-window])
		}
		sum += value
	}
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// decodeChanges rounds as the step-forward baseline does, and so retraces it exactly.
func decodeChanges(values []float32, trains Trains, line int, level, threshold float32) {
	changes, words := [4]float32{0, threshold, -threshold, 0}, trains.Words()
	for t := range values {
		level += changes[trains.Bits[t*words+line/64]>>(line%64)&3]
		values[t] = level
	}
}
