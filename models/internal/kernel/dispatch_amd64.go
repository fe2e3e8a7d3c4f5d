package kernel

import "golang.org/x/sys/cpu"

func detect() instructions {
	switch x86 := &cpu.X86; {
	case x86.HasAVX2 && x86.HasBMI2 && x86.HasAVX512F && x86.HasAVX512BW && x86.HasAVX512DQ && x86.HasAVX512VL:
		return avx512
	case x86.HasAVX2 && x86.HasBMI2:
		return avx2
	default:
		return portable
	}
}

type stripKernel func(dst, a, b *byte, rows, depth, dstStride, aRowStride, aColumnStride, bStride int)

// stripKernels multiply strips that are one, two and four cache lines wide.
type stripKernels struct{ avx2, one, two, four stripKernel }

var (
	int16Strips   = stripKernels{mulAddInt16AVX2x1, mulAddInt16AVX512x1, mulAddInt16AVX512x2, mulAddInt16AVX512x4}
	int32Strips   = stripKernels{mulAddInt32AVX2x1, mulAddInt32AVX512x1, mulAddInt32AVX512x2, mulAddInt32AVX512x4}
	float32Strips = stripKernels{mulAddFloat32AVX2x1, mulAddFloat32AVX512x1, mulAddFloat32AVX512x2, mulAddFloat32AVX512x4}
	float64Strips = stripKernels{mulAddFloat64AVX2x1, mulAddFloat64AVX512x1, mulAddFloat64AVX512x2, mulAddFloat64AVX512x4}
)

func stripsOf[T Number]() *stripKernels {
	switch size := sizeOf[T](); {
	case size == 2:
		return &int16Strips
	case size == 8:
		return &float64Strips
	case isFloat[T]():
		return &float32Strips
	default:
		return &int32Strips
	}
}

func (s *stripKernels) widest(linesLeft int) (kernel stripKernel, lines int) {
	switch {
	case active == avx2:
		return s.avx2, 1
	case linesLeft >= 4:
		return s.four, 4
	case linesLeft >= 2:
		return s.two, 2
	default:
		return s.one, 1
	}
}

func multiplyVector[T Number](dst Matrix[T], a factors[T], b Matrix[T]) {
	// A panel of this many rows of b stays in the first-level cache while the rows of dst pass.
	const panelRows = 128
	size, strips := sizeOf[T](), stripsOf[T]()
	for k := 0; k < b.Rows; k += panelRows {
		for column := 0; column < dst.Columns; {
			strip, lines := strips.widest((dst.Columns - column) * size / lineBytes)
			strip(address(dst.Values[column:]), address(a.values[k*a.columnStride:]), address(b.Values[k*b.Stride+column:]),
				dst.Rows, min(panelRows, b.Rows-k), dst.Stride*size, a.rowStride*size, a.columnStride*size, b.Stride*size)
			column += lines * lineBytes / size
		}
	}
}

func addRowVector[T Integer](dst, row []T, factor T) {
	_ = dst[WordLength-1]
	switch words, narrow := len(dst)/WordLength, sizeOf[T]() == 2; {
	case active == avx512 && narrow:
		addRowInt16AVX512(address(dst), address(row), words, int(factor))
	case active == avx512:
		addRowInt32AVX512(address(dst), address(row), words, int(factor))
	case narrow:
		addRowInt16AVX2(address(dst), address(row), words, int(factor))
	default:
		addRowInt32AVX2(address(dst), address(row), words, int(factor))
	}
}

func nonNegativeVector[T Integer](bits []uint64, values []T) {
	switch narrow := sizeOf[T]() == 2; {
	case active == avx512 && narrow:
		nonNegativeInt16AVX512(&bits[0], address(values), len(bits))
	case active == avx512:
		nonNegativeInt32AVX512(&bits[0], address(values), len(bits))
	case narrow:
		nonNegativeInt16AVX2(&bits[0], address(values), len(bits))
	default:
		nonNegativeInt32AVX2(&bits[0], address(values), len(bits))
	}
}

var hasBytePermutes = cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512BITALG && cpu.X86.HasBMI1

func settleSmallVector(s *Small, states []uint64, nearest []int, known []uint64, knownFields, steps []int16) uint64 {
	return settleSmallAVX512(address(s.slots), &states[0], len(states), &nearest[0], &known[0], &knownFields[0], &steps[0],
		&s.orders[0], &s.orders[len(s.orders)-WordLength])
}

func laneProductVector(dst, start, a, b *Grid) {
	const size = 4
	wide, narrow, wideColumns, vectorLanes := laneProductAVX512x4, laneProductAVX512x1, 4, Lanes
	if active == avx2 {
		wide, narrow, wideColumns, vectorLanes = laneProductAVX2x2, laneProductAVX2x1, 2, Lanes/2
	}
	for column := 0; column < dst.Columns; {
		strip, columns := wide, wideColumns
		if dst.Columns-column < columns {
			strip, columns = narrow, 1
		}
		for lane := 0; lane < Lanes; lane += vectorLanes {
			strip(&dst.Values[column*Lanes+lane], &start.Values[column*Lanes+lane], &a.Values[lane], &b.Values[column*b.ColumnStride+lane],
				dst.Rows, b.Rows, dst.RowStride*size, start.RowStride*size, a.RowStride*size, a.ColumnStride*size, b.RowStride*size, b.ColumnStride*size)
		}
		column += columns
	}
}

func forActive[Kernel any](withAVX512, withAVX2 Kernel) Kernel {
	if active == avx512 {
		return withAVX512
	}
	return withAVX2
}

func logisticVector(values []float32) {
	forActive(logisticAVX512, logisticAVX2)(&values[0], len(values)/Lanes)
}

func mulLogisticSlopeVector(dst, activity []float32) {
	forActive(mulLogisticSlopeAVX512, mulLogisticSlopeAVX2)(&dst[0], &activity[0], len(dst)/Lanes)
}

func subtractVector(dst, a, b []float32) {
	forActive(subtractAVX512, subtractAVX2)(&dst[0], &a[0], &b[0], len(dst)/Lanes)
}

func addProductsVector(dst, a, b []float32) {
	forActive(addProductsAVX512, addProductsAVX2)(&dst[0], &a[0], &b[0], len(dst)/Lanes)
}
