package kernel

// WordLength is the number of elements that one word of bits describes. The slices that AddRow
// and NonNegative take hold a multiple of it.
const WordLength = 64

// AddRow adds factor times row to dst.
func AddRow[T Integer](dst, row []T, factor T) {
	if active != portable {
		addRowVector(dst, row[:len(dst)], factor)
		return
	}
	addScaled(dst, row, factor)
}

// NonNegative sets bit i of bits where values[i] ≥ 0, and clears the others.
func NonNegative[T Integer](bits []uint64, values []T) {
	values = values[:len(bits)*WordLength]
	if active != portable {
		nonNegativeVector(bits, values)
		return
	}
	for w := range bits {
		var negative uint64
		for i, value := range values[w*WordLength:][:WordLength] {
			negative |= uint64(value) >> 63 << i
		}
		bits[w] = ^negative
	}
}

// Sweep visits the neurons in order. One whose bit in state disagrees with its field being
// non-negative is flipped, and its row of steps is added to the fields or taken from them.
func Sweep[T Integer](fields []T, state []uint64, steps Matrix[T], order []uint32) {
	for _, i := range order {
		word := &state[i/WordLength]
		negative := uint64(fields[i]) >> 63
		if *word>>(i%WordLength)&1 == negative {
			*word ^= 1 << (i % WordLength)
			AddRow(fields, steps.Row(int(i)), 1-2*T(negative))
		}
	}
}
