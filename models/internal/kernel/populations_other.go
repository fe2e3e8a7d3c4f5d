//go:build !amd64

package kernel

func approachVector(_, _, _, _, _ *float64, _ int)                {}
func addStripVector(_, _, _ *float64, _ *int32, _ int)            {}
func (*Populations) emitVector(_, _, _, _ *float64, _ int)        {}
func addPooledVector(_, _ *float64, _ int, _ float64, _ *float64) {}
func addRunsVector(_, _, _ *float64, _ *int32, _ int)             {}
