package kernel

func (s *Selector[T]) addSelectedVector(dst Matrix[T], bits []uint64, source Matrix[T]) {
	const stripBytes, entries = 2 * lineBytes, 16 * 16
	size, words := sizeOf[T](), source.Columns/WordLength
	if s.tables == nil {
		s.tables = Make[T](entries * stripBytes / size)
	}
	add := addSelectedInt32AVX2
	switch narrow := size == 2; {
	case active == avx512 && narrow:
		add = addSelectedInt16AVX512
	case active == avx512:
		add = addSelectedInt32AVX512
	case narrow:
		add = addSelectedInt16AVX2
	}
	for column := 0; column < source.Columns; column += stripBytes / size {
		for w := range words {
			add(address(s.tables), address(source.Values[w*WordLength*source.Stride+column:]), source.Stride*size,
				address(dst.Values[column:]), dst.Stride*size, &bits[w], words*8, dst.Rows)
		}
	}
}
