//go:build !amd64

package kernel

func deconvolveVector([]float32, []float32, float32) uint32 { return 0 }
