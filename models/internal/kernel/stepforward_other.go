//go:build !amd64

package kernel

func stepForwardVector([]uint64, int, int, [][]float32, *[stepForwardLanes]float32, float32) int {
	return 0
}
