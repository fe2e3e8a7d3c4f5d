package tables

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/plain"
	"github.com/parquet-go/parquet-go/format"
)

// repeatColumn gathers a column that is constant over many rows, in time that follows the repeats.
type repeatColumn[T int32 | float64] struct {
	values           []T
	rows             []int
	data, dictionary []byte
}

func (r *repeatColumn[T]) add(value T, rows int) {
	if last := len(r.values) - 1; last >= 0 && r.values[last] == value {
		r.rows[last] += rows
		return
	}
	r.values, r.rows = append(r.values, value), append(r.rows, rows)
}

// drain encodes and forgets what was gathered. The dictionary of times has an entry for each
// repeat, and that of integers one for each in their span, so neither needs a look-up.
func (r *repeatColumn[T]) drain() chunk {
	low, high := slices.Min(r.values), slices.Max(r.values)
	entries, index := r.values, func(repeat int) int { return repeat }
	if _, whole := any(low).(int32); whole && float64(high)-float64(low) < float64(len(r.values)) {
		entries, index = nil, func(repeat int) int { return int(r.values[repeat] - low) }
		for i := range int(high-low) + 1 {
			entries = append(entries, low+T(i))
		}
	}
	width := max(1, bits.Len(uint(len(entries)-1)))
	r.data = append(r.data[:0], byte(width))
	for repeat, rows := range r.rows {
		r.data = appendRepeat(r.data, rows, uint32(index(repeat)), width)
	}
	c := chunk{encoding: format.RLEDictionary, data: r.data, dictionarySize: len(entries)}
	r.dictionary, c.err = binary.Append(r.dictionary[:0], binary.LittleEndian, entries)
	c.dictionary = r.dictionary
	c.statistics.MinValue, c.statistics.MaxValue = parquet.ValueOf(low).Bytes(), parquet.ValueOf(high).Bytes()
	r.values, r.rows = r.values[:0], r.rows[:0]
	return c
}

// nameColumn is a text column whose value follows from a spike's line.
type nameColumn struct {
	dictionary []byte
	names      int
	// indexes gives each line's place in the dictionary.
	indexes []uint32
	data    []byte
}

func newNameColumn(lines []SpikeLine, nameOf func(SpikeLine) string) nameColumn {
	var n nameColumn
	known := map[string]uint32{}
	for _, line := range lines {
		name := nameOf(line)
		if _, seen := known[name]; !seen {
			known[name], n.dictionary = uint32(n.names), plain.AppendByteArray(n.dictionary, []byte(name))
			n.names++
		}
		n.indexes = append(n.indexes, known[name])
	}
	return n
}

func (n *nameColumn) chunk(lines []int32) chunk {
	width := max(1, bits.Len(uint(n.names-1)))
	if n.data = append(n.data[:0], byte(width)); n.names == 1 {
		n.data = appendRepeat(n.data, len(lines), 0, width)
	} else {
		n.data = appendPacked(n.data, lines, n.indexes, uint(width))
	}
	return chunk{encoding: format.RLEDictionary, data: n.data, dictionary: n.dictionary, dictionarySize: n.names}
}

// appendPacked appends the index of each line as one bit-packed run, padded to a multiple of eight.
func appendPacked(data []byte, lines []int32, indexes []uint32, width uint) []byte {
	eights := (len(lines) + 7) / 8
	data = binary.AppendUvarint(data, uint64(eights)<<1|1)
	at, end := len(data), len(data)+eights*int(width)
	data = slices.Grow(data, end-at+8)[:end+8]
	clear(data[at:])
	for ; width <= 8 && len(lines) >= 8; lines, at = lines[8:], at+int(width) {
		pair := func(i int) uint64 { return uint64(indexes[lines[i]] | indexes[lines[i+1]]<<(width&15)) }
		low, high := pair(0)|pair(2)<<(2*width&31), pair(4)|pair(6)<<(2*width&31)
		binary.LittleEndian.PutUint64(data[at:], low|high<<(4*width&63))
	}
	var pending uint64
	var held uint
	for _, line := range lines {
		pending, held = pending|uint64(indexes[line])<<held, held+width
		binary.LittleEndian.PutUint64(data[at:], pending)
		at, pending, held = at+int(held/8), pending>>(held&^7), held%8
	}
	return data[:end]
}
