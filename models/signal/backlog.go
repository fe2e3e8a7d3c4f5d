package signal

import "github.com/lesionlab/lesionlab/models/internal/kernel"

// backlog holds the samples that a stream has yet to finish with, a channel to a row. It grows
// only as needed, so that short recordings stay cheap.
type backlog struct{ kernel.Matrix[float32] }

// resize sets the number of columns, keeping those that it has.
func (b *backlog) resize(columns int) {
	if columns > b.Stride {
		// An odd number of cache lines spreads a column over the cache.
		stride := kernel.Pad[float32](max(columns, 2*b.Stride)) | kernel.Lanes
		values := make([]float32, b.Rows*stride)
		for i := range b.Rows {
			copy(values[i*stride:], b.Row(i))
		}
		b.Values, b.Stride = values, stride
	}
	b.Columns = columns
}

// drop discards the first columns.
func (b *backlog) drop(columns int) {
	for i := range b.Rows {
		copy(b.Row(i), b.Row(i)[columns:])
	}
	b.Columns -= columns
}

// rows returns the start of every row, reusing into.
func (b *backlog) rows(into [][]float32, columns int) [][]float32 {
	into = into[:0]
	for i := range b.Rows {
		into = append(into, b.Row(i)[:columns:columns])
	}
	return into
}

// part returns a rectangle of a matrix, sharing its memory.
func part(m kernel.Matrix[float32], row, rows, column, columns int) kernel.Matrix[float32] {
	return kernel.Matrix[float32]{Values: m.Values[row*m.Stride+column:], Rows: rows, Columns: columns, Stride: m.Stride}
}
