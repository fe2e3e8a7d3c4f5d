package kernel

func addMagnitudesVector(sums, row []float32) {
	if lines := len(row) / Pad[float32](1); active == avx512 {
		addMagnitudesAVX512(&sums[0], &row[0], lines)
	} else {
		addMagnitudesAVX2(&sums[0], &row[0], lines)
	}
}

func roundToStepsVector(row, scales []float32, sums []int32) {
	if lines := len(row) / Pad[float32](1); active == avx512 {
		roundToStepsAVX512(&row[0], &scales[0], &sums[0], lines)
	} else {
		roundToStepsAVX2(&row[0], &scales[0], &sums[0], lines)
	}
}
