package ridge

import (
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

type float interface{ float32 | float64 }

// Products are taken a band of rows and a panel of terms at a time, so that they stay in cache.
// Both are whole cache lines, and neither changes the order of any sum.
const (
	band  = 32
	panel = 128
)

// part returns some rows and columns of m, sharing their memory.
func part[T float](m kernel.Matrix[T], top, bottom, left, right int) kernel.Matrix[T] {
	return kernel.Matrix[T]{Values: m.Values[top*m.Stride+left:], Rows: bottom - top, Columns: right - left, Stride: m.Stride}
}

func transpose[T float](dst, src kernel.Matrix[T]) {
	if narrow, isNarrow := any(src).(kernel.Matrix[float32]); isNarrow {
		kernel.Transpose(any(dst).(kernel.Matrix[float32]), narrow)
		return
	}
	for i := range src.Rows {
		for j, value := range src.Row(i) {
			dst.Values[j*dst.Stride+i] = value
		}
	}
}

// inverseRoot returns the lower triangle R for which RᵀR = (zᵀz + λ)⁻¹, z having side columns.
func inverseRoot[T float](z kernel.Matrix[T], side int, lambda float64) kernel.Matrix[T] {
	upper := kernel.NewMatrix[T](side, side)
	for first := 0; first < z.Rows; first += panel {
		end := min(first+panel, z.Rows)
		for top := 0; top < side; top += band {
			terms := part(z, first, end, top, z.Columns)
			kernel.MulAddTransposed(part(upper, top, min(top+band, side), top, upper.Columns), terms, terms)
		}
	}
	factorise(upper, lambda)
	return invertTransposed(upper)
}

// factorise replaces the upper triangle of a by Cholesky's U, for which UᵀU = a + λ. The kernels
// only add, so each row is negated before the rows above are taken from it.
func factorise[T float](a kernel.Matrix[T], lambda float64) {
	for top := 0; top < a.Rows; top += band {
		bottom := min(top+band, a.Rows)
		for i := top; i < bottom; i++ {
			multiply(a.Row(i)[top:], -1)
		}
		for first := 0; first < top; first += panel {
			above := part(a, first, min(first+panel, top), top, a.Columns)
			kernel.MulAddTransposed(part(a, top, bottom, top, a.Columns), above, above)
		}
		for i := top; i < bottom; i++ {
			kernel.MulAddTransposed(part(a, i, i+1, top, a.Columns), part(a, top, i, i, i+1), part(a, top, i, top, a.Columns))
			row := a.Row(i)
			pivot := math.Sqrt(lambda + max(-float64(row[i]), 0)) // only rounding could take it below λ
			clear(row[top:i])
			multiply(row[i:], T(-1/pivot))
			row[i] = T(pivot)
		}
	}
}

// invertTransposed returns the inverse of the transpose of an upper triangle.
func invertTransposed[T float](upper kernel.Matrix[T]) kernel.Matrix[T] {
	lower := kernel.NewMatrix[T](upper.Rows, upper.Rows)
	substitute := func(top, bottom, first, end int) {
		reach := kernel.Pad[T](end)
		kernel.MulAddTransposed(part(lower, top, bottom, 0, reach), part(upper, first, end, top, bottom), part(lower, first, end, 0, reach))
	}
	for top := 0; top < upper.Rows; top += band {
		bottom := min(top+band, upper.Rows)
		for first := 0; first < top; first += panel {
			substitute(top, bottom, first, min(first+panel, top))
		}
		for i := top; i < bottom; i++ {
			substitute(i, i+1, top, i)
			row := lower.Row(i)[:i+1]
			row[i] = -1
			multiply(row, -1/upper.Row(i)[i])
		}
	}
	return lower
}

func multiply[T float](values []T, factor T) {
	for i := range values {
		values[i] *= factor
	}
}

// applyRows returns m·vector.
func applyRows[T float](m kernel.Matrix[T], vector []float64) []float64 {
	converted, products := convert[T](vector), make([]float64, m.Rows)
	for i := range products {
		products[i] = Dot(converted, m.Row(i))
	}
	return products
}

// combineRows returns the first columns of factors·m.
func combineRows[T float](m kernel.Matrix[T], factors []float64, columns int) []float64 {
	sums, converted := kernel.NewMatrix[T](1, columns), convert[T](factors)
	for first := 0; first < m.Rows; first += band {
		kernel.MulAdd(sums, kernel.Matrix[T]{Values: converted[first:]}, m.Slice(first, min(first+band, m.Rows)))
	}
	return convert[float64](sums.Values[:columns])
}

func convert[To, From float](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}
