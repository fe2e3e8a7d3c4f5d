//go:build !amd64

package kernel

func leakVector([]int32, []uint64, int32, int32, int32)       {}
func listBitsVector([]uint32, []uint64, []uint64, uint32) int { return 0 }
func fillVector([]int32, []uint32, int32)                     {}
func (*Bundles) addVector([]int32, []uint32)                  {}
func (Rows) addVector([]int32, []uint32, uint)                {}

func (Rows) addAndDepressVector([]int32, []uint32, []int32, int64)      {}
func (*Columns) potentiateVector(Rows, []uint32, []int32, int64, int32) {}
