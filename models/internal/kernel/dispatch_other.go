//go:build !amd64

package kernel

// Other architectures run the portable twins, so nothing below detect is called.

func detect() instructions { return portable }

func multiplyVector[T Number](Matrix[T], factors[T], Matrix[T]) {}
func addRowVector[T Integer]([]T, []T, T)                       {}
func nonNegativeVector[T Integer]([]uint64, []T)                {}

func addMagnitudesVector(_, _ []float32)           {}
func roundToStepsVector(_, _ []float32, _ []int32) {}

func (*Selector[T]) addSelectedVector(Matrix[T], []uint64, Matrix[T]) {}

const hasBytePermutes = false

func settleSmallVector(*Small, []uint64, []int, []uint64, []int16, []int16) uint64 { return 0 }

func laneProductVector(_, _, _, _ *Grid)    {}
func logisticVector([]float32)              {}
func mulLogisticSlopeVector(_, _ []float32) {}
func subtractVector(_, _, _ []float32)      {}
func addProductsVector(_, _, _ []float32)   {}
