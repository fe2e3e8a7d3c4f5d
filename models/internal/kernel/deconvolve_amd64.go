package kernel

func deconvolveVector(residuals, filter []float32, margin float32) uint32 {
	return deconvolveAVX2(&residuals[0], &filter[0], len(filter), margin)
}
