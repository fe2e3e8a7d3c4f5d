package span

import (
	"cmp"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

const (
	lanes = 8
	// absent pads the shorter lists.
	absent = math.MaxUint16
)

// table has a place for any uint16, so that no index needs checking. That of absent is always 0.
type table [absent + 1]float64

// lists are lists of places in a table, laid out to be summed many times: those of about equal
// length lie side by side, so that their sums neither wait for each other nor end at different times.
type lists struct {
	// order has the longest first. Each group of lanes has as many rows as its first has places.
	order, ends []int32
	rows        []row
}

// row holds a place for each lane, in 16 bits.
type row struct{ low, high uint64 }

// listsOf lists each step's neurons, of which there are at most absent.
func listsOf(a *engine.Activity) *lists {
	l := &lists{order: make([]int32, a.Steps())}
	for step := range l.order {
		l.order[step] = int32(step)
	}
	length := func(step int32) int { return len(a.At(int(step))) }
	slices.SortFunc(l.order, func(a, b int32) int { return cmp.Compare(length(b), length(a)) })
	rows := 0
	for group := range slices.Chunk(l.order, lanes) {
		rows += length(group[0])
		l.ends = append(l.ends, int32(rows))
	}
	l.rows = slices.Repeat([]row{{math.MaxUint64, math.MaxUint64}}, rows)
	rest := l.rows
	for group := range slices.Chunk(l.order, lanes) {
		for lane, step := range group {
			for i, place := range a.At(int(step)) {
				if flips := uint64(place^absent) << (lane % 4 * 16); lane < 4 {
					rest[i].low ^= flips
				} else {
					rest[i].high ^= flips
				}
			}
		}
		rest = rest[length(group[0]):]
	}
	return l
}

// transposed returns the spikes with steps and neurons exchanged.
func transposed(a *engine.Activity) *engine.Activity {
	t := &engine.Activity{Neurons: a.Steps(), Fired: make([]uint32, len(a.Fired)), Ends: make([]uint32, a.Neurons)}
	for _, neuron := range a.Fired {
		t.Ends[neuron]++
	}
	start := uint32(0)
	for neuron, count := range t.Ends {
		t.Ends[neuron], start = start, start+count
	}
	for step := range a.Steps() {
		for _, neuron := range a.At(step) {
			t.Fired[t.Ends[neuron]] = uint32(step)
			t.Ends[neuron]++
		}
	}
	return t
}

// addSums adds to each list's place the sum of its values.
func (l *lists) addSums(to []float64, values *table) {
	var sums [lanes]float64
	start := int32(0)
	for group, end := range l.ends {
		sumRows(&sums, l.rows[start:end], values)
		for lane, list := range l.order[group*lanes : min((group+1)*lanes, len(l.order))] {
			to[list] += sums[lane]
		}
		start = end
	}
}

func sumRows(sums *[lanes]float64, rows []row, values *table) {
	var a, b, c, d, e, f, g, h float64
	for _, r := range rows {
		a, b, c, d = a+values[uint16(r.low)], b+values[uint32(r.low)>>16], c+values[uint16(r.low>>32)], d+values[r.low>>48]
		e, f, g, h = e+values[uint16(r.high)], f+values[uint32(r.high)>>16], g+values[uint16(r.high>>32)], h+values[r.high>>48]
	}
	*sums = [lanes]float64{a, b, c, d, e, f, g, h}
}
