package kernel

// These kernels serve filters. A frame is one moment of Lanes channels.

// Biquad is a second-order section: (B0 + B1/z + B2/z²) / (1 + A1/z + A2/z²).
type Biquad struct{ B0, B1, B2, A1, A2 float64 }

// Delays are the state of a Biquad in transposed direct form II, for each lane.
type Delays [2][Lanes]float64

// Cascade passes the frames of src through the sections into dst, which may be src. It computes in
// float64 and, if backward, starts with the last frame.
func Cascade(dst, src []float32, sections []Biquad, delays []Delays, backward bool) {
	if dst, delays = dst[:len(src)], delays[:len(sections)]; vectorised(src) {
		cascadeVector(dst, src, sections, delays, backward)
		return
	}
	for done := 0; done < len(src); done += Lanes {
		frame := done
		if backward {
			frame = len(src) - Lanes - done
		}
		for lane := range Lanes {
			x := float64(src[frame+lane])
			for i, s := range sections {
				first, second := &delays[i][0][lane], &delays[i][1][lane]
				y := float64(s.B0*x) + *first
				*first = float64(s.B1*x) + *second - float64(s.A1*y)
				*second = float64(s.B2*x) - float64(s.A2*y)
				x = y
			}
			dst[frame+lane] = float32(x)
		}
	}
}

// transposeSide is the side of the squares that the vector code transposes.
const transposeSide = 8

// Transpose sets dst to the transpose of src. Neither need be padded.
func Transpose(dst, src Matrix[float32]) {
	if src.Rows == 0 || src.Columns == 0 {
		return
	}
	_, _ = dst.Values[(src.Columns-1)*dst.Stride+src.Rows-1], src.Values[(src.Rows-1)*src.Stride+src.Columns-1]
	rows, columns := src.Rows/transposeSide*transposeSide, src.Columns/transposeSide*transposeSide
	if active == portable || rows == 0 || columns == 0 {
		rows, columns = 0, 0
	} else {
		transposeVector(dst, src, rows, columns)
	}
	for i := range src.Rows {
		first := 0
		if i < rows {
			first = columns
		}
		for j := first; j < src.Columns; j++ {
			dst.Values[j*dst.Stride+i] = src.Values[i*src.Stride+j]
		}
	}
}

// AddConstant sets dst to src + constant. The slices need not be padded.
func AddConstant(dst, src []float32, constant float32) {
	dst = dst[:len(src)]
	done := vectorPart(len(src))
	if done > 0 {
		addConstantVector(dst, src[:done], constant)
	}
	for i := done; i < len(src); i++ {
		dst[i] = src[i] + constant
	}
}

// AddWidened adds a row, which need not be padded, to sums.
func AddWidened(sums []float64, row []float32) {
	sums = sums[:len(row)]
	done := vectorPart(len(row))
	if done > 0 {
		addWidenedVector(sums, row[:done])
	}
	for i := done; i < len(row); i++ {
		sums[i] += float64(row[i])
	}
}

// SubtractAndScale sets each value of a row, which need not be padded, to (value - base) × gain.
func SubtractAndScale(row, base []float32, gain float32) {
	base = base[:len(row)]
	done := vectorPart(len(row))
	if done > 0 {
		subtractAndScaleVector(row[:done], base, gain)
	}
	for i := done; i < len(row); i++ {
		row[i] = (row[i] - base[i]) * gain
	}
}

// vectorPart returns how many of n values the vector code takes.
func vectorPart(n int) int {
	if active == portable {
		return 0
	}
	return n / Lanes * Lanes
}
