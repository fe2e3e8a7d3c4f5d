package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// sameOnEveryLevel runs compute with each instruction set that the processor has, from the same
// random numbers, and requires the bits of the portable twin.
func sameOnEveryLevel[T comparable](t *testing.T, compute func(*rand.Rand) []T) {
	t.Helper()
	widest := active
	defer func() { active = widest }()
	if widest == portable {
		t.Skip("this processor has no vector kernels")
	}
	for seed := range uint64(60) {
		active = portable
		want := compute(rand.New(rand.NewPCG(seed, 0)))
		for active = avx2; active <= widest; active++ {
			if got := compute(rand.New(rand.NewPCG(seed, 0))); !slices.Equal(got, want) {
				t.Fatalf("seed %d: level %d differs from the portable twin", seed, active)
			}
		}
	}
}

func randomMatrix[T Number](r *rand.Rand, rows, columns int) Matrix[T] {
	m := NewMatrix[T](rows, columns)
	for i := range m.Values {
		m.Values[i] = T(r.NormFloat64() * 100)
	}
	return m
}

func testProducts[T Number](t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []int16 {
		rows, depth, columns := 1+r.IntN(11), 1+r.IntN(300), 1+r.IntN(260)
		dst, b := randomMatrix[T](r, rows, columns), randomMatrix[T](r, depth, columns)
		MulAdd(dst, randomMatrix[T](r, rows, depth), b)
		MulAddTransposed(dst, randomMatrix[T](r, depth, rows), b)
		return View[int16](dst.Values)
	})
}

func TestProductsMatchTheirTwins(t *testing.T) {
	t.Run("int16", testProducts[int16])
	t.Run("int32", testProducts[int32])
	t.Run("float32", testProducts[float32])
	t.Run("float64", testProducts[float64])
}

func TestProductByHand(t *testing.T) {
	a, b, dst := NewMatrix[float64](2, 2), NewMatrix[float64](2, 2), NewMatrix[float64](2, 2)
	copy(a.Row(0), []float64{1, 2})
	copy(a.Row(1), []float64{3, 4})
	copy(b.Row(0), []float64{5, 6})
	copy(b.Row(1), []float64{7, 8})
	MulAdd(dst, a, b)
	MulAddTransposed(dst, a, b)
	if got, want := slices.Concat(dst.Row(0)[:2], dst.Row(1)[:2]), []float64{19 + 26, 22 + 30, 43 + 38, 50 + 44}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func testFields[T Integer](t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []uint64 {
		bits := make([]uint64, 1+r.IntN(5))
		rows := randomMatrix[T](r, 2, len(bits)*WordLength)
		AddRow(rows.Row(0), rows.Row(1), T(r.IntN(5)-2))
		NonNegative(bits, rows.Row(0))
		for _, value := range rows.Row(0) {
			bits = append(bits, uint64(value))
		}
		return bits
	})
}

func TestFieldsMatchTheirTwins(t *testing.T) {
	t.Run("int16", testFields[int16])
	t.Run("int32", testFields[int32])
}

func TestSmallMatchesSweep(t *testing.T) {
	if !CanSettleSmall() {
		t.Skip("this processor lacks AVX-512 VBMI and BITALG")
	}
	var settled, unsettled int
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 0))
		neurons := 2 + r.IntN(WordLength-1)
		steps, knownFields := NewMatrix[int16](neurons, WordLength), NewMatrix[int16](1, WordLength)
		copy(knownFields.Row(0), slices.Repeat([]int16{-1}, WordLength))
		for i := range neurons {
			for j := range i {
				weight := int16(r.IntN(21) - 10)
				steps.Row(i)[j], steps.Row(j)[i] = weight, weight
			}
		}
		var small Small
		orders := make([][]uint32, 1+r.IntN(4))
		for sweep := range orders {
			for _, neuron := range r.Perm(neurons) {
				orders[sweep] = append(orders[sweep], uint32(neuron))
			}
			small.AddSweep(orders[sweep])
		}
		states := make([]uint64, 1+r.IntN(SmallBatch))
		want, wantUnsettled := make([]uint64, len(states)), uint64(0)
		for k := range states {
			states[k] = r.Uint64() >> (WordLength - neurons) * uint64(min(r.IntN(4), 1))
			fields, signs := slices.Clone(knownFields.Row(0)), []uint64{0}
			for i := range neurons {
				AddRow(fields, steps.Row(i), int16(states[k]>>i&1))
			}
			want[k] = states[k]
			for _, order := range orders {
				Sweep(fields, want[k:k+1], steps, order)
			}
			if NonNegative(signs, fields); signs[0] == want[k] {
				settled++
			} else {
				wantUnsettled, unsettled = wantUnsettled|1<<k, unsettled+1
			}
		}
		got := small.Settle(states, make([]int, len(states)), []uint64{0}, knownFields, steps)
		if got != wantUnsettled || !slices.Equal(states, want) {
			t.Fatalf("seed %d: got %x with %b unsettled, want %x with %b", seed, states, got, want, wantUnsettled)
		}
	}
	if settled == 0 || unsettled == 0 {
		t.Errorf("the cases must include both outcomes, but %d settled and %d did not", settled, unsettled)
	}
}

func TestExp(t *testing.T) {
	for x := -700.0; x < 700; x += 0.137 {
		if got, want := Exp(x), math.Exp(x); math.Abs(got-want) > 1e-15*want {
			t.Fatalf("Exp(%v) = %v, want %v", x, got, want)
		}
	}
	if Exp(-1e9) != 0 || !math.IsInf(Exp(1e9), 1) || Exp(0) != 1 {
		t.Error("wrong at the extremes")
	}
}
