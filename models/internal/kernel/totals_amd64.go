package kernel

func addTotalsVector(t *Totals, values []float32, e *Extent) {
	add := addTotalsAVX2
	if active == avx512 && len(values)%Lanes == 0 {
		add = addTotalsAVX512
	}
	add(&t.sums[0], &t.magnitudes[0], &values[0], len(values)/totalLanes, &e.Low, &e.High, &e.Finite)
}
