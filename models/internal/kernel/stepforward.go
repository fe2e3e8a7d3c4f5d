package kernel

// stepForwardLanes is how many signals the vector kernel follows at once. Their spikes fill half a word.
const stepForwardLanes = 16

// StepForward follows each of some equally long signals with a baseline that starts at its first
// value. When signal i is more than the threshold above its baseline, that rises by the threshold
// and bit 2i of the step is set; when below, it falls and bit 2i+1 is set. Each step takes whole
// words of bits, which must start clear.
func StepForward(bits []uint64, signals [][]float32, threshold float32) {
	if len(bits) == 0 {
		return
	}
	words, steps := (2*len(signals)+63)/64, len(signals[0])
	_ = bits[words*steps-1]
	for first := 0; first < len(signals); first += stepForwardLanes {
		group := signals[first:min(len(signals), first+stepForwardLanes)]
		var baselines [stepForwardLanes]float32
		for i, signal := range group {
			baselines[i] = signal[:steps:len(signal)][0]
		}
		done := 0
		if active != portable {
			done = stepForwardVector(bits, words, first, group, &baselines, threshold)
		}
		for i, signal := range group {
			line, baseline := 2*(first+i), baselines[i]
			for t := done; t < steps; t++ {
				if signal[t] > baseline+threshold {
					baseline += threshold
					bits[t*words+line/64] |= 1 << (line % 64)
				} else if signal[t] < baseline-threshold {
					baseline -= threshold
					bits[t*words+line/64] |= 2 << (line % 64)
				}
			}
		}
	}
}
