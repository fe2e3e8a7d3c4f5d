package kernel

// Selector multiplies rows of bits by a matrix. It tabulates the sums of each four rows of the
// matrix, so that a row of bits then takes one addition for every four.
type Selector[T Integer] struct{ tables []T }

// AddSelected adds to row r of dst the rows of source whose bits are set in row r of bits. Both
// matrices have 64 columns for each word of a row of bits, and source has as many rows.
func (s *Selector[T]) AddSelected(dst Matrix[T], bits []uint64, source Matrix[T]) {
	words := source.Columns / WordLength
	_, _, _ = dst.Row(dst.Rows - 1)[source.Columns-1], bits[dst.Rows*words-1], source.Row(source.Columns-1)
	if active != portable {
		s.addSelectedVector(dst, bits, source)
		return
	}
	for j := range source.Columns {
		for r := range dst.Rows {
			if bits[r*words+j/WordLength]>>(j%WordLength)&1 == 1 {
				addScaled(dst.Row(r), source.Row(j), 1)
			}
		}
	}
}
