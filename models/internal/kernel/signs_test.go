package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomSigns(r *rand.Rand, rows, columns int) (Grid, Signs) {
	g := NewGrid(rows, columns, 1)
	for i := range g.Values {
		g.Values[i] = float32(2*r.IntN(2) - 1)
	}
	s, _ := SignsOf(&g)
	return g, s
}

func TestSignedProductsMatchTheirTwinsAndPlainProducts(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []int32 {
		rows, depth, columns := 1+r.IntN(140), 1+r.IntN(200), 1+r.IntN(70)
		a, signs := randomSigns(r, rows, depth)
		aFlipped, signsFlipped := randomSigns(r, depth, rows)
		bias, b := randomGrid(r, 1, columns, 1), randomGrid(r, depth, columns, 1)
		bias.RowStride = 0
		got, want, m := NewGrid(rows, columns, 1), NewGrid(rows, columns, 1), Multiplier{}
		m.SignedProduct(&got, &bias, &signs, &b)
		signs.Transpose(&signsFlipped)
		m.SignedProduct(&got, &got, &signs, &b)
		m.Product(&want, &bias, &a, &b)
		m.Product(&want, &want, new(aFlipped.Transposed()), &b)
		for i := range got.Values {
			if math.Abs(float64(got.Values[i]-want.Values[i])) > 2e-3 { // terms are about 10
				t.Fatalf("value %d is %v, want %v", i, got.Values[i], want.Values[i])
			}
		}
		return View[int32](got.Values)
	})
}

func TestOnlyPlusAndMinusOneAreSigns(t *testing.T) {
	for value, want := range map[float32]bool{1: true, -1: true, 0: false, 2: false, math.Nextafter32(1, 0): false, float32(math.NaN()): false} {
		g, _ := randomSigns(rand.New(rand.NewPCG(1, 0)), 3, 70)
		*g.At(2, 69, 0) = value
		if _, ok := SignsOf(&g); ok != want {
			t.Errorf("%v is a sign: %t, want %t", value, ok, want)
		}
	}
}

func BenchmarkSignedProduct(b *testing.B) {
	r, m := rand.New(rand.NewPCG(1, 0)), Multiplier{}
	_, signs := randomSigns(r, 256, 784)
	dst, weights := NewGrid(256, 256, 1), randomGrid(r, 784, 256, 1)
	for b.Loop() {
		m.SignedProduct(&dst, &dst, &signs, &weights)
	}
}
