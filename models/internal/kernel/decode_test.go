package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestDecodingMatchesItsTwin(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) (all []int32) {
		for _, s := range []Stored{{Size: 1}, {Size: 1, Unsigned: true}, {Size: 2}, {Size: 2, Unsigned: true}, {Size: 3}, {Size: 4}, {Size: 4, Float: true}} {
			s.BigEndian = r.IntN(2) == 0
			samples, stride := make([]float32, 1+r.IntN(70)), s.Size*(1+r.IntN(3))
			source := make([]byte, (len(samples)-1)*stride+s.Size+r.IntN(2)*r.IntN(20))
			for i := range source {
				source[i] = byte(r.Uint32())
			}
			s.Decode(samples, source, stride, r.NormFloat64(), r.NormFloat64())
			all = append(all, View[int32](samples)...)
			s.Decode(samples, source, stride, 1, 0)
			all = append(all, View[int32](samples)...)
		}
		return all
	})
}
