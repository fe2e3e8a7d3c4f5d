package inflate

import (
	"bytes"
	"io"
	"slices"
)

var (
	fixedLengths   = slices.Concat(bytes.Repeat([]byte{8}, 144), bytes.Repeat([]byte{9}, 112), bytes.Repeat([]byte{7}, 24), bytes.Repeat([]byte{8}, 8))
	fixedDistances = bytes.Repeat([]byte{5}, 32)
	widthOrder     = [...]byte{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
)

func (r *Reader) blockHeader() error {
	const stored, fixed, dynamic = 0, 1, 2
	r.lastBlock = r.take(1) == 1
	switch r.take(2) {
	case stored:
		r.align()
		size := r.take(16)
		if size^r.take(16) != 0xffff {
			return ErrDamaged
		}
		r.step, r.storedLeft = (*Reader).storedBlock, int(size)
		return nil
	case fixed:
		return r.startSymbols(fixedLengths, fixedDistances)
	case dynamic:
		return r.dynamicHeader()
	}
	return ErrDamaged
}

func (r *Reader) endBlock() {
	if r.step = (*Reader).blockHeader; r.lastBlock {
		r.step = r.trailer
	}
}

func (r *Reader) storedBlock() error {
	if r.storedLeft == 0 {
		r.endBlock()
		return nil
	}
	r.returnBytes()
	if r.next == r.end {
		return io.ErrUnexpectedEOF
	}
	count := copy(r.output[r.filled:min(r.filled+r.storedLeft, outputLimit)], r.input[r.next:r.end])
	r.next, r.filled, r.storedLeft = r.next+count, r.filled+count, r.storedLeft-count
	return nil
}

// dynamicHeader reads the width of each symbol's code. The widths have a code of their own.
func (r *Reader) dynamicHeader() error {
	const maxLengths, maxDistances, widthBits = 286, 30, 7
	lengths, distances, listed := 257+int(r.take(5)), 1+int(r.take(5)), 4+r.take(4)
	var widthWidths [len(widthOrder)]byte
	for _, symbol := range widthOrder[:listed] {
		widthWidths[symbol] = byte(r.take(3))
	}
	code := &r.distances // which is not yet needed
	if lengths > maxLengths || distances > maxDistances || !code.build(widthWidths[:], lengthMeanings[:], widthBits) {
		return ErrDamaged
	}
	widths := make([]byte, 0, maxLengths+maxDistances+138)
	for len(widths) < lengths+distances {
		entry := code[r.peek(widthBits)]
		r.take(uint64(entry & usedMask))
		width, repeats := byte(entry>>valueShift), uint64(1)
		switch {
		case entry&literal == 0, width == 16 && len(widths) == 0:
			return ErrDamaged
		case width == 16:
			width, repeats = widths[len(widths)-1], 3+r.take(2)
		case width == 17:
			width, repeats = 0, 3+r.take(3)
		case width == 18:
			width, repeats = 0, 11+r.take(7)
		}
		for range repeats {
			widths = append(widths, width)
		}
	}
	if len(widths) > lengths+distances {
		return ErrDamaged
	}
	return r.startSymbols(widths[:lengths], widths[lengths:])
}

func (r *Reader) startSymbols(lengthWidths, distanceWidths []byte) error {
	if !r.lengths.build(lengthWidths, lengthMeanings[:], lengthBits) || !r.distances.build(distanceWidths, distanceMeanings[:], distanceBits) {
		return ErrDamaged
	}
	r.step = (*Reader).symbolBlock
	return nil
}

func (r *Reader) symbolBlock() error {
	// A round reads words ahead of what it uses, which at the very end may be the zeros.
	inputLimit := r.end - 24
	if r.drained {
		inputLimit = r.end + 16
	}
	switch stop := r.decodeSymbols(inputLimit); {
	case stop&endOfBlock != 0:
		r.endBlock()
	case stop != 0:
		return ErrDamaged
	}
	return nil
}
