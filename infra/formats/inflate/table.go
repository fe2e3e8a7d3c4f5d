package inflate

import "math/bits"

// An entry of a table holds, from its low end: the bits that the code and its extra bits use, the
// width of the code alone, flags, and a value.
const (
	usedMask   = 63
	widthShift = 8
	// link leads to a second table, for codes longer than the first one's index.
	link       = 1 << 6
	endOfBlock = 1 << 7
	// unusual marks links, the end of a block and invalid codes.
	unusual    = 1 << 14
	literal    = 1 << 15
	valueShift = 16
)

const (
	maxWidth     = 15
	lengthBits   = 11
	distanceBits = 8
	// tableSize has room for the second tables: a complete code has two symbols or more in each.
	tableSize = 1 << 13
)

// table decodes a Huffman code, indexed by the next bits of the input.
type table [tableSize]uint32

// The meanings are entries that lack only their code.
var lengthMeanings, distanceMeanings = func() (lengths [288]uint32, distances [32]uint32) {
	for symbol := range uint32(256) {
		lengths[symbol] = literal | symbol<<valueShift
	}
	ranges := func(meanings []uint32, base uint32, group int) {
		for i := range meanings {
			extra := uint32(max(i/group-1, 0))
			meanings[i] = base<<valueShift | extra
			base += 1 << extra
		}
	}
	ranges(lengths[257:285], 3, 4)
	ranges(distances[:30], 1, 2)
	lengths[256], lengths[285] = unusual|endOfBlock, maxMatch<<valueShift
	lengths[286], lengths[287], distances[30], distances[31] = unusual, unusual, unusual, unusual
	return lengths, distances
}()

// build fills the table from the width of each symbol's code, and reports whether they make a code.
func (t *table) build(widths []byte, meanings []uint32, indexBits int) bool {
	var counts, starts [maxWidth + 2]int
	for _, width := range widths {
		counts[width]++
	}
	free := 1
	for width := 1; width <= maxWidth; width++ {
		free, starts[width+1] = 2*free-counts[width], starts[width]+counts[width]
	}
	// Only an empty code, or one with a single symbol of one bit, may be incomplete.
	if used := len(widths) - counts[0]; free != 0 && (used > 1 || used != counts[1]) {
		return false
	}
	var sorted [len(lengthMeanings)]uint32
	for symbol, width := range widths {
		if width > 0 {
			sorted[starts[width]] = meanings[symbol]
			starts[width]++
		}
	}
	t[0] = unusual
	rest, code, spare := sorted[:], uint16(0), uint32(1)<<indexBits
	for width := 1; width <= maxWidth; width, code = width+1, code<<1 {
		if width <= indexBits {
			copy(t[1<<(width-1):1<<width], t[:])
		}
		for _, meaning := range rest[:counts[width]] {
			index := uint32(bits.Reverse16(code) >> (16 - width))
			code++
			if width <= indexBits {
				t[index] = meaning + uint32(width)*(1<<widthShift+1)
				continue
			}
			// Codes come in order, so the first of a second table has only zeros after the shared bits.
			first, size := &t[index&(1<<indexBits-1)], uint32(1)<<(maxWidth-indexBits)
			if index>>indexBits == 0 {
				*first, spare = unusual|link|spare<<valueShift, spare+size
			}
			for i := index >> indexBits; i < size; i += 1 << (width - indexBits) {
				t[*first>>valueShift+i] = meaning + uint32(width)*(1<<widthShift+1)
			}
		}
		rest = rest[counts[width]:]
	}
	return true
}

// follow returns the entry that a link leads to.
func (t *table) follow(entry uint32, bits uint64, indexBits int) uint32 {
	return t[(entry>>valueShift+uint32(bits&(1<<maxWidth-1))>>indexBits)%tableSize]
}

// value adds the extra bits to an entry's base, given the input from its code on.
func value(entry uint32, bits uint64) int {
	return int(entry>>valueShift) + int(bits&(1<<(entry&usedMask)-1)>>(entry>>widthShift&63))
}
