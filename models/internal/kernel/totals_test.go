package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTotalsMatchTheirTwin(t *testing.T) {
	special := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1)}
	sameOnEveryLevel(t, func(r *rand.Rand) (bits []uint64) {
		var totals Totals
		for range 20 {
			values, share := make([]float32, r.IntN(100)), 2*r.Float64()
			for i := range values {
				if values[i] = float32(math.Ldexp(r.NormFloat64(), r.IntN(80))); r.Float64() < share {
					values[i] = float32(special[r.IntN(len(special))])
				}
			}
			e := totals.Add(values)
			sum, magnitude := totals.Sums()
			for _, number := range []float64{float64(e.Low), float64(e.High), float64(e.Finite), sum, magnitude} {
				bits = append(bits, math.Float64bits(number))
			}
		}
		return bits
	})
}

func TestTotalsByHand(t *testing.T) {
	var totals Totals
	e := totals.Add([]float32{1, -2, float32(math.NaN()), 4, float32(math.Inf(1)), 0, 0, 0, -7})
	if sum, magnitude := totals.Sums(); e != (Extent{-7, 4, 7}) || sum != -4 || magnitude != 14 {
		t.Errorf("got %+v, sum %g and magnitude %g", e, sum, magnitude)
	}
}
