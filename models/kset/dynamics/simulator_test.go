package dynamics

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
	"github.com/lesionlab/lesionlab/models/random"
)

func TestEveryLayoutSumsItsLinks(t *testing.T) {
	stream := seeded(0)
	tangle := wire(37)
	for range 400 { // enough to repeat some links
		tangle.Links = append(tangle.Links, circuit.Link{From: int32(stream.Below(37)), To: int32(stream.Below(37))})
	}
	for _, c := range []*circuit.Circuit{tangle, wire(3), build(t, "kii-array", "bulb", 21), build(t, "kiii", "piazentin", 7)} {
		s, weights, kept := start(t, c, Settings{}), make([]float64, len(c.Links)), make([]float64, len(c.Links))
		for i := range weights {
			weights[i] = stream.Normal()
		}
		s.SetWeights(weights, nil, 1)
		if s.Weights(kept); !slices.Equal(kept, weights) {
			t.Error("the weights changed in being stored")
		}
		for i := range s.outputs {
			s.outputs[i] = stream.Normal()
		}
		_, sources := newDelayLines(c.Links, s.settings, len(c.Cells))
		want := make([]float64, len(c.Cells))
		for i, link := range c.Links {
			want[link.To] += weights[i] * s.outputs[sources[i]]
		}
		s.gather()
		for i := range want {
			near(t, "the sum", s.drive[i], want[i], 1e-12)
			near(t, "the lone sum", s.coupling.sumInto(uint32(i), s.outputs), want[i], 1e-12)
		}
	}
}

func TestPooledArraysSumAsTheirLinksDo(t *testing.T) {
	for _, c := range []*circuit.Circuit{build(t, "kii-array", "bulb", 21), build(t, "kii-array", "gate", 64), build(t, "kiii", "piazentin", 17)} {
		s, weights, stream := start(t, c, Settings{}), make([]float64, len(c.Links)), random.Stream{}
		s.Weights(weights)
		for _, isPruned := range []bool{false, true} {
			if isPruned {
				weights[s.pooling.pools[1].links[5]] = 0
			}
			if s.SetWeights(weights, nil, 1); s.pooling.isLevel == isPruned {
				t.Fatalf("%d cells: with pruning %t, pooling is too", len(c.Cells), isPruned)
			}
			for i := range s.outputs {
				s.outputs[i] = stream.Normal()
			}
			s.gather()
			for cell, drive := range s.drive {
				near(t, "the sum", drive, s.coupling.sumInto(uint32(cell), s.outputs), 1e-12)
			}
		}
	}
}

func TestADelayShiftsTheResponse(t *testing.T) {
	for _, method := range []Settings{{}, {Integrator: Delta}, {Integrator: ZOH}, {Integrator: RK4}} {
		c := wire(4, circuit.Link{To: 1, Weight: 1}, circuit.Link{To: 2, Weight: 1, DelayMS: 0.1}, circuit.Link{To: 3, Weight: 1, DelayMS: 2.52})
		traces, err := start(t, c, method).Run(Segment{DurationMS: 20, Input: []float64{1}}, []int32{1, 2, 3})
		if err != nil {
			t.Fatal(err)
		}
		tolerance := 0.0
		if method.Integrator == RK4 {
			tolerance = 1e-4 // it interpolates only what is delayed
		}
		near(t, "the error after one step", rms(traces[1][1:], traces[0]), 0, tolerance)
		near(t, "the error after 25 steps", rms(traces[2][25:], traces[0]), 0, tolerance)
	}
}

func TestRunsCarryOnAndResetsForget(t *testing.T) {
	for _, method := range fixedMethods {
		s := start(t, build(t, "kiii", "chaotic", 0), method)
		part := func(durationMS float64) []float64 {
			return play(t, s, Segment{DurationMS: durationMS, Input: []float64{0.5}, Noise: 0.1})
		}
		whole := part(100)
		if s.Reset(seeded(0)); !slices.Equal(append(part(37), part(63)...), whole) {
			t.Errorf("%v: two parts differ from the whole", method)
		}
		if s.Reset(seeded(1)); slices.Equal(part(100), whole) {
			t.Errorf("%v: another stream gave the same noise", method)
		}
		want := int64(3000)
		if method.Integrator == RK4 {
			want *= 4
		}
		if s.Evaluations() != want {
			t.Errorf("%v: %d evaluations, want %d", method, s.Evaluations(), want)
		}
	}
}

// The digest was recorded from this code. It must hold on every processor, and under
// GODEBUG=cpu.avx2=off.
func TestChaosHasTheSameBitsEverywhere(t *testing.T) {
	digest := fnv.New64a()
	for _, method := range fixedMethods {
		for _, cells := range []int{1, 6} {
			s := start(t, build(t, "kiii", "chaotic", cells), method)
			learning := &Learning{Rule: Oja, Rate: 1e-4, Cap: 0.2, MeanMS: 50}
			trace := play(t, s, Segment{DurationMS: 500, Noise: 0.05, Learning: learning})
			_, _ = fmt.Fprintf(digest, "%x %x", trace[len(trace)-1], exponent(t, s, Segment{DurationMS: 50}))
		}
	}
	trace := hold(t, start(t, build(t, "kii-array", "bulb", 6), Settings{Integrator: Adaptive}), 1, 50)
	_, _ = fmt.Fprintf(digest, "%x", trace)
	if got := digest.Sum64(); got != 0x272a8aa1d75f212d {
		t.Errorf("the digest is %#x", got)
	}
}

func TestLostCellsAndSensitivity(t *testing.T) {
	c := wire(3, circuit.Link{To: 1, Weight: 1}, circuit.Link{From: 1, To: 2, Weight: 1})
	for _, method := range everyMethod {
		s := start(t, c, method)
		final := func(lost []int32, sensitivity float64, want ...float64) {
			s.SetWeights(nil, lost, sensitivity)
			hold(t, s, 1, 200)
			for i := range want {
				near(t, fmt.Sprint(method, " cell ", i), s.x[i], want[i], 1e-9)
			}
		}
		final(nil, 0.5, 1, Q(0.5, 5), Q(0.5*Q(0.5, 5), 5))
		final([]int32{1}, 1, 1, 0, 0)
		final([]int32{0}, 1, 0, 0, 0)
		final(nil, 1, 1, Q(1, 5), Q(Q(1, 5), 5))
	}
}

func TestNoiseKeepsItsPowerAtEveryStep(t *testing.T) {
	// White noise of intensity D gives x the variance D·ab/(2(a+b)).
	want := math.Sqrt(noiseStepMS * 0.22 * 0.72 / (2 * 0.94))
	for _, stepMS := range []float64{0.05, 0.25, 0.5} {
		trace := play(t, start(t, wire(1), Settings{StepMS: stepMS}), Segment{DurationMS: 20000, Noise: 1})
		near(t, "the deviation", deviation(trace), want, 0.05*want)
	}
}
