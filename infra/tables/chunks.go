package tables

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/plain"
	"github.com/parquet-go/parquet-go/format"
)

// chunk is one column of one row group, encoded but not yet compressed.
type chunk struct {
	encoding       format.Encoding
	data           []byte
	dictionary     []byte
	dictionarySize int
	statistics     format.Statistics
	err            error
}

// runChunk encodes a column that is constant within each run, in time that does not depend on
// the runs' lengths. Its statistics let readers skip the row groups of other conditions.
func runChunk[T string | float64 | int32](runs []run, field func(*run) T) chunk {
	type repeat struct {
		index uint32
		rows  int
	}
	var distinct []T
	var repeats []repeat
	indexes := map[T]uint32{}
	for i := range runs {
		entry := field(&runs[i])
		if i == 0 || entry != distinct[repeats[len(repeats)-1].index] {
			index, seen := indexes[entry]
			if !seen {
				index = uint32(len(distinct))
				indexes[entry], distinct = index, append(distinct, entry)
			}
			repeats = append(repeats, repeat{index: index})
		}
		repeats[len(repeats)-1].rows += runs[i].rows
	}
	width := max(1, bits.Len(uint(len(distinct)-1)))
	c := chunk{encoding: format.RLEDictionary, data: []byte{byte(width)}, dictionarySize: len(distinct)}
	for _, r := range repeats {
		c.data = appendRepeat(c.data, r.rows, r.index, width)
	}
	for _, entry := range distinct {
		value := parquet.ValueOf(entry)
		if value.Kind() == parquet.ByteArray {
			c.dictionary = plain.AppendByteArray(c.dictionary, value.ByteArray())
		} else {
			c.dictionary = value.AppendBytes(c.dictionary)
		}
	}
	c.statistics.MinValue = parquet.ValueOf(slices.Min(distinct)).Bytes()
	c.statistics.MaxValue = parquet.ValueOf(slices.Max(distinct)).Bytes()
	return c
}

// appendRepeat appends twice a repeat's length, then its index in as few bytes as the width needs.
func appendRepeat(data []byte, rows int, index uint32, width int) []byte {
	data = binary.AppendUvarint(data, uint64(rows)<<1)
	return binary.LittleEndian.AppendUint32(data, index)[:len(data)+(width+7)/8]
}

// The value dictionary is a hash table kept sparse, so that nearly every look-up takes one probe.
const (
	slotBits       = 15
	mostDictionary = 1 << 12
)

// chunkEncoder encodes the columns that change from row to row. A chunk is valid until the next
// call, because they share buffers.
type chunkEncoder struct {
	integers   []int32
	data       []byte
	dictionary []float64
	slots      [1 << slotBits]uint16 // a value's index in dictionary plus one, or 0 when free
}

func (e *chunkEncoder) replicateChunk(runs []run) chunk {
	e.integers = e.integers[:0]
	for _, r := range runs {
		start := len(e.integers)
		e.integers = slices.Grow(e.integers, r.rows)[:start+r.rows]
		replicates := e.integers[start:]
		for i := range replicates {
			replicates[i] = int32(r.firstReplicate + i)
		}
	}
	return e.deltaChunk(e.integers)
}

// deltaChunk suits integers that mostly count upwards.
func (e *chunkEncoder) deltaChunk(integers []int32) chunk {
	var err error
	e.data, err = parquet.DeltaBinaryPacked.EncodeInt32(e.data, integers)
	return chunk{encoding: format.DeltaBinaryPacked, data: e.data, err: err}
}

// valueChunk uses a dictionary where few values are distinct, as rates over a few cues are.
func (e *chunkEncoder) valueChunk(values []float64) chunk {
	c := chunk{encoding: format.Plain}
	if e.index(values) {
		c.encoding, c.dictionarySize = format.RLEDictionary, len(e.dictionary)
		for _, value := range e.dictionary {
			c.dictionary = plain.AppendDouble(c.dictionary, value)
		}
		e.data, c.err = parquet.RLEDictionary.EncodeInt32(e.data, e.integers)
	} else {
		e.data, c.err = parquet.Plain.EncodeDouble(e.data, values)
	}
	c.data = e.data
	return c
}

// index fills the dictionary and each value's index in it, unless too many are distinct. A Go
// map would take several times as long as the rest of the writer.
func (e *chunkEncoder) index(values []float64) bool {
	const goldenRatio = 0x9E3779B97F4A7C15
	clear(e.slots[:])
	dictionary := e.dictionary[:0]
	indexes := slices.Grow(e.integers[:0], len(values))[:len(values)]
	for i, value := range values {
		pattern := math.Float64bits(value) // tells -0 from 0, and finds NaN again
		slot := (pattern ^ pattern>>32) * goldenRatio >> (64 - slotBits)
		for e.slots[slot] != 0 && math.Float64bits(dictionary[e.slots[slot]-1]) != pattern {
			slot = (slot + 1) % (1 << slotBits)
		}
		if e.slots[slot] == 0 {
			if len(dictionary) == mostDictionary {
				return false
			}
			dictionary = append(dictionary, value)
			e.slots[slot] = uint16(len(dictionary))
		}
		indexes[i] = int32(e.slots[slot] - 1)
	}
	e.dictionary, e.integers = dictionary, indexes
	return true
}
