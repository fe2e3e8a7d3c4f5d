package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestDeconvolveMatchesItsTwin(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []int32 {
		taps := 1 + r.IntN(40)
		residuals, filter := randomMatrix[float32](r, taps, DeconvolveLanes).Values, randomMatrix[float32](r, 1, taps).Values[:taps]
		spikes := Deconvolve(residuals, filter, -33*float32(taps))
		return append(View[int32](residuals), int32(spikes))
	})
}
