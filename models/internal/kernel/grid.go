package kernel

// Lanes is the number of float32 in a cache line.
const Lanes = lineBytes / 4

// Grid is a matrix in either orientation whose every cell is one number, or Lanes of them: one
// for each of as many independent matrices. A stride of 0 repeats a row or column.
type Grid struct {
	Values                                 []float32
	Rows, Columns, RowStride, ColumnStride int
}

// GridShape returns the layout of a grid with 1 or Lanes numbers in a cell, without its Values.
func GridShape(rows, columns, lanes int) Grid {
	return Grid{nil, rows, columns, strideOf[float32](columns * lanes), lanes}
}

// NewGrid returns zeros.
func NewGrid(rows, columns, lanes int) Grid {
	g := GridShape(rows, columns, lanes)
	g.Values = Make[float32](rows * g.RowStride)
	return g
}

// At returns the place of one lane of a cell.
func (g *Grid) At(row, column, lane int) *float32 {
	return &g.Values[row*g.RowStride+column*g.ColumnStride+lane]
}

// Row returns row i of a grid that is not transposed, with its padding.
func (g *Grid) Row(i int) []float32 { return g.Values[i*g.RowStride:][:g.RowStride] }

// Slice returns the rows from first up to end of a grid that is not transposed, sharing their memory.
func (g *Grid) Slice(first, end int) Grid {
	return Grid{g.Values[first*g.RowStride : end*g.RowStride], end - first, g.Columns, g.RowStride, g.ColumnStride}
}

// Transposed returns the transpose, sharing its memory.
func (g *Grid) Transposed() Grid {
	return Grid{g.Values, g.Columns, g.Rows, g.ColumnStride, g.RowStride}
}

// Multiplier multiplies grids. A matrix gets the same bits alone as in any lane.
type Multiplier struct {
	upright, tables []float32
	lastRows        Grid
}

// Product sets dst, which is not transposed, to start + a·b, summing over the rows of b in order.
// start is dst itself or a repeated row.
func (m *Multiplier) Product(dst, start, a, b *Grid) {
	if dst.ColumnStride == 1 {
		m.singleProduct(dst, start, a, b)
		return
	}
	// The assembly checks no bounds, so reach for the last elements it will touch.
	row, column, term := dst.Rows-1, dst.Columns-1, b.Rows-1
	_, _ = dst.At(row, column, Lanes-1), start.Values[row*start.RowStride+dst.Columns*Lanes-1]
	_, _ = a.At(row, term, Lanes-1), b.At(term, column, Lanes-1)
	if active != portable {
		laneProductVector(dst, start, a, b)
		return
	}
	for i := range dst.Rows {
		for j := range dst.Columns {
			sums := [Lanes]float32(start.Values[i*start.RowStride+j*Lanes:])
			for k := range b.Rows {
				left := (*[Lanes]float32)(a.Values[i*a.RowStride+k*a.ColumnStride:])
				right := (*[Lanes]float32)(b.Values[k*b.RowStride+j*b.ColumnStride:])
				for lane := range sums {
					sums[lane] += float32(left[lane] * right[lane])
				}
			}
			copy(dst.Values[i*dst.RowStride+j*Lanes:], sums[:])
		}
	}
}

func (m *Multiplier) singleProduct(dst, start, a, b *Grid) {
	columns := Pad[float32](dst.Columns)
	if start.RowStride == 0 {
		for i := range dst.Rows {
			copy(dst.Row(i), start.Values[:columns])
		}
	}
	right := Matrix[float32]{b.Values, b.Rows, columns, b.RowStride}
	if b.ColumnStride != 1 {
		if len(m.upright) < b.Rows*columns {
			m.upright = Make[float32](b.Rows * columns)
		}
		right.Values, right.Stride = m.upright, columns
		for k := range b.Rows {
			row := right.Row(k)
			for j := range dst.Columns {
				row[j] = *b.At(k, j, 0)
			}
			clear(row[dst.Columns:])
		}
	}
	multiply(Matrix[float32]{dst.Values, dst.Rows, columns, dst.RowStride}, factors[float32]{a.Values, a.RowStride, a.ColumnStride}, right)
}
