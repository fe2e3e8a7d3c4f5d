package kernel

import "unsafe"

// stepForwardVector returns how many steps it took: all but the last few. Lanes beyond the group
// repeat its signals, and their bits are masked.
func stepForwardVector(bits []uint64, words, first int, group [][]float32, baselines *[stepForwardLanes]float32, threshold float32) int {
	blocks := len(group[0]) / 4
	if blocks == 0 {
		return 0
	}
	var signals [stepForwardLanes]*float32
	for lane := range signals {
		signals[lane] = &group[lane%len(group)][0]
	}
	halves := (*byte)(unsafe.Add(unsafe.Pointer(&bits[0]), first/4))
	stepForwardAVX2(halves, words*8, &signals, baselines, threshold, 1<<(2*len(group))-1, blocks)
	return blocks * 4
}
