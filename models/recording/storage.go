package recording

import "github.com/lesionlab/lesionlab/models/internal/kernel"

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

func (s Storage) stored() kernel.Stored {
	return kernel.Stored{
		Size: s.Number.Size(), BigEndian: s.BigEndian, Float: s.Number == Float32 || s.Number == Float64,
		Unsigned: s.Number == Uint8 || s.Number == Uint16 || s.Number == Uint32 || s.Number == Uint64,
	}
}

// Decode fills samples from the start of stored.
func (s Storage) Decode(samples []float32, stored []byte) {
	s.stored().Decode(samples, stored, s.Number.Size(), s.Gain, s.Offset)
}

// DecodeFrames fills samples[i] with channel channels[i] of the frames, each of width numbers, at
// the start of stored.
func (s Storage) DecodeFrames(samples [][]float32, stored []byte, width int, channels []int) {
	// A tile of frames stays in the first-level cache while each channel is taken from them.
	const tileBytes = 24 << 10
	number, frames := s.stored(), 0
	tile := max(64, tileBytes/(width*number.Size)&^31)
	for _, run := range samples {
		frames = max(frames, len(run))
	}
	for first := 0; first < frames; first += tile {
		for i, channel := range channels {
			if run := samples[i]; first < len(run) {
				number.Decode(run[first:min(first+tile, len(run))], stored[(first*width+channel)*number.Size:], width*number.Size, s.Gain, s.Offset)
			}
		}
	}
}
