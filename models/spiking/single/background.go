package single

import "github.com/lesionlab/lesionlab/models/random"

// Rates are chances of a spike in a millisecond, out of 2³⁰. Slopes are their change in one.
const (
	certain     = 1 << 30
	topRate     = certain * 90 / 1000        // 90 Hz
	topSlope    = certain * 1800 / 1_000_000 // 1800 Hz/s
	slopeChange = certain * 360 / 1_000_000
	// longestSilence, in ms, forces a spike.
	longestSilence = 50
)

// background is Poisson inputs whose rates wander.
type background struct {
	inputs []wanderer
	stream random.Stream
	firing []uint32
}

type wanderer struct{ rate, slope, silence int32 }

func newBackground(inputs int, stream random.Stream) *background {
	b := &background{inputs: make([]wanderer, inputs), firing: make([]uint32, inputs)}
	for i := range b.inputs {
		b.inputs[i] = wanderer{int32(stream.Below(topRate)), int32(stream.Below(2*topSlope) - topSlope), int32(stream.Below(longestSilence))}
	}
	b.stream = stream
	return b
}

// millisecond returns the inputs that fire in the next one. Most of a run is spent here, so the
// loop has no branch that chance decides.
func (b *background) millisecond() []uint32 {
	stream, firing, count := b.stream, b.firing, 0
	for i := range b.inputs {
		input, bits := &b.inputs[i], stream.Uint64()
		// Each term is negative when it causes a spike, and fires is then all ones.
		fires := ((int32(bits>>34) - input.rate) | (longestSilence - 1 - input.silence)) >> 31
		firing[count] = uint32(i)
		count -= int(fires)
		input.silence = (input.silence + 1) &^ fires
		change := int32(uint64(uint32(bits))*(2*slopeChange+1)>>32) - slopeChange
		input.slope = clamp(input.slope+change, -topSlope, topSlope)
		input.rate = clamp(input.rate+input.slope, 0, topRate)
	}
	b.stream = stream
	return firing[:count]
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
