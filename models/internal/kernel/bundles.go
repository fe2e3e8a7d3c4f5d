package kernel

import "math"

const (
	// BundleSize is the number of synapses in a bundle.
	BundleSize = 8
	// MostBundles keeps Bundles to 16 MB.
	MostBundles = 1 << 19
)

// Bundles are Rows packed for speed. A synapse is a 16-bit weight above a 16-bit target, one that
// is 0 is left out, and a heavier one is split. Each row is padded to whole bundles, so that the
// spikes of a step are delivered by one loop whose only branch is predictable.
type Bundles struct {
	starts, synapses, queue []uint32
}

// Pack reports whether the rows fit. They will be added to this many values, of which the last
// BundleSize are no targets but take the padding. fineBits gives the bits to round off a row. If
// bySign is 1, each target has two values: one for positive weights and the next for negative ones.
func (b *Bundles) Pack(r Rows, values int, bySign uint32, fineBits func(source int) uint) bool {
	sources := len(r.Starts) - 1
	room := len(r.Targets) + len(r.Targets)/2 + BundleSize*sources
	if values > 1<<16 || len(r.Targets) > MostBundles*BundleSize {
		return false
	}
	if room = min(room, MostBundles*BundleSize); len(b.synapses) != room || len(b.starts) != sources+1 {
		b.starts, b.synapses, b.queue = make([]uint32, sources+1), Make[uint32](room), make([]uint32, room/BundleSize+2*BundleSize)
	}
	packed, used := b.synapses, 0
	for source := range sources {
		from, to, fine := r.Starts[source], r.Starts[source+1], fineBits(source)
		weights := r.Weights[from:to]
		for i, target := range r.Targets[from:to] {
			weight := roundOff(weights[i], fine)
			target = target<<(bySign&1) | uint32(weight)>>31&bySign
			for ; weight != int32(int16(weight)) && used < len(packed); used++ {
				part := min(max(weight, math.MinInt16), math.MaxInt16)
				packed[used], weight = uint32(part)<<16|target, weight-part
			}
			if used >= len(packed)-BundleSize {
				return false
			}
			packed[used] = uint32(weight)<<16 | target
			used += int(uint32(weight|-weight) >> 31)
		}
		for ; used%BundleSize != 0; used++ {
			packed[used] = uint32(values - BundleSize + used%BundleSize)
		}
		b.starts[source+1] = uint32(used / BundleSize)
	}
	return true
}

// Add is Rows.Add. No source may be listed twice.
func (b *Bundles) Add(values []int32, sources []uint32) {
	if active != portable && len(sources) > 0 {
		b.addVector(values, sources)
		return
	}
	for _, source := range sources {
		for _, synapse := range b.synapses[b.starts[source]*BundleSize : b.starts[source+1]*BundleSize] {
			values[uint16(synapse)] += int32(synapse) >> 16
		}
	}
}
