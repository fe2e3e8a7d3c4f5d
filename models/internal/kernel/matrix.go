package kernel

// Matrix is a row-major matrix whose rows start Stride elements apart.
type Matrix[T Number] struct {
	Values                []T
	Rows, Columns, Stride int
}

// NewMatrix returns zeros, with the columns padded to whole cache lines.
func NewMatrix[T Number](rows, columns int) Matrix[T] {
	stride := strideOf[T](columns)
	return Matrix[T]{Make[T](rows * stride), rows, Pad[T](columns), stride}
}

func strideOf[T Number](columns int) int {
	stride := Pad[T](columns)
	if stride*sizeOf[T]()%1024 == 0 {
		stride += Pad[T](1) // otherwise a column would fall into a few cache sets
	}
	return stride
}

// Row returns row i.
func (m Matrix[T]) Row(i int) []T { return m.Values[i*m.Stride:][:m.Columns] }

// Slice returns the rows from first up to end, sharing their memory.
func (m Matrix[T]) Slice(first, end int) Matrix[T] {
	return Matrix[T]{m.Values[first*m.Stride : end*m.Stride], end - first, m.Columns, m.Stride}
}

// MulAdd adds a·b to dst, summing over the rows of b in order. The columns of dst must be
// padded; a and b may have more columns than are used.
func MulAdd[T Number](dst, a, b Matrix[T]) {
	multiply(dst, factors[T]{a.Values, a.Stride, 1}, b)
}

// MulAddTransposed is MulAdd with the transpose of a.
func MulAddTransposed[T Number](dst, a, b Matrix[T]) {
	multiply(dst, factors[T]{a.Values, 1, a.Stride}, b)
}

// factors is the left side of a product, read in either orientation.
type factors[T Number] struct {
	values                  []T
	rowStride, columnStride int
}

func multiply[T Number](dst Matrix[T], a factors[T], b Matrix[T]) {
	if dst.Rows == 0 || dst.Columns == 0 || b.Rows == 0 {
		return
	}
	if dst.Columns != Pad[T](dst.Columns) {
		panic("kernel: the columns of a product are not padded")
	}
	// The assembly checks no bounds, so reach for the last elements it will touch.
	_ = dst.Values[(dst.Rows-1)*dst.Stride+dst.Columns-1]
	_ = a.values[(dst.Rows-1)*a.rowStride+(b.Rows-1)*a.columnStride]
	_ = b.Values[(b.Rows-1)*b.Stride+dst.Columns-1]
	if active != portable {
		multiplyVector(dst, a, b)
		return
	}
	for i := range dst.Rows {
		sums := dst.Row(i)
		for k := range b.Rows {
			addScaled(sums, b.Values[k*b.Stride:], a.values[i*a.rowStride+k*a.columnStride])
		}
	}
}

func addScaled[T Number](dst, row []T, factor T) {
	for i, value := range row[:len(dst)] {
		dst[i] += T(factor * value) //nolint:unconvert // the conversion forbids fusing
	}
}
