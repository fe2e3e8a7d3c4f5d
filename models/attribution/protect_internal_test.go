package attribution

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheGreatestAreThoseOfAStableSort(t *testing.T) {
	draws := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		values, order := make([]float64, 1+draws.IntN(60)), []uint32{}
		for i, element := range draws.Perm(len(values)) {
			values[i] = []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(-1), 1, math.Nextafter(1, 2), draws.NormFloat64()}[draws.IntN(7)]
			order = append(order, uint32(element))
		}
		count := draws.IntN(len(values) + 1)
		got := greatest(values, order, count)
		slices.SortStableFunc(order, func(a, b uint32) int { return cmp.Compare(values[b], values[a]) })
		for place, element := range order {
			if got[element] != (place < count) {
				t.Fatalf("the %d greatest of %v are marked as %v", count, values, got)
			}
		}
	}
}
