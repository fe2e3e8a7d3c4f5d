package kernel

// Signs is a matrix of ±1 with a bit for each cell, which is set for +1.
type Signs struct {
	words         []uint64
	Rows, Columns int
}

// NewSigns returns a matrix of -1.
func NewSigns(rows, columns int) Signs {
	s := Signs{Rows: rows, Columns: columns}
	s.words = make([]uint64, rows*s.stride())
	return s
}

// SignsOf returns the signs of a grid with one number in a cell, if every cell is ±1.
func SignsOf(g *Grid) (s Signs, ok bool) {
	s = NewSigns(g.Rows, g.Columns)
	for i := range g.Rows {
		words := s.Row(i)
		for j, value := range g.Row(i)[:g.Columns] {
			if value*value != 1 {
				return Signs{}, false
			}
			words[j/WordLength] |= uint64(int(value)+1) >> 1 << (j % WordLength)
		}
	}
	return s, true
}

func (s *Signs) stride() int { return (s.Columns + WordLength - 1) / WordLength }

// Row returns the bits of row i.
func (s *Signs) Row(i int) []uint64 { return s.words[i*s.stride():][:s.stride()] }

// Slice returns the rows from first up to end, sharing their memory.
func (s *Signs) Slice(first, end int) Signs {
	return Signs{s.words[first*s.stride() : end*s.stride()], end - first, s.Columns}
}

// Transpose makes s the transpose of source, reusing its memory if that is enough.
func (s *Signs) Transpose(source *Signs) {
	s.Rows, s.Columns = source.Columns, source.Rows
	from, to := source.stride(), s.stride()
	if len(s.words) < s.Rows*to {
		s.words = make([]uint64, s.Rows*to)
	}
	for down := range to {
		for across := range from {
			var block [WordLength]uint64
			for i := range min(WordLength, source.Rows-down*WordLength) {
				block[i] = source.words[(down*WordLength+i)*from+across]
			}
			transposeBits(&block)
			for i := range min(WordLength, s.Rows-across*WordLength) {
				s.words[(across*WordLength+i)*to+down] = block[i]
			}
		}
	}
}

// transposeBits swaps the two quarters off the diagonal, then those of each quarter, and so on.
func transposeBits(block *[WordLength]uint64) {
	for half, mask := uint(32), uint64(1<<32-1); half > 0; half, mask = half/2, mask^mask<<(half/2) {
		for i := uint(0); i < WordLength; i = (i + half + 1) &^ half {
			upper, lower := &block[i], &block[(i+half)%WordLength]
			differ := (*upper>>(half%WordLength) ^ *lower) & mask
			*upper ^= differ << (half % WordLength)
			*lower ^= differ
		}
	}
}

// A table holds every signed sum of four rows over a strip of columns. Those of one word of signs
// fit the first-level cache together, and the kernels take them a run at a time.
const (
	signTableRows    = 4
	signTableEntries = 1 << signTableRows
	signRunRows      = 16
	signStrip        = 2 * Lanes
)

// SignedProduct is Product for single grids, with ±1 on the left and b not transposed. It tabulates
// the signed sums of each four rows of b, so that a row of a takes one addition for every four.
// That pays from about 16 rows and 16 columns of a, and rounds differently from Product.
func (m *Multiplier) SignedProduct(dst, start *Grid, a *Signs, b *Grid) {
	if m.tables == nil {
		m.tables, m.lastRows = Make[float32](WordLength/signTableRows*signTableEntries*signStrip), NewGrid(WordLength, signStrip, 1)
	}
	columns := Pad[float32](dst.Columns)
	// The assembly checks no bounds, so reach for the last elements it will touch.
	_, _ = dst.At(dst.Rows-1, columns-1, 0), start.Values[(dst.Rows-1)*start.RowStride+columns-1]
	_, _ = a.Row(dst.Rows - 1)[(b.Rows-1)/WordLength], b.At(b.Rows-1, columns-1, 0)
	for column := 0; column < columns; column += signStrip {
		width := min(signStrip, columns-column)
		sums, soFar := dst.block(0, dst.Rows, column, width), start.block(0, dst.Rows, column, width)
		for first := 0; first < b.Rows; first, soFar = first+WordLength, sums {
			rows := m.wholeRuns(b.block(first, min(WordLength, b.Rows-first), column, width))
			if words := a.words[first/WordLength:]; active != portable {
				addSignedVector(m.tables, &sums, &soFar, words, a.stride(), &rows)
			} else {
				addSigned(m.tables, &sums, &soFar, words, a.stride(), &rows)
			}
		}
	}
}

func (g *Grid) block(row, rows, column, columns int) Grid {
	return Grid{g.Values[row*g.RowStride+column:], rows, columns, g.RowStride, 1}
}

func (g *Grid) cells(row int) []float32 { return g.Values[row*g.RowStride:][:g.Columns] }

// wholeRuns adds any rows of zeros that the last run lacks.
func (m *Multiplier) wholeRuns(rows Grid) Grid {
	if rows.Rows%signRunRows == 0 {
		return rows
	}
	padded := m.lastRows.block(0, (rows.Rows/signRunRows+1)*signRunRows, 0, rows.Columns)
	for i := range rows.Rows {
		copy(padded.cells(i), rows.cells(i))
	}
	clear(padded.Values[rows.Rows*padded.RowStride : padded.Rows*padded.RowStride])
	return padded
}

func addSigned(tables []float32, dst, start *Grid, words []uint64, stride int, rows *Grid) {
	signedSums := func(row, column int) [4]float32 {
		a, b := *rows.At(row, column, 0), *rows.At(row+1, column, 0)
		return [4]float32{0 - (a + b), a - b, b - a, a + b}
	}
	for table := range rows.Rows / signTableRows {
		for j := range rows.Columns {
			low, high := signedSums(table*signTableRows, j), signedSums(table*signTableRows+2, j)
			for entry := range signTableEntries {
				tables[(table*signTableEntries+entry)*signStrip+j] = low[entry%4] + high[entry/4]
			}
		}
	}
	for i := range dst.Rows {
		sums := dst.cells(i)
		copy(sums, start.cells(i))
		for table := range rows.Rows / signTableRows {
			entry := int(words[i*stride] >> (table * signTableRows) % signTableEntries)
			addScaled(sums, tables[(table*signTableEntries+entry)*signStrip:], 1)
		}
	}
}
