//go:build !amd64

package kernel

func expEachVector([]float64) int { return 0 }
