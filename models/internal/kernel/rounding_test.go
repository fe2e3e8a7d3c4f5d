package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestRoundingMatchesItsTwins(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []int32 {
		rows := randomMatrix[float32](r, 4, 1+r.IntN(100))
		rows.Row(0)[0], rows.Row(1)[0] = 2.5, 1 // a tie, which goes to the even integer
		AddMagnitudes(rows.Row(3), rows.Row(0))
		RoundToSteps(rows.Row(0), rows.Row(1), View[int32](rows.Row(2)))
		return View[int32](rows.Values)
	})
}
