package kernel

func addTotalsVector(t *Totals, values []float32, e *Extent) {
	addTotalsAVX2(&t.sums[0], &t.magnitudes[0], &values[0], len(values)/totalLanes, &e.Low, &e.High, &e.Finite)
}
