package single

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// Input comes in blocks, each as long as the pattern.
const (
	blockMilliseconds = 50
	blockTicks        = blockMilliseconds * ticksPerMillisecond
	blocksPerSecond   = 1000 / blockMilliseconds
	// noisePerTick is every input's chance of a further spike: 10 Hz.
	noisePerTick = 10.0 / (1000 * ticksPerMillisecond)
)

var forBackground, forPresentations = random.For("single background"), random.For("single presentations")

// drawPattern freezes a block of background, so that nothing but repetition sets it apart.
func drawPattern(inputs int, stream random.Stream) []spike {
	b := newBackground(inputs, stream)
	for range 1000 { // until the rates have forgotten how they began
		b.millisecond()
	}
	return b.block(nil, 0)
}

// stimulus is endless input that holds a pattern. It works one block ahead, because jitter can
// carry a spike of the pattern into the block before.
type stimulus struct {
	*DetectSettings
	pattern    []spike
	background *background
	stream     random.Stream
	jitters    []int32
	noiseless  float64 // the chance of a tick without noise
	// spikes holds the block that is due and the next two; presents says whether the next has the pattern.
	spikes   [3][]spike
	presents bool
}

func newStimulus(s *DetectSettings, pattern []spike, source random.Source) *stimulus {
	st := &stimulus{
		DetectSettings: s, pattern: pattern, stream: source.Stream(forPresentations),
		background: newBackground(s.Inputs, source.Stream(forBackground)),
		jitters:    normalQuantiles(*s.Jitter * ticksPerMillisecond),
		noiseless:  kernel.Exp(-noisePerTick * float64(s.Inputs)),
	}
	st.spikes[0] = st.background.block(nil, 0)
	return st
}

// next adds a block to the activity, and reports whether it holds the pattern.
func (s *stimulus) next(activity *engine.Activity) bool {
	present := s.presents
	// Never twice running, so the other blocks need a higher chance.
	s.presents = !present && s.stream.Float64() < s.Frequency/(1-s.Frequency)
	replaced := 0
	if s.presents {
		replaced = s.involvedInputs()
		for _, frozen := range s.pattern {
			tick := blockTicks + frozen.tick + uint32(s.jitters[s.stream.Below(len(s.jitters))])
			s.spikes[tick/blockTicks] = append(s.spikes[tick/blockTicks], spike{tick % blockTicks, frozen.input})
		}
	}
	s.spikes[1] = s.background.block(s.spikes[1], uint32(replaced))
	due := s.spikes[0]
	for tick := range uint32(blockTicks) {
		// The number of draws whose product stays above this bound is Poisson.
		for product := s.stream.Float64(); product > s.noiseless; product *= s.stream.Float64() {
			due = append(due, spike{tick, uint32(s.stream.Below(s.Inputs))})
		}
	}
	extend(activity, due, blockTicks)
	s.spikes = [3][]spike{s.spikes[1], s.spikes[2], due[:0]}
	return present
}

// normalQuantiles returns evenly spaced quantiles of a normal distribution over whole ticks,
// shorter than a block either way.
func normalQuantiles(deviation float64) []int32 {
	if deviation == 0 {
		return []int32{0}
	}
	cumulative, total := make([]float64, 2*blockTicks-1), 0.0
	for i := range cumulative {
		z := float64(i-(blockTicks-1)) / deviation
		total += kernel.Exp(-z * z / 2)
		cumulative[i] = total
	}
	quantiles := make([]int32, 4096)
	for i := range quantiles {
		place, _ := slices.BinarySearch(cumulative, total*(float64(i)+0.5)/float64(len(quantiles)))
		quantiles[i] = int32(place - (blockTicks - 1))
	}
	return quantiles
}
