//go:build !amd64

package kernel

func cascadeVector(_, _ []float32, _ []Biquad, _ []Delays, _ bool) {}
func transposeVector(_, _ Matrix[float32], _, _ int)               {}
func addConstantVector(_, _ []float32, _ float32)                  {}
func addWidenedVector([]float64, []float32)                        {}
func subtractAndScaleVector(_, _ []float32, _ float32)             {}
