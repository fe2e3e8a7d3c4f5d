//go:build !amd64

package kernel

func addSignedVector([]float32, *Grid, *Grid, []uint64, int, *Grid) {}
