package kernel

// forCount chooses AVX-512 only if the numbers fill its vectors, which a lone KII's four do not.
func forCount[Kernel any](count int, withAVX512, withAVX2 Kernel) Kernel {
	if count%octet != 0 {
		return withAVX2
	}
	return forActive(withAVX512, withAVX2)
}

func approachVector(dst, base, gains, to, from *float64, count int) {
	forCount(count, approachAVX512, approachAVX2)(dst, base, gains, to, from, count)
}

func addStripVector(sums, weights, values *float64, sources *int32, count int) {
	forActive(addStripAVX512, addStripAVX2)(sums, weights, values, sources, count)
}

func saturateVector(dst, src, rates, heights, constants *float64, count int, floor float64) {
	forCount(count, saturateAVX512, saturateAVX2)(dst, src, rates, heights, constants, count, floor)
}

func addRunsVector(sums, weights, values *float64, runs *int32, count int) {
	forActive(addRunsAVX512, addRunsAVX2)(sums, weights, values, runs, count)
}
