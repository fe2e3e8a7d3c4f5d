package kernel

import "math/bits"

const (
	// DecayBits is the number of fractional bits in a decay factor.
	DecayBits = 30
	// LeastPotential is where Leak stops a value from falling.
	LeastPotential = -1 << 30
	// ListSlack is how many items ListBits may write beyond those that it lists.
	ListSlack = 16
)

// Leak takes 64 values for each word of crossed. It sets the bits of those that have reached the
// threshold, then multiplies each by the decay, rounding down, and adds the drive.
func Leak(values []int32, crossed []uint64, decay, drive, threshold int32) {
	values = values[:64*len(crossed)]
	if active != portable && len(crossed) > 0 {
		leakVector(values, crossed, decay, drive, threshold)
		return
	}
	clear(crossed)
	for i, value := range values {
		if value >= threshold {
			crossed[i/64] |= 1 << (i % 64)
		}
		values[i] = int32(int64(max(value, LeastPotential))*int64(decay)>>DecayBits) + drive
	}
}

// ListBits lists the bits that are set in both words and mask, numbered from first, and returns how
// many there are. The list must have room for them and ListSlack more.
func ListBits(list []uint32, words, mask []uint64, first uint32) (count int) {
	mask = mask[:len(words)]
	if active != portable && len(words) > 0 {
		return listBitsVector(list, words, mask, first)
	}
	for i, word := range words {
		for word &= mask[i]; word != 0; word &= word - 1 {
			list[count] = first + uint32(64*i+bits.TrailingZeros64(word))
			count++
		}
	}
	return count
}

// Fill sets the values at some places, which must lie within them.
func Fill(values []int32, places []uint32, value int32) {
	if active != portable && len(places) >= 8 {
		fillVector(values, places, value)
		return
	}
	for _, place := range places {
		values[place] = value
	}
}
