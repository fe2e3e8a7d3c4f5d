package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestPopulationKernelsMatchTheirTwins(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []int32 {
		n := 1 + r.IntN(150)
		m, weights := randomMatrix[float64](r, 7, n+StripWidth), randomMatrix[float64](r, n, StripWidth)
		Approach(m.Row(0)[:n], m.Row(0), m.Row(1), m.Row(2)[1:], m.Row(3))
		rates, sources := make([]float64, n), make([]int32, n)
		for i := range n {
			rates[i], sources[i] = r.NormFloat64()/3, r.Int32N(int32(n))
		}
		(&Populations{m.Row(3)[:n], rates, m.Row(2)[:n], m.Row(1)[:n]}).Emit(m.Row(4), m.Row(5), weights.Values)
		AddStrip((*[StripWidth]float64)(m.Row(6)), weights.Values, m.Row(3), sources[1:])
		AddPooled(m.Row(2), m.Row(3)[:n], 0.3)
		length := 1 + r.Int32N(int32(n))
		AddRuns(m.Row(0), weights.Values, m.Row(1), []Run{{Source: 3, Target: 1, Weight: 2, Length: length}, {Target: 5, Length: int32(n)}})
		return View[int32](m.Values)
	})
}

func TestSaturationIsAccurate(t *testing.T) {
	for x := -80.0; x < 60; x += 0.013 {
		power := math.Exp2(min(x, 30*math.Log2E))
		if got := saturate(x, 1); math.Abs(got-(1-power)) > 1e-14*max(1, power) {
			t.Fatalf("at %g: got %g, want %g", x, got, 1-power)
		}
	}
}
