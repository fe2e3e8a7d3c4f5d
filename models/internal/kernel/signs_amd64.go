package kernel

func addSignedVector(tables []float32, dst, start *Grid, words []uint64, stride int, rows *Grid) {
	const size = 4
	add := forActive(addSignedAVX512x2, addSignedAVX2x2)
	if dst.Columns < signStrip {
		add = forActive(addSignedAVX512x1, addSignedAVX2x1)
	}
	add(&tables[0], &rows.Values[0], rows.RowStride*size, rows.Rows/signTableRows,
		&dst.Values[0], &start.Values[0], dst.RowStride*size, start.RowStride*size, &words[0], stride*8, dst.Rows)
}
