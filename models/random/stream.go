// Package random gives each replicate its own streams of random numbers.
//
// A stream depends only on the seed, the replicate and what it is for, so no result depends on
// how work is divided or on what else ran.
package random

import (
	"hash/fnv"
	"math"
	"math/bits"
	"sync"
)

// Purpose separates the streams of one replicate.
type Purpose uint64

// For returns the purpose of that name.
func For(name string) Purpose {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name)) // hashes never fail
	return Purpose(hash.Sum64())
}

// Source identifies what streams are drawn for: a replicate, or a part of one.
type Source uint64

// Replicate returns the source of one replicate of a study.
func Replicate(seed uint64, replicate int) Source {
	return Source(mix(seed + increment)).Part(replicate)
}

// Part returns the source of a numbered part, such as a fold or a cue.
func (s Source) Part(index int) Source {
	return Source(mix(uint64(s) ^ mix(uint64(index+1)*increment)))
}

// Stream starts the stream that serves purpose from its beginning.
func (s Source) Stream(purpose Purpose) Stream { return Stream{mix(uint64(s) + uint64(purpose))} }

// Stream is a SplitMix64 generator. It is one word, so restarting it for every condition is free.
type Stream struct{ state uint64 }

const increment = 0x9e3779b97f4a7c15

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() uint64 {
	s.state += increment
	return mix(s.state)
}

// Float64 returns a uniform number in [0, 1).
func (s *Stream) Float64() float64 { return float64(s.Uint64()>>11) / (1 << 53) }

// Below returns a uniform integer in [0, n), with a bias under n/2⁶⁴.
func (s *Stream) Below(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// Shuffle continues a Fisher–Yates shuffle of items, fixing the positions from done up to end.
// A prefix therefore does not depend on how far the shuffle is later taken.
func (s *Stream) Shuffle(items []uint32, done, end int) {
	// Drawing a batch of partners first lets the swaps' cache misses overlap.
	var partners [64]uint32
	local := *s // kept in a register
	for ; done < end; done += len(partners) {
		batch := partners[:min(len(partners), end-done)]
		for k := range batch {
			batch[k] = uint32(done + k + local.Below(len(items)-done-k))
		}
		for k, j := range batch {
			items[done+k], items[j] = items[j], items[done+k]
		}
	}
	*s = local
}

// Ascending fills items with 0, 1, 2 and so on, ready to be shuffled.
func Ascending(items []uint32) {
	for i := copy(items, ascending[:]); i < len(items); i++ {
		items[i] = uint32(i)
	}
}

var ascending = func() (items [4096]uint32) {
	for i := range items {
		items[i] = uint32(i)
	}
	return items
}()

// Scramble multiplies each value by its own 1 + σz, where z is standard normal given |z| ≤ 1.
func (s *Stream) Scramble(values []float64, sigma float64) {
	local, quantiles := *s, truncatedQuantiles()
	for i := range values {
		draw := local.Uint64()
		cell, within := draw>>(64-quantileBits), float64(uint32(draw))/(1<<32)
		z := quantiles[cell] + float64(within*(quantiles[cell+1]-quantiles[cell]))
		values[i] *= 1 + float64(sigma*z)
	}
	*s = local
}

const quantileBits = 10

// truncatedQuantiles tabulates the inverse distribution of z, which is so nearly straight that
// interpolation is within 2e-6. That replaces redrawing, and the logarithm a normal draw needs.
var truncatedQuantiles = sync.OnceValue(func() *[1<<quantileBits + 1]float64 {
	const withinOneSigma = 0.6826894921370859
	var table [1<<quantileBits + 1]float64
	for i := range table {
		share := float64(2*i-1<<quantileBits) / (1 << quantileBits)
		// Rounding to float32 hides last-bit differences between processors.
		table[i] = float64(float32(math.Sqrt2 * math.Erfinv(share*withinOneSigma)))
	}
	return &table
})
