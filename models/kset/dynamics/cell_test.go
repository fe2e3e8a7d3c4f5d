package dynamics

import (
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
)

func TestSigmoid(t *testing.T) {
	for x, want := range map[float64]float64{-1: -0.67382, 0: 0, 1: 1.45414, 2: 3.60677, -2.42597: -1, -1e300: -1, 1e300: 5} {
		near(t, "Q", Q(x, 5), want, 1e-5)
	}
	if Q(0, 5) != 0 || Q(-2.42598, 5) != -1 || Q(-2.42596, 5) <= -1 {
		t.Error("zero or the start of the floor is misplaced")
	}
	slope := func(x, q float64) float64 { return (Q(x+1e-5, q) - Q(x-1e-5, q)) / 2e-5 }
	peak := math.Log(5)
	near(t, "the slope at 0", slope(0, 5), 1, 1e-5)
	near(t, "the steepest slope", slope(peak, 5), 2.24664, 1e-5)
	near(t, "its bound", steepestSlope(5), 2.24664, 1e-5)
	for _, q := range []float64{0.1, 1.824, 5, 50} {
		for x := -10.0; x < 40; x += 0.01 {
			near(t, "Q", Q(x, q), max(-1, -q*math.Expm1(-math.Expm1(min(x, 30))/q)), 1e-12)
			if slope(x, q) > steepestSlope(q)+1e-6 {
				t.Fatalf("with q %g the slope at %g exceeds its bound", q, x)
			}
		}
	}
}

func TestStepResponseOfOneCell(t *testing.T) {
	const a, b = 0.22, 0.72
	for integrator, tolerance := range map[string]float64{ZOH: 1e-14, Extrapolated: 1e-14, Adaptive: 1e-9, RK4: 1e-6} {
		trace := hold(t, start(t, build(t, "k0", "", 0), Settings{Integrator: integrator}), 1, 10)
		for i, x := range trace {
			time := float64(i+1) / 10
			near(t, integrator, x, 1-(b*math.Exp(-a*time)-a*math.Exp(-b*time))/(b-a), tolerance)
		}
		for step, want := range map[int]float64{10: 0.05854, 50: 0.53269, 100: 0.84077} {
			near(t, integrator, trace[step-1], want, 1e-5)
		}
	}
}

func TestOnsetOfOscillationInALoop(t *testing.T) {
	const threshold = 5.57828
	ring := func(gain float64) (growth, frequency float64) {
		s := start(t, wire(2, circuit.Link{To: 1, Weight: 1}, circuit.Link{From: 1, Weight: -gain}), Settings{Integrator: RK4, StepMS: 0.05})
		hold(t, s, 1e-5, 1)
		hold(t, s, 0, 100)
		// Each window is a whole number of periods, near enough, and holds many peaks.
		early, late := hold(t, s, 0, 1000), hold(t, s, 0, 1000)
		return slices.Max(late) / slices.Max(early), hertz(late, 0.05)
	}
	below, _ := ring(threshold - 1e-5)
	above, frequency := ring(threshold + 1e-5)
	if below >= 1 || above <= 1 {
		t.Errorf("a ripple grows by %g below the threshold and by %g above it", below, above)
	}
	near(t, "the frequency", frequency, 63.34, 0.01)
}

func TestGate(t *testing.T) {
	c, exact := build(t, "kii", "gate", 0), Settings{Integrator: Adaptive}
	trace := hold(t, start(t, c, exact), 1, 50)
	for step, want := range map[int]float64{100: 0.128423, 200: 0.560162, 500: 0.623042} {
		near(t, "E1", trace[step-1], want, 1e-5)
	}
	s := start(t, c, exact)
	first, off, second := settled(t, s, 1), settled(t, s, 0), settled(t, s, 1)
	near(t, "the deviation without input", deviation(off), 0, 0.01)
	for _, on := range [][]float64{first, second} {
		near(t, "the frequency", hertz(on, 0.1), 66.35, 0.05)
		near(t, "the least", slices.Min(on), -1.2246, 1e-4)
		near(t, "the most", slices.Max(on), 1.1320, 1e-4)
		near(t, "the deviation", deviation(on), 0.827, 0.005)
	}
}

func TestBulb(t *testing.T) {
	s := start(t, build(t, "kii", "bulb", 0), Settings{Integrator: Adaptive})
	on, off := settled(t, s, 1), settled(t, s, 0)
	near(t, "the frequency", hertz(on, 0.1), 73.74, 0.01)
	near(t, "the least", slices.Min(on), -1.2655, 1e-4)
	near(t, "the most", slices.Max(on), 1.0924, 1e-4)
	near(t, "the rest", off[len(off)-1], -0.0091, 1e-4)
}

func TestPublishedSets(t *testing.T) {
	offAndOn := func(set string) (off, on []float64) {
		s := start(t, build(t, "kii", set, 0), Settings{Integrator: RK4})
		on = settled(t, s, 1)
		return settled(t, s, 0), on
	}
	off, on := offAndOn("p1")
	near(t, "p1 without input", hertz(off, 0.1), 43.08, 0.01)
	near(t, "p1 with input", hertz(on, 0.1), 45.75, 0.01)
	off, on = offAndOn("p2")
	near(t, "the deviation of p2 without input", deviation(off), 0, 0.01)
	near(t, "the deviation of p2 with input", deviation(on), 0, 0.01)
	off, on = offAndOn("p3")
	near(t, "p3 without input", mean(off), 6, 0.01)
	near(t, "p3 with input", mean(on), 7, 0.01)
}
