package recording

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// decodeByDefinition decodes the number at the start of stored in the plainest way.
func decodeByDefinition(s Storage, stored []byte) float32 {
	var word [8]byte
	size := copy(word[:], stored[:s.Number.Size()])
	if s.BigEndian {
		slices.Reverse(word[:size])
	}
	bits, unused := binary.LittleEndian.Uint64(word[:]), 64-8*size
	number := float64(bits)
	switch s.Number {
	case Float32:
		number = float64(math.Float32frombits(uint32(bits)))
	case Float64:
		number = math.Float64frombits(bits)
	case Int8, Int16, Int24, Int32, Int64:
		number = float64(int64(bits<<unused) >> unused)
	}
	return float32(float64(number*s.Gain) + s.Offset)
}

func TestDecodingFollowsItsDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for trial := range 2000 {
		s := Storage{Number(trial % int(Float64+1)), r.IntN(2) == 0, r.NormFloat64(), r.NormFloat64()}
		size, width, frames := s.Number.Size(), 1+r.IntN(5), r.IntN(1+r.IntN(700))
		stored := make([]byte, frames*width*size)
		for i := range stored {
			stored[i] = byte(r.Uint32())
		}
		check := func(samples []float32, first, step int) {
			for i, got := range samples {
				if want := decodeByDefinition(s, stored[(first+i*step)*size:]); math.Float32bits(got) != math.Float32bits(want) {
					t.Fatalf("%+v: sample %d of %d in steps of %d is %v, want %v", s, i, len(samples), step, got, want)
				}
			}
		}
		all, runs, channels := make([]float32, frames*width), [][]float32{make([]float32, frames), make([]float32, frames)}, []int{width - 1, r.IntN(width)}
		s.Decode(all, stored)
		check(all, 0, 1)
		s.DecodeFrames(runs, stored, width, channels)
		for i, channel := range channels {
			check(runs[i], channel, width)
		}
	}
}

func BenchmarkDecoding(b *testing.B) {
	const width, frames = 64, 1024
	for _, number := range []Number{Int16, Int24, Float32, Float64} {
		s, stored := Storage{Number: number, Gain: 0.1}, make([]byte, width*frames*number.Size())
		all, header := make([]float32, width*frames), Header{Channels: make([]Channel, width)}
		runs, channels := slices.Collect(slices.Chunk(all, frames)), header.All()
		b.Run(fmt.Sprint("packed ", number.Size()), func(b *testing.B) {
			for b.Loop() {
				s.Decode(all, stored)
			}
		})
		b.Run(fmt.Sprint("frames ", number.Size()), func(b *testing.B) {
			for b.Loop() {
				s.DecodeFrames(runs, stored, width, channels)
			}
		})
	}
}
