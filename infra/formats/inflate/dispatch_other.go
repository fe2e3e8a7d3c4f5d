//go:build !amd64

package inflate

var accelerated = false

func decodeCommon(_ *[4]uint64, _, _ *byte, _, _ *uint32, _, _, _ int) {}
