package recording

import (
	"encoding/binary"
	"math"
	"slices"

	"golang.org/x/sys/cpu"
)

// LittleFloats is the storage that AppendFloats writes.
var LittleFloats = Storage{Number: Float32, Gain: 1}

// AppendFloats appends samples as little-endian float32.
func AppendFloats(stored []byte, samples []float32) []byte {
	if !cpu.IsBigEndian {
		return append(stored, bytesOf(samples)...)
	}
	start := len(stored)
	stored = slices.Grow(stored, 4*len(samples))[:start+4*len(samples)]
	for i, sample := range samples {
		binary.LittleEndian.PutUint32(stored[start+4*i:], math.Float32bits(sample))
	}
	return stored
}
