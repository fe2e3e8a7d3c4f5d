package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestNeuronKernelsMatchTheirTwins(t *testing.T) {
	sameOnEveryLevel(t, func(r *rand.Rand) []int32 {
		words := 1 + r.IntN(5)
		values, crossed, mask := make([]int32, 64*words), make([]uint64, words), make([]uint64, words)
		for i := range values {
			values[i], mask[i/64] = int32(r.Uint32())>>r.IntN(32), r.Uint64()|r.Uint64()
		}
		Leak(values, crossed, min(r.Int32N(5<<28), 1<<DecayBits), r.Int32N(100)-50, 1<<r.IntN(31))
		list := make([]uint32, len(values)+ListSlack)
		list = list[:ListBits(list, crossed, mask, 0)]
		Fill(values, list, 7)
		for _, place := range list {
			values = append(values, int32(place))
		}
		return values
	})
}

func TestSynapseKernelsMatchTheirTwins(t *testing.T) {
	const neurons = 100
	sameOnEveryLevel(t, func(r *rand.Rand) []int32 {
		rows, columns := Rows{Starts: []uint32{0}}, Columns{Starts: []uint32{0}, sourceBits: 7}
		values, traces := make([]int32, neurons+BundleSize), make([]int32, neurons)
		var fired []uint32
		for source := range uint32(neurons) {
			for range r.IntN(90) {
				weight := r.Int32N(1<<25) - 1<<22
				if weight >= 0 {
					columns.Links = append(columns.Links, (uint32(len(rows.Weights))-rows.Starts[source])<<7|source)
				}
				rows.Targets, rows.Weights = append(rows.Targets, r.Uint32N(neurons)), append(rows.Weights, weight)
			}
			rows.Starts, columns.Starts = append(rows.Starts, uint32(len(rows.Weights))), append(columns.Starts, uint32(len(columns.Links)))
			if traces[source] = r.Int32N(1 << r.IntN(26)); r.IntN(3) == 0 {
				fired = append(fired, source)
			}
		}
		var bundles Bundles
		if !bundles.Pack(rows, len(values), 0, func(int) uint { return FineBits + 1 }) {
			t.Fatal("the rows were not packed")
		}
		bundles.Add(values, fired)
		rows.Add(values, fired)
		rows.AddFine(values, fired)
		rows.AddAndDepress(values, fired, traces, r.Int64N(1<<37))
		columns.Potentiate(rows, fired, traces, r.Int64N(1<<37), 1<<25)
		listed := Columns{Starts: columns.Starts}
		listed.Resize(len(columns.Links), rows.Starts)
		for i := range uint32(len(columns.Links)) {
			source, synapse := columns.At(i, rows.Starts)
			listed.Put(i, source, synapse, rows.Starts)
		}
		listed.Potentiate(rows, fired, traces, r.Int64N(1<<37), 1<<25)
		return append(values, rows.Weights...)
	})
}
