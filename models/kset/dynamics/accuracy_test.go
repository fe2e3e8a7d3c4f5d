package dynamics

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
)

func TestErrorsAndFrequenciesOfTheIntegrators(t *testing.T) {
	c := build(t, "kii", "gate", 0)
	for _, row := range []struct {
		stepMS float64
		// These are for delta, zoh, extrapolated, async and rk4. An error of 0 stands for under 1e-8.
		errors, frequencies []float64
	}{
		{1, []float64{3.0, 1.6, 0.56, 0.4, 2.8e-3}, []float64{52.7, 53.0, 63.9}},
		{0.5, []float64{2.0, 1.3, 0.12, 0.03, 1.8e-4}, []float64{58.0, 58.5, 65.9}},
		{0.1, []float64{0.29, 0.22, 4.4e-3, 9e-3, 3.1e-7}, []float64{64.3, 64.6, 66.3}},
		{0.01, []float64{0.023, 0.019, 4.4e-5, 2e-4, 0}, []float64{66.1, 66.2, 66.3}},
	} {
		exact := hold(t, start(t, c, Settings{Integrator: Adaptive, StepMS: row.stepMS}), 1, 100)
		for k, method := range []Settings{{Integrator: Delta}, {Integrator: ZOH}, {Integrator: Extrapolated}, {Firing: Async}, {Integrator: RK4}} {
			method.StepMS = row.stepMS
			name, s, want := fmt.Sprint(method), start(t, c, method), row.errors[k]
			if method.Firing == Async {
				// One order of firing can be lucky, so take the geometric mean of many.
				var logarithms []float64
				for replicate := range 20 {
					s.Reset(seeded(replicate))
					logarithms = append(logarithms, math.Log(rms(hold(t, s, 1, 100), exact)))
				}
				near(t, name+" log error", mean(logarithms), math.Log(want), math.Log(3))
				continue
			}
			near(t, name+" error", rms(hold(t, s, 1, 100), exact), want, max(0.2*want, 1e-8))
			if k >= len(row.frequencies) {
				continue
			}
			s.Reset(seeded(0))
			near(t, name+" frequency", hertz(settled(t, s, 1), row.stepMS), row.frequencies[k], 0.1)
			tooCoarse := map[string]float64{Delta: 0.1, ZOH: 0.5, Extrapolated: 1}[method.Integrator]
			if persists := deviation(settled(t, s, 0)) > 0.1; persists != (row.stepMS >= tooCoarse) {
				t.Errorf("%s: that it oscillates without input is %t", name, persists)
			}
		}
	}
}

func TestPiazentinsKIII(t *testing.T) {
	for level, want := range map[float64]float64{0: 43.1, 1: 45.6} {
		s := start(t, build(t, "kiii", "piazentin", 16), Settings{})
		hold(t, s, 1, 1)
		near(t, "the frequency", hertz(settled(t, s, level), 0.1), want, 0.3)
		// Perfect synchrony is unstable here, which gives a positive exponent without chaos, so break it.
		steady := Segment{DurationMS: 3000, Input: slices.Repeat([]float64{level}, 16)}
		play(t, s, Segment{DurationMS: 10, Input: steady.Input, Noise: 0.1})
		play(t, s, steady)
		near(t, "the exponent", exponent(t, s, steady), 0, 2)
	}
}

func TestChaoticKIII(t *testing.T) {
	for _, method := range []Settings{{}, {StepMS: 0.25}, {Integrator: RK4, StepMS: 0.25}} {
		s := start(t, build(t, "kiii", "chaotic", 0), method)
		hold(t, s, 1, 1)
		hold(t, s, 0, 2000)
		near(t, "the deviation", deviation(hold(t, s, 0, 10000)), 0.33, 0.03)
		perSecond := exponent(t, s, Segment{DurationMS: 20000})
		t.Logf("%v: %.3g per second", method, perSecond)
		if perSecond <= 5 {
			t.Errorf("%v: the exponent is %g per second", method, perSecond)
		}
		hold(t, s, 1, 2000)
		driven := hold(t, s, 1, 2000)
		near(t, "the driven frequency", hertz(driven, s.settings.StepMS), 44.75, 0.3)
		near(t, "the driven deviation", deviation(driven), 0.91, 0.01)
	}
}

func exponent(t *testing.T, s *Simulator, segment Segment) float64 {
	t.Helper()
	perSecond, err := s.Lyapunov(segment)
	if err != nil {
		t.Fatal(err)
	}
	return perSecond
}

func TestExponentsThatAreKnown(t *testing.T) {
	// A lone cell forgets at its slower rate, whatever noise the twins share.
	for _, method := range everyMethod {
		want := -220.0
		if method.Integrator == Delta {
			want = 1e4 * math.Log(1-0.022)
		}
		near(t, fmt.Sprint(method), exponent(t, start(t, wire(1), method), Segment{DurationMS: 300, Noise: 0.5}), want, 0.01)
	}
	// With delayed feedback it is the real root of (λ+a)(λ+b) = ab·w·exp(-λd).
	const root, delay = -0.02, 20
	weight := (root + 0.22) * (root + 0.72) / (0.22 * 0.72) * math.Exp(root*delay)
	for _, method := range []Settings{{}, {Integrator: RK4}} {
		s := start(t, wire(1, circuit.Link{Weight: weight, DelayMS: delay}), method)
		near(t, "the delayed exponent", exponent(t, s, Segment{DurationMS: 4000}), 1000*root, 0.01)
	}
	s := start(t, build(t, "kii", "gate", 0), Settings{})
	settled(t, s, 1)
	near(t, "the exponent of a limit cycle", exponent(t, s, Segment{DurationMS: 4000, Input: []float64{1}}), 0, 0.5)
	s.SetWeights(nil, []int32{1, 2, 3}, 1)
	near(t, "the exponent of the one cell left", exponent(t, s, Segment{DurationMS: 300}), -220, 0.01)
}
