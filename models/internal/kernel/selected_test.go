package kernel

import (
	"math/rand/v2"
	"testing"
)

func testSelected[T Integer](t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []T {
		rows, words := 1+r.IntN(9), 1+r.IntN(4)
		bits := make([]uint64, rows*words)
		for w := range bits {
			bits[w] = r.Uint64()
		}
		dst := randomMatrix[T](r, rows, words*WordLength)
		new(Selector[T]).AddSelected(dst, bits, randomMatrix[T](r, dst.Columns, dst.Columns))
		return dst.Values
	})
}

func TestSelectionMatchesItsTwin(t *testing.T) {
	t.Run("int16", testSelected[int16])
	t.Run("int32", testSelected[int32])
}
