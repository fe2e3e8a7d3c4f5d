//go:build !amd64

package kernel

func approachVector(_, _, _, _, _ *float64, _ int)            {}
func addStripVector(_, _, _ *float64, _ *int32, _ int)        {}
func saturateVector(_, _, _, _, _ *float64, _ int, _ float64) {}
func addRunsVector(_, _, _ *float64, _ *int32, _ int)         {}
