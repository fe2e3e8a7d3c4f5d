package random_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/random"
)

func newStream(replicate int) random.Stream {
	return random.Replicate(1, replicate).Stream(random.For("test"))
}

func TestZeroStreamIsSplitMix64(t *testing.T) {
	var stream random.Stream
	for _, want := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if got := stream.Uint64(); got != want {
			t.Errorf("got %#x, want %#x", got, want)
		}
	}
}

func TestNeighbouringStreamsShareNoDraws(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range uint64(20) {
		for replicate := range 20 {
			source := random.Replicate(seed, replicate)
			for _, part := range []random.Source{source, source.Part(0), source.Part(1), source.Part(0).Part(1), source.Part(1).Part(0)} {
				for _, purpose := range []string{"cues", "prune"} {
					stream := part.Stream(random.For(purpose))
					for range 20 {
						seen[stream.Uint64()] = true
					}
				}
			}
		}
	}
	if want := 20 * 20 * 5 * 2 * 20; len(seen) != want {
		t.Errorf("%d distinct draws of %d", len(seen), want)
	}
}

func TestEveryPermutationIsEquallyLikely(t *testing.T) {
	const replicates = 48_000
	shares := map[[4]uint32]float64{}
	for replicate := range replicates {
		items, stream := [4]uint32{0, 1, 2, 3}, newStream(replicate)
		stream.Shuffle(items[:], 0, len(items))
		shares[items] += 1.0 / replicates
	}
	expect.AllNear(t, "shares", slices.Sorted(maps.Values(shares)), slices.Repeat([]float64{1.0 / 24}, 24), 4*math.Sqrt(1.0/24/replicates))
}

func TestShuffleInStagesEqualsPlainFisherYates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.OneOf(rapid.IntRange(1, 200), rapid.IntRange(4090, 4100)).Draw(t, "size")
		got, want, staged, plain := make([]uint32, size), make([]uint32, size), newStream(0), newStream(0)
		random.Ascending(got)
		pause := rapid.IntRange(0, size).Draw(t, "pause")
		staged.Shuffle(got, 0, pause)
		staged.Shuffle(got, pause, size)
		for i := range want {
			want[i] = uint32(i)
		}
		for i := range want {
			j := i + plain.Below(size-i)
			want[i], want[j] = want[j], want[i]
		}
		if !slices.Equal(got, want) || staged != plain {
			t.Fatalf("got %v, want %v, and the streams in step", got, want)
		}
	})
}

func TestScrambleDrawsATruncatedNormal(t *testing.T) {
	const draws = 2_000_000
	z, stream := slices.Repeat([]float64{1}, draws), newStream(0)
	stream.Scramble(z, 0.5)
	for i, factor := range z {
		z[i] = (factor - 1) / 0.5
	}
	mean, variance := stat.MeanVariance(z, nil)
	expect.Near(t, "mean", mean, 0, 4*math.Sqrt(0.2911/draws))
	expect.Near(t, "variance", variance, 0.2911, 4*0.283/math.Sqrt(draws)) // z² has a deviation of 0.283
	slices.Sort(z)
	if z[0] < -1 || z[draws-1] > 1 {
		t.Errorf("z runs from %g to %g", z[0], z[draws-1])
	}
	normal := distuv.UnitNormal.CDF
	for _, point := range []float64{-0.95, -0.5, 0, 0.3, 0.8} {
		below, _ := slices.BinarySearch(z, point)
		expect.Near(t, fmt.Sprint("share below ", point), float64(below)/draws, (normal(point)-normal(-1))/(normal(1)-normal(-1)), 2/math.Sqrt(draws))
	}
}
