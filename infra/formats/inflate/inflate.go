// Package inflate reads gzip and zlib data (RFC 1950 to 1952). Inflating is nearly all the cost of
// reading a compressed image, and the usual readers lose much time by taking their input a byte at
// a time so as never to read past a stream. This one owns its input.
package inflate

import (
	"errors"
	"hash"
	"io"
)

// MaxExpansion is the most bytes that one byte of deflated data can stand for.
const MaxExpansion = 1032

// Errors for damaged data. Truncated data gives io.ErrUnexpectedEOF.
var (
	ErrDamaged  = errors.New("the compressed data is damaged")
	ErrChecksum = errors.New("the compressed data is damaged: its checksum does not match")
)

// The buffers are powers of two, so that a mask stands in for a bounds check. Each has slack beyond
// that, as reads and copies move whole words.
const (
	inputSize  = 1 << 16
	outputSize = 1 << 18
	slack      = 64
	windowSize = 1 << 15
	maxMatch   = 258
	// outputLimit leaves room for one more round of decodeSymbols.
	outputLimit = outputSize - 2*maxMatch
)

// Reader inflates a stream, and tests its checksum before it gives io.EOF.
type Reader struct {
	source io.Reader
	// step reads the next part of the stream, and trailer what follows the last block.
	step, trailer func(*Reader) error
	err           error
	checksum      hash.Hash32
	total         uint32
	lastBlock     bool
	storedLeft    int

	// The low count bits of bits come before input[next]. Zeros follow the source's last byte.
	bits, count uint64
	next, end   int
	drained     bool
	// output[given:filled] is yet to be read, and matches may reach back to output[oldest].
	oldest, given, filled int

	lengths, distances table
	input              [inputSize + slack]byte
	output             [outputSize + slack]byte
}

func (r *Reader) Read(p []byte) (int, error) {
	for r.given == r.filled {
		if r.err != nil {
			return 0, r.err
		}
		r.advance()
	}
	count := copy(p, r.output[r.given:r.filled])
	r.given += count
	return count, nil
}

func (r *Reader) advance() {
	if r.filled >= outputLimit {
		dropped := r.filled - windowSize
		copy(r.output[:], r.output[dropped:r.filled])
		r.oldest, r.given, r.filled = max(r.oldest-dropped, 0), windowSize, windowSize
	}
	if r.err = r.fetch(); r.err == nil {
		r.err = r.step(r)
	}
	if r.unreadBits() < 0 {
		r.err = io.ErrUnexpectedEOF
	}
	if r.err != nil {
		r.filled = r.given
	}
	r.checksum.Write(r.output[r.given:r.filled])
	r.total += uint32(r.filled - r.given)
}

// unreadBits is negative once the zeros after the source have been used.
func (r *Reader) unreadBits() int { return 8*(r.end-r.next) + int(r.count) }

// fetch makes sure of enough input for any block's header, unless the source has no more.
func (r *Reader) fetch() error {
	const enough = 1024
	if r.drained || r.end-r.next >= enough {
		return nil
	}
	r.returnBytes()
	r.next, r.end = 0, copy(r.input[:], r.input[r.next:r.end])
	for r.end < enough {
		count, err := r.source.Read(r.input[r.end : inputSize-slack])
		r.end += count
		if errors.Is(err, io.EOF) {
			r.drained = true
			clear(r.input[r.end:])
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// returnBytes gives the whole bytes among the bits back to the input.
func (r *Reader) returnBytes() {
	r.next -= int(r.count / 8)
	r.count %= 8
	r.bits &= 1<<r.count - 1
}

func (r *Reader) peek(count uint64) uint64 {
	for ; r.count < count; r.count += 8 {
		r.bits |= uint64(r.input[min(r.next, inputSize)]) << r.count
		r.next++
	}
	return r.bits & (1<<count - 1)
}

func (r *Reader) take(count uint64) uint64 {
	value := r.peek(count)
	r.bits, r.count = r.bits>>count, r.count-count
	return value
}

func (r *Reader) align() { r.take(r.count % 8) }
