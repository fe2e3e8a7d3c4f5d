package kernel

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Stored is a way to keep a number in Size bytes.
type Stored struct {
	Size                       int
	Float, Unsigned, BigEndian bool
}

// decodeLanes is the number of samples that the vector kernels decode at a time.
const decodeLanes = 8

// Decode sets each sample to number × gain + offset, worked out in float64. The numbers lie stride
// bytes apart, from the start of source.
func (s Stored) Decode(samples []float32, source []byte, stride int, gain, offset float64) {
	done := 0
	// The vector kernels serve the numbers that fit an int32 or a float32.
	if active != portable && len(samples) >= decodeLanes && (s.Size < 4 || s.Size == 4 && !s.Unsigned) {
		done = s.decodeVector(samples, source, stride, gain, offset)
	}
	if done < len(samples) {
		s.decodePortable(samples[done:], source[done*stride:], stride, gain, offset)
	}
}

func (s Stored) decodePortable(samples []float32, source []byte, stride int, gain, offset float64) {
	_ = source[(len(samples)-1)*stride+s.Size-1]
	unused := uint(64-8*s.Size) & 63
	// word returns a number's bytes, from the most significant, at the top of 64 bits.
	word := func(i int) (word uint64) {
		if rest := source[i*stride:]; len(rest) >= 8 {
			word = binary.LittleEndian.Uint64(rest)
		} else {
			for b, value := range rest {
				word |= uint64(value) << (8 * b)
			}
		}
		if s.BigEndian {
			return bits.ReverseBytes64(word)
		}
		return word << unused
	}
	scaled := func(number float64) float32 { return float32(float64(number*gain) + offset) }
	switch {
	case s.Float && s.Size == 4:
		for i := range samples {
			samples[i] = scaled(float64(math.Float32frombits(uint32(word(i) >> 32))))
		}
	case s.Float:
		for i := range samples {
			samples[i] = scaled(math.Float64frombits(word(i)))
		}
	case s.Unsigned:
		for i := range samples {
			samples[i] = scaled(float64(word(i) >> unused))
		}
	default:
		for i := range samples {
			samples[i] = scaled(float64(int64(word(i)) >> unused))
		}
	}
}
