package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestCascadeMatchesItsTwin(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []float32 {
		frames := randomMatrix[float32](r, 1+r.IntN(300), Lanes).Values
		sections := make([]Biquad, r.IntN(5))
		for i := range sections {
			sections[i] = Biquad{r.Float64(), r.Float64(), r.Float64(), r.Float64() - 0.5, r.Float64() / 2}
		}
		delays, filtered := make([]Delays, len(sections)), make([]float32, len(frames))
		Cascade(filtered, frames, sections, delays, false)
		Cascade(filtered, filtered, sections, delays, true)
		return filtered
	})
}

func TestTransposeMatchesItsTwin(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []float32 {
		rows, columns := 1+r.IntN(50), 1+r.IntN(50)
		src, dst := randomMatrix[float32](r, rows, columns), NewMatrix[float32](columns, rows)
		src.Columns = columns
		Transpose(dst, src)
		if dst.Row(columns - 1)[0] != src.Row(0)[columns-1] {
			t.Fatal("the corners were not exchanged")
		}
		return dst.Values
	})
}

func TestUnpaddedRowsMatchTheirTwins(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []float64 {
		n := 1 + r.IntN(100)
		rows, sums := randomMatrix[float32](r, 3, n), randomMatrix[float64](r, 1, n).Values
		AddConstant(rows.Row(0), rows.Row(1)[:n], r.Float32())
		SubtractAndScale(rows.Row(0)[:n], rows.Row(2), r.Float32())
		AddWidened(sums, rows.Row(0)[:n])
		return sums
	})
}
