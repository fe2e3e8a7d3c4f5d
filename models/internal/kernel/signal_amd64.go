package kernel

// Apart from the sections, the filter kernels use AVX2 at both vector levels.

func cascadeVector(dst, src []float32, sections []Biquad, delays []Delays, backward bool) {
	// This many frames stay in the first-level cache while the sections pass over them.
	const framesAtOnce = 64
	var wide [framesAtOnce * Lanes]float64
	for done := 0; done < len(src); done += len(wide) {
		frames, start, step := min(len(wide), len(src)-done)/Lanes, done, lineBytes
		if backward {
			start, step = len(src)-Lanes-done, -lineBytes
		}
		widenAVX2(&wide[0], &src[start], frames, step)
		i := 0
		for ; active == avx512 && i+1 < len(sections); i += 2 { // each waits on itself, so two overlap
			biquadAVX512x2(&wide[0], &sections[i].B0, &delays[i][0][0], frames)
		}
		for ; i < len(sections); i++ {
			biquadAVX2x1(&wide[0], &sections[i].B0, &delays[i][0][0], frames)
		}
		narrowAVX2(&wide[0], &dst[start], frames, step)
	}
}

// transposeVector passes once along the longer side.
func transposeVector(dst, src Matrix[float32], rows, columns int) {
	const size, side = 4, transposeSide
	from, to := src.Stride*size, dst.Stride*size
	if rows > columns {
		for j := 0; j < columns; j += side {
			transposeAVX2(&dst.Values[j*dst.Stride], &src.Values[j], rows/side, to, from, side*size, side*from)
		}
		return
	}
	for i := 0; i < rows; i += side {
		transposeAVX2(&dst.Values[i], &src.Values[i*src.Stride], columns/side, to, from, side*to, side*size)
	}
}

func addConstantVector(dst, src []float32, constant float32) {
	addConstantAVX2(&dst[0], &src[0], len(src)/Lanes, constant)
}

func addWidenedVector(sums []float64, row []float32) {
	addWidenedAVX2(&sums[0], &row[0], len(row)/Lanes)
}

func subtractAndScaleVector(row, base []float32, gain float32) {
	subtractAndScaleAVX2(&row[0], &base[0], len(row)/Lanes, gain)
}
