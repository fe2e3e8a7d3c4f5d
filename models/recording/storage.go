package recording

import (
	"encoding/binary"
	"math"
)

// Number is a type that files store samples in.
type Number int

// The types of stored samples.
const (
	Uint8 Number = iota
	Int8
	Uint16
	Int16
	Int24
	Uint32
	Int32
	Uint64
	Int64
	Float32
	Float64
)

// Size returns the bytes of one number.
func (n Number) Size() int { return [...]int{1, 1, 2, 2, 3, 4, 4, 8, 8, 4, 8}[n] }

// Storage says how a file's bytes become samples: number × Gain + Offset, rounded once.
type Storage struct {
	Number       Number
	BigEndian    bool
	Gain, Offset float64
}

// Decode fills samples from the start of stored.
func (s Storage) Decode(samples []float32, stored []byte) {
	size := s.Number.Size()
	for i := range samples {
		var word [8]byte
		for b, value := range stored[i*size:][:size] {
			if s.BigEndian {
				b = size - 1 - b
			}
			word[b] = value
		}
		bits, unused := binary.LittleEndian.Uint64(word[:]), 64-8*size
		var number float64
		switch s.Number {
		case Float32:
			number = float64(math.Float32frombits(uint32(bits)))
		case Float64:
			number = math.Float64frombits(bits)
		case Int8, Int16, Int24, Int32, Int64:
			number = float64(int64(bits<<unused) >> unused)
		default:
			number = float64(bits)
		}
		samples[i] = float32(float64(number*s.Gain) + s.Offset)
	}
}

// DecodeFrames fills samples[i] with channel channels[i] of the frames, each of width numbers, at
// the start of stored.
func (s Storage) DecodeFrames(samples [][]float32, stored []byte, width int, channels []int) {
	size := s.Number.Size()
	for i, channel := range channels {
		for frame := range samples[i] {
			s.Decode(samples[i][frame:frame+1], stored[(frame*width+channel)*size:])
		}
	}
}
