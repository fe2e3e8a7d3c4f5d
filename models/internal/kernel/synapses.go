package kernel

import (
	"math/bits"
	"slices"
)

const (
	// FineBits is how many more fractional bits a plastic weight has than a potential.
	FineBits = 9
	// RateBits is the number of fractional bits in the product of a trace and a rate of learning.
	RateBits = 28
)

// Rows are synapses grouped by source: source j has those from Starts[j] up to Starts[j+1]. The
// vector kernels trust every source and target to be in range.
type Rows struct {
	Starts, Targets []uint32
	Weights         []int32
}

// Add adds each weight of the sources to the value of its target.
func (r Rows) Add(values []int32, sources []uint32) { r.add(values, sources, 0) }

// AddFine is Add for weights with FineBits more, which it rounds off.
func (r Rows) AddFine(values []int32, sources []uint32) { r.add(values, sources, FineBits) }

func (r Rows) add(values []int32, sources []uint32, fine uint) {
	if active != portable && len(sources) > 0 && len(r.Targets) > 0 {
		r.addVector(values, sources, fine)
		return
	}
	for _, source := range sources {
		for synapse := r.Starts[source]; synapse < r.Starts[source+1]; synapse++ {
			values[r.Targets[synapse]] += roundOff(r.Weights[synapse], fine)
		}
	}
}

func roundOff(weight int32, bits uint) int32 { return (weight + 1<<(bits&31)>>1) >> (bits & 31) }

// change returns a trace times a rate, rounded half up. Neither may be negative, and the product
// must be under 2⁶³.
func change(trace int32, rate int64) int64 { return (int64(trace)*rate + 1<<(RateBits-1)) >> RateBits }

// Depress lowers each positive weight of the sources by its target's trace times the rate, stopping at 0.
func (r Rows) Depress(sources []uint32, traces []int32, rate int64) {
	for _, source := range sources {
		from, to := r.Starts[source], r.Starts[source+1]
		weights := r.Weights[from:to]
		for i, target := range r.Targets[from:to] {
			weights[i] = int32(max(int64(weights[i])-change(traces[target], rate), int64(min(weights[i], 0))))
		}
	}
}

// AddAndDepress is AddFine followed by Depress.
func (r Rows) AddAndDepress(values []int32, sources []uint32, traces []int32, rate int64) {
	if active != portable && len(sources) > 0 && len(r.Targets) > 0 {
		r.addAndDepressVector(values, sources, traces, rate)
		return
	}
	r.AddFine(values, sources)
	r.Depress(sources, traces, rate)
}

// Columns are some synapses of Rows, grouped by target.
type Columns struct {
	Starts []uint32
	// Links number the synapses, and Sources holds their sources. Without Sources, a link has the
	// source in its low sourceBits, and above them the synapse's place in that row.
	Links, Sources []uint32
	sourceBits     int
}

// cachedWeights is about how many stay in cache.
const cachedWeights = 1 << 19

// Resize makes room for so many links among rows with these starts, in the memory that it has if it can.
// Links are packed once memory counts for more than unpacking does, unless some row is too long.
func (c *Columns) Resize(links int, rowStarts []uint32) {
	var longest uint32
	for source, end := range rowStarts[1:] {
		longest = max(longest, end-rowStarts[source])
	}
	c.Links, c.sourceBits = slices.Grow(c.Links[:0], links)[:links], bits.Len(uint(len(rowStarts)))
	if rowStarts[len(rowStarts)-1] > cachedWeights && c.sourceBits+bits.Len32(longest) <= 32 {
		c.Sources = nil
	} else {
		c.Sources = slices.Grow(c.Sources[:0], max(links, 1))[:links]
	}
}

// Put sets link i.
func (c *Columns) Put(i, source, synapse uint32, rowStarts []uint32) {
	if c.Sources != nil {
		c.Links[i], c.Sources[i] = synapse, source
	} else {
		c.Links[i] = (synapse-rowStarts[source])<<c.sourceBits | source
	}
}

// At returns link i.
func (c *Columns) At(i uint32, rowStarts []uint32) (source, synapse uint32) {
	if c.Sources != nil {
		return c.Sources[i], c.Links[i]
	}
	source = c.Links[i] & (1<<c.sourceBits - 1)
	return source, rowStarts[source] + c.Links[i]>>c.sourceBits
}

// Potentiate raises the targets' weights, none negative, by its source's trace times the rate, stopping at most.
func (c *Columns) Potentiate(r Rows, targets []uint32, traces []int32, rate int64, most int32) {
	if active != portable && len(targets) > 0 && len(c.Links) > 0 {
		c.potentiateVector(r, targets, traces, rate, most)
		return
	}
	for _, target := range targets {
		for i := c.Starts[target]; i < c.Starts[target+1]; i++ {
			source, synapse := c.At(i, r.Starts)
			r.Weights[synapse] = int32(min(int64(r.Weights[synapse])+change(traces[source], rate), int64(most)))
		}
	}
}
