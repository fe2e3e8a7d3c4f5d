package kernel

// decodeVector returns how many samples it decoded. It leaves those whose loads would pass the end
// of source.
func (s Stored) decodeVector(samples []float32, source []byte, stride int, gain, offset float64) int {
	// Most images are such numbers, which need no pass through float64.
	if lines := len(samples) / Lanes; s == (Stored{Size: 2}) && stride == 2 && gain == 1 && offset == 0 && lines > 0 {
		_ = source[2*Lanes*lines-1]
		forActive(widenInt16AVX512, widenInt16AVX2)(&samples[0], &source[0], lines)
		return Lanes * lines
	}
	// Packed numbers are loaded four at a time in 16 bytes, and others singly in 4.
	integers, floats := forActive(decodePackedIntegersAVX512, decodePackedIntegersAVX2), forActive(decodePackedFloatsAVX512, decodePackedFloatsAVX2)
	spacing, overread := s.Size, 16-4*s.Size
	if stride != s.Size {
		integers, floats = forActive(decodeSpacedIntegersAVX512, decodeSpacedIntegersAVX2), forActive(decodeSpacedFloatsAVX512, decodeSpacedFloatsAVX2)
		spacing, overread = 4, 4-s.Size
	}
	count := len(samples)
	for count >= decodeLanes && (count-1)*stride+s.Size+overread > len(source) {
		count--
	}
	if count < decodeLanes {
		return 0
	}
	// A signed number goes to the top of its lane, to be shifted down with its sign.
	lowest, order := 4-s.Size, uint32(0x80808080) // 0x80 selects a zero
	if s.Unsigned {
		lowest = 0
	}
	for b := range s.Size {
		from := b
		if s.BigEndian {
			from = s.Size - 1 - b
		}
		order ^= uint32(0x80^from) << (8 * (lowest + b))
	}
	step := uint64(spacing) * 0x01010101
	firstPair := uint64(order) | (uint64(order)+step)<<32
	decode := integers
	if s.Float {
		decode = floats
	}
	decode(&samples[0], &source[0], count, stride, firstPair, firstPair+2*(step|step<<32), 8*lowest, gain, offset)
	return count
}
