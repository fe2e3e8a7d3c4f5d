package inflate

//go:generate go run ./generate -out common_amd64.s -stubs common_amd64.go -pkg inflate

import "encoding/binary"

// decodeSymbols decodes until the input passes its limit or the output is full, when it returns 0,
// or until the end of the block or a fault, when it returns an unusual entry.
func (r *Reader) decodeSymbols(inputLimit int) (stop uint32) {
	bits, count, next, filled := r.bits, r.count, r.next, r.filled
	if accelerated && next <= inputLimit {
		state := [4]uint64{bits, count, uint64(next), uint64(filled)}
		decodeCommon(&state, &r.input[0], &r.output[0], &r.lengths[0], &r.distances[0], inputLimit, outputLimit, r.oldest)
		bits, count, next, filled = state[0], state[1], int(state[2]), int(state[3])
	}
	for next <= inputLimit && filled < outputLimit {
		// 56 bits are enough for any length and distance. Those beyond the count are loaded again.
		bits |= binary.LittleEndian.Uint64(r.input[next&(inputSize-1):]) << (count & 63)
		next += int(7 - count>>3&7)
		count |= 56
		entry := r.lengths[bits&(1<<lengthBits-1)]
		if entry&link != 0 {
			entry = r.lengths.follow(entry, bits, lengthBits)
		}
		length := value(entry, bits)
		bits, count = bits>>(entry&usedMask), count-uint64(entry&usedMask)
		if entry&literal != 0 {
			r.output[filled&(outputSize-1)] = byte(entry >> valueShift)
			filled++
			continue
		}
		if entry&unusual != 0 {
			stop = entry
			break
		}
		entry = r.distances[bits&(1<<distanceBits-1)]
		if entry&link != 0 {
			entry = r.distances.follow(entry, bits, distanceBits)
		}
		from := filled - value(entry, bits)
		bits, count = bits>>(entry&usedMask), count-uint64(entry&usedMask)
		if entry&unusual != 0 || from < r.oldest {
			stop = unusual
			break
		}
		end := filled + length
		if length <= 16 && from+length <= filled {
			*(*[16]byte)(r.output[filled&(outputSize-1):]) = *(*[16]byte)(r.output[from&(outputSize-1):])
			filled = end
		}
		for filled < end {
			filled += copy(r.output[filled:end], r.output[from:filled])
		}
	}
	r.bits, r.count, r.next, r.filled = bits, count, next, filled
	return stop
}
