//go:build !amd64

package kernel

func (Stored) decodeVector([]float32, []byte, int, float64, float64) int { return 0 }
