package classical

import (
	"math"

	"github.com/lesionlab/lesionlab/models/ridge"
)

// abreast is how many features are tallied at once, so that one's sums need not wait for each other.
const abreast = 4

// binned holds each feature in bins of about equally many training rows.
type binned struct {
	columns []column
	// bins has, for each few features, those of each training row.
	bins [][][abreast]uint8
}

// column has the thresholds between a feature's bins, and the share of the rows' weight under each.
type column struct{ thresholds, below []float64 }

func newBinned(x ridge.Rows, training []int, weights []float64) *binned {
	b, rows := &binned{}, len(training)
	sorted, spare, shares := make([]entry, rows), make([]entry, rows), make([]float64, rows)
	for i, weight := range weights {
		shares[i] = weight / float64(rows)
	}
	for feature := range x.Width {
		if feature%abreast == 0 {
			b.bins = append(b.bins, make([][abreast]uint8, rows))
		}
		for i, row := range training {
			sorted[i] = entry{x.Row(row)[feature], int32(i)}
		}
		sortEntries(sorted, spare)
		c, bins, lane := column{thresholds: make([]float64, 0, min(rows, mostBins))}, b.bins[feature/abreast], feature%abreast
		for i, first := 1, 0; i < rows; i++ {
			value, before := sorted[i].value, sorted[i-1].value
			if value > before && ((i-first)*mostBins >= rows || value == sorted[rows-1].value && len(c.thresholds) == 0) {
				c.thresholds, first = append(c.thresholds, (float64(before)+float64(value))/2), i
			}
			bins[sorted[i].row][lane] = uint8(len(c.thresholds))
		}
		c.below = make([]float64, len(c.thresholds)+1)
		for i, share := range shares {
			c.below[bins[i][lane]] += share
		}
		for bin := range c.thresholds {
			c.below[bin+1] += c.below[bin]
		}
		b.columns = append(b.columns, c)
	}
	return b
}

type entry struct {
	value float32
	row   int32
}

// key has the order of the value.
func (e entry) key() uint32 {
	bits := math.Float32bits(e.value)
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

// sortEntries is a radix sort, which has no branch to mispredict. Its passes are even in number.
func sortEntries(entries, spare []entry) {
	for shift := uint(0); shift < 32; shift += 8 {
		var places [256]int32
		for _, e := range entries {
			places[uint8(e.key()>>shift)]++
		}
		next := int32(0)
		for digit, count := range &places {
			places[digit], next = next, next+count
		}
		for _, e := range entries {
			digit := uint8(e.key() >> shift)
			spare[places[digit]] = e
			places[digit]++
		}
		entries, spare = spare, entries
	}
}
