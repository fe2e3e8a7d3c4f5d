package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestExpEachMatchesItsTwin(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []int32 {
		values := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), -745.13, -745.14, 709.78, 709.79}
		for range r.IntN(300) {
			values = append(values, r.NormFloat64(), 500*r.NormFloat64(), -700-50*r.Float64())
		}
		ExpEach(values)
		return View[int32](values)
	})
}

func TestLogEachIsLog(t *testing.T) {
	var got, want []float64
	for base := 1e-300; base < 1e300; base *= 7.3 {
		got, want = append(got, base), append(want, Log(base))
	}
	if LogEach(got); !slices.Equal(got, want) {
		t.Error("the logarithms differ")
	}
}
