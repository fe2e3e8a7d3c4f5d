package single

import (
	"math/bits"

	"github.com/lesionlab/lesionlab/models/random"
)

// Rates are chances of a spike in a millisecond, out of 2³⁰. Slopes are their change in one.
const (
	certain     = 1 << 30
	topRate     = certain * 90 / 1000        // 90 Hz
	topSlope    = certain * 1800 / 1_000_000 // 1800 Hz/s
	slopeChange = certain * 360 / 1_000_000
	// longestSilence, in ms, forces a spike.
	longestSilence = 50
	groupSize      = 64
)

// background is Poisson inputs whose rates wander.
type background struct {
	inputs []wanderer
	stream random.Stream
	firing []uint32
}

type wanderer struct{ rate, slope, silence int32 }

func newBackground(inputs int, stream random.Stream) *background {
	b := &background{inputs: make([]wanderer, inputs)}
	for i := range b.inputs {
		b.inputs[i] = wanderer{int32(stream.Below(topRate)), int32(stream.Below(2*topSlope) - topSlope), int32(stream.Below(longestSilence))}
	}
	b.stream = stream
	return b
}

// millisecond returns the inputs that fire in the next one.
func (b *background) millisecond() []uint32 {
	b.firing = b.firing[:0]
	var draws [groupSize]uint32
	for first := 0; first < len(b.inputs); first += groupSize {
		group := b.inputs[first:min(first+groupSize, len(b.inputs))]
		stream := b.stream
		for i := 0; i < groupSize; i += 2 {
			word := stream.Uint64()
			draws[i], draws[i+1] = uint32(word), uint32(word>>32)
		}
		b.stream = stream
		for fired := wander(group, &draws); fired != 0; fired &= fired - 1 {
			b.firing = append(b.firing, uint32(first+len(group)-1-bits.TrailingZeros64(fired)))
		}
	}
	return b.firing
}

// wander advances a group and returns a bit for each input that fires, the last input's lowest.
// Half of a draw decides the spike and half changes the slope. Most of a run is spent here, so
// chance decides no branch and no address.
func wander(group []wanderer, draws *[groupSize]uint32) (fired uint64) {
	for i, draw := range draws[:len(group)] {
		input := &group[i]
		// Each term is negative when it causes a spike, and fires is then all ones.
		fires := ((int32(draw>>2) - input.rate) | (longestSilence - 1 - input.silence)) >> 31
		fired += fired - uint64(fires)
		input.silence = (input.silence + 1) &^ fires
		change := int32(int64(int16(draw)|1) * slopeChange >> 15)
		input.slope = clamp(input.slope+change, -topSlope, topSlope)
		input.rate = clamp(input.rate+input.slope, 0, topRate)
	}
	return fired
}

func clamp(value, low, high int32) int32 { return min(max(value, low), high) }

// block appends a block's spikes of the inputs from first on. The others wander unheard.
func (b *background) block(spikes []spike, first uint32) []spike {
	for start := 0; start < blockTicks; start += ticksPerMillisecond {
		for _, input := range b.millisecond() {
			if input >= first {
				spikes = append(spikes, spike{uint32(start + b.stream.Below(ticksPerMillisecond)), input})
			}
		}
	}
	return spikes
}
