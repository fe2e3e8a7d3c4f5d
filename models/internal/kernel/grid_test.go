package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomGrid(r *rand.Rand, rows, columns, lanes int) Grid {
	g := NewGrid(rows, columns, lanes)
	for i := range g.Values {
		g.Values[i] = float32(r.NormFloat64() * 10)
	}
	return g
}

func laneOf(g Grid, lane int) Grid {
	single := NewGrid(g.Rows, g.Columns, 1)
	for i := range g.Rows {
		for j := range g.Columns {
			*single.At(i, j, 0) = *g.At(i, j, lane)
		}
	}
	return single
}

func TestLanesMatchTheirTwinsAndSingleProducts(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []int32 {
		rows, depth, columns, lane := 1+r.IntN(11), 1+r.IntN(20), 1+r.IntN(20), r.IntN(Lanes)
		product := func(bias, a, b, aFlipped, bFlipped Grid) Grid {
			dst, m := NewGrid(rows, columns, a.ColumnStride), Multiplier{}
			bias.RowStride = 0
			m.Product(&dst, &bias, &a, &b)
			m.Product(&dst, &dst, new(aFlipped.Transposed()), new(bFlipped.Transposed()))
			return dst
		}
		bias, a, b := randomGrid(r, 1, columns, Lanes), randomGrid(r, rows, depth, Lanes), randomGrid(r, depth, columns, Lanes)
		aFlipped, bFlipped := randomGrid(r, depth, rows, Lanes), randomGrid(r, columns, depth, Lanes)
		all := product(bias, a, b, aFlipped, bFlipped)
		alone := product(laneOf(bias, lane), laneOf(a, lane), laneOf(b, lane), laneOf(aFlipped, lane), laneOf(bFlipped, lane))
		for i := range rows {
			for j := range columns {
				if got, want := *all.At(i, j, lane), *alone.At(i, j, 0); got != want {
					t.Fatalf("cell %d, %d is %v in lane %d but %v alone", i, j, got, lane, want)
				}
			}
		}
		return View[int32](all.Values)
	})
}

func TestElementwiseKernelsMatchTheirTwins(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []int32 {
		g := randomGrid(r, 4, 1+r.IntN(100), 1)
		copy(g.Row(0), []float32{float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)), 0, 1e-30, -3e38})
		Logistic(g.Row(0))
		MulLogisticSlope(g.Row(1), g.Row(0))
		Subtract(g.Row(2), g.Row(1), g.Row(0))
		AddProducts(g.Row(3), g.Row(2), g.Row(1))
		return View[int32](g.Values)
	})
}

func TestLogistic(t *testing.T) {
	values := make([]float32, 1<<16)
	argument := func(i int) float32 { return float32(i-len(values)/2) / 1024 }
	for i := range values {
		values[i] = argument(i)
	}
	Logistic(values)
	for i, got := range values {
		if want := 1 / (1 + math.Exp(-float64(argument(i)))); math.Abs(float64(got)-want) > 3e-7 || got <= 0 || got > 1 {
			t.Fatalf("Logistic(%v) = %v, want %v", argument(i), got, want)
		}
	}
	if middle := values[len(values)/2]; middle != 0.5 {
		t.Errorf("Logistic(0) = %v", middle)
	}
}
