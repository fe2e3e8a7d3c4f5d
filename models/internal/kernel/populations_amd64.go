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

func (p *Populations) emitVector(outputs, states, slow, fast *float64, count int) {
	forCount(count, emitAVX512, emitAVX2)(outputs, states, slow, fast, &p.Blends[0], &p.InnerRates[0], &p.OuterRates[0], &p.Heights[0], &saturation[0][0], count)
}

func addPooledVector(sums, values *float64, count int, weight float64, total *float64) {
	if active == avx512 { // a call through a variable would move total to the heap
		addPooledAVX512(sums, values, count, weight, total)
	} else {
		addPooledAVX2(sums, values, count, weight, total)
	}
}

func addRunsVector(sums, weights, values *float64, runs *int32, count int) {
	forActive(addRunsAVX512, addRunsAVX2)(sums, weights, values, runs, count)
}
