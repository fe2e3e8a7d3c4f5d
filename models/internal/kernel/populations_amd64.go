package kernel

func approachVector(dst, base, gains, to, from *float64, count int) {
	approachAVX2(dst, base, gains, to, from, count)
}

func addStripVector(sums, weights, values *float64, sources *int32, count int) {
	addStripAVX2(sums, weights, values, sources, count)
}

func saturateVector(dst, src, rates, heights, constants *float64, count int, floor float64) {
	saturateAVX2(dst, src, rates, heights, constants, count, floor)
}
