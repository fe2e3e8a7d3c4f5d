package inflate

import (
	"hash/adler32"
	"hash/crc32"
	"io"
	"math/bits"
)

// GzipSignature is how gzip data starts.
const GzipSignature = "\x1f\x8b\x08"

// Gzip reads one or more gzip members, which zeros may follow. Names and comments are skipped.
func Gzip(source io.Reader) *Reader {
	return &Reader{source: source, step: (*Reader).gzipHeader, trailer: (*Reader).gzipTrailer, checksum: crc32.NewIEEE()}
}

// Zlib reads one zlib stream.
func Zlib(source io.Reader) *Reader {
	return &Reader{source: source, step: (*Reader).zlibHeader, trailer: (*Reader).zlibTrailer, checksum: adler32.New()}
}

func (r *Reader) gzipHeader() error {
	const hasChecksum, hasExtra, hasName, hasComment, reserved = 2, 4, 8, 16, 0xe0
	for _, expected := range []byte(GzipSignature) {
		if r.take(8) != uint64(expected) {
			return ErrDamaged
		}
	}
	flags := r.take(8)
	if flags&reserved != 0 {
		return ErrDamaged
	}
	r.take(48) // the time, level and operating system
	if flags&hasExtra != 0 {
		for left := r.take(16); left > 0; left-- {
			if _, err := r.nextByte(); err != nil {
				return err
			}
		}
	}
	for range bits.OnesCount64(flags & (hasName | hasComment)) {
		for letter := byte(1); letter != 0; {
			var err error
			if letter, err = r.nextByte(); err != nil {
				return err
			}
		}
	}
	if flags&hasChecksum != 0 {
		r.take(16)
	}
	r.checksum.Reset()
	r.step, r.total, r.oldest = (*Reader).blockHeader, 0, r.filled
	return nil
}

func (r *Reader) nextByte() (byte, error) {
	if err := r.fetch(); err != nil {
		return 0, err
	}
	if r.unreadBits() < 8 {
		return 0, io.ErrUnexpectedEOF
	}
	return byte(r.take(8)), nil
}

func (r *Reader) gzipTrailer() error {
	r.align()
	if checksum, total := r.take(32), r.take(32); uint32(checksum) != r.checksum.Sum32() || uint32(total) != r.total {
		return ErrChecksum
	}
	r.step = (*Reader).betweenMembers
	return nil
}

func (r *Reader) betweenMembers() error {
	switch {
	case r.unreadBits() == 0:
		return io.EOF
	case r.peek(8) == 0:
		r.take(8)
	default:
		r.step = (*Reader).gzipHeader
	}
	return nil
}

func (r *Reader) zlibHeader() error {
	const deflate, hasDictionary = 8, 32
	method, flags := r.take(8), r.take(8)
	if method&15 != deflate || method>>4 > 7 || (method<<8|flags)%31 != 0 || flags&hasDictionary != 0 {
		return ErrDamaged
	}
	r.step = (*Reader).blockHeader
	return nil
}

func (r *Reader) zlibTrailer() error {
	r.align()
	if bits.ReverseBytes32(uint32(r.take(32))) != r.checksum.Sum32() {
		return ErrChecksum
	}
	return io.EOF
}
