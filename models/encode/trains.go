package encode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// Trains holds the spikes of some lines as bits, step by step.
type Trains struct {
	Lines, Steps int
	// Bits has Words words for each step. Line i is bit i%64 of word i/64.
	Bits []uint64
}

// NewTrains returns silent trains.
func NewTrains(lines, steps int) Trains {
	return Trains{lines, steps, make([]uint64, (lines+63)/64*steps)}
}

// Words returns the number of words in a step.
func (t Trains) Words() int { return (t.Lines + 63) / 64 }

// Step returns the words of one step.
func (t Trains) Step(step int) []uint64 { return t.Bits[step*t.Words():][:t.Words()] }

// Set adds a spike.
func (t Trains) Set(step, line int) { t.Bits[step*t.Words()+line/64] |= 1 << (line % 64) }

// Has reports whether a line spikes at a step.
func (t Trains) Has(step, line int) bool { return t.Bits[step*t.Words()+line/64]>>(line%64)&1 != 0 }

// Count returns the number of spikes.
func (t Trains) Count() (spikes int) {
	for _, word := range t.Bits {
		spikes += bits.OnesCount64(word)
	}
	return spikes
}

// AddCounts adds each line's number of spikes to its place in perLine.
func (t Trains) AddCounts(perLine []int32) {
	// Each of eight words counts eight lines in its bytes, so the cost ignores how many spikes there are.
	const lowBits, mostPerByte = 0x0101010101010101, 255
	words := t.Words()
	for w := range words {
		counts := perLine[w*64 : min(t.Lines, w*64+64)]
		for start := 0; start < t.Steps; start += mostPerByte {
			var a, b, c, d, e, f, g, h uint64
			for step := start; step < min(t.Steps, start+mostPerByte); step++ {
				word := t.Bits[step*words+w]
				a, b, c, d = a+word&lowBits, b+word>>1&lowBits, c+word>>2&lowBits, d+word>>3&lowBits
				e, f, g, h = e+word>>4&lowBits, f+word>>5&lowBits, g+word>>6&lowBits, h+word>>7&lowBits
			}
			sums := [8]uint64{a, b, c, d, e, f, g, h}
			for line := range counts {
				counts[line] += int32(uint8(sums[line%8] >> (line &^ 7)))
			}
		}
	}
}

// AppendTo appends the lines, the steps and then the bits, all as little-endian 64-bit words.
func (t Trains) AppendTo(content []byte) []byte {
	content = slices.Grow(content, 16+8*len(t.Bits))
	content = binary.LittleEndian.AppendUint64(content, uint64(t.Lines))
	content = binary.LittleEndian.AppendUint64(content, uint64(t.Steps))
	for _, word := range t.Bits {
		content = binary.LittleEndian.AppendUint64(content, word)
	}
	return content
}

// ReadTrains reads what AppendTo wrote at the start of content, into memory of its own.
func ReadTrains(content []byte) (t Trains, rest []byte, err error) {
	if len(content) < 16 {
		return Trains{}, nil, errors.New("the spike trains are cut short")
	}
	lines, steps, rest := binary.LittleEndian.Uint64(content), binary.LittleEndian.Uint64(content[8:]), content[16:]
	if lines >= 1<<31 || steps >= 1<<31 || (lines+63)/64*steps > uint64(len(rest)/8) {
		return Trains{}, nil, fmt.Errorf("the spike trains claim %d lines of %d steps but hold %d bytes", lines, steps, len(rest))
	}
	t = NewTrains(int(lines), int(steps))
	for i := range t.Bits {
		t.Bits[i] = binary.LittleEndian.Uint64(rest[8*i:])
	}
	for i := t.Words() - 1; lines%64 != 0 && i < len(t.Bits); i += t.Words() {
		if t.Bits[i]>>(lines%64) != 0 {
			return Trains{}, nil, fmt.Errorf("the spike trains have a spike beyond their %d lines", lines)
		}
	}
	return t, rest[8*len(t.Bits):], nil
}
