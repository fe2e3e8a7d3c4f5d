package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestStepForwardMatchesItsTwin(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []uint64 {
		signals, steps := make([][]float32, 1+r.IntN(80)), r.IntN(70)
		for i := range signals {
			for range steps {
				// Whole tenths often tie with the baseline.
				values := [...]float64{r.NormFloat64(), float64(r.IntN(9)) / 10, float64(r.IntN(9)) / 10, math.NaN()}
				signals[i] = append(signals[i], float32(values[r.IntN(31)/10]))
			}
		}
		bits := make([]uint64, (2*len(signals)+63)/64*steps)
		StepForward(bits, signals, 0.1)
		return bits
	})
}
