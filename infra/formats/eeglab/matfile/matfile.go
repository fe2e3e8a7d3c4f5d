// Package matfile walks through MAT 5 files, which MATLAB saves with -v6 or -v7. It reads only what
// its caller asks for and skips the rest by size, so it goes no deeper than its caller does.
package matfile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"
)

// ErrHDF5 is returned for a file that MATLAB saved with -v7.3.
var ErrHDF5 = errors.New("a MAT 7.3 (HDF5) file")

const (
	headerBytes = 128
	tagBytes    = 8
	// maxExpansion is the most bytes that one byte of deflated data can stand for.
	maxExpansion = 1032
	// Compressed variables up to alwaysChecked bytes have their checksum tested even if unread.
	alwaysChecked = 1 << 16
)

// The types of elements, other than numbers.
const (
	matrixType     = 14
	compressedType = 15
	utf8Type       = 16
	utf16Type      = 17
	utf32Type      = 18
)

// variable is where an element at the top of a file lies, without its tag.
type variable struct {
	file        *io.SectionReader
	order       binary.ByteOrder
	start, size int64
	compressed  bool
}

// Variables visits each variable in turn. An array can be read only during its visit, and once.
func Variables(file *io.SectionReader, visit func(name string, array *Array) error) error {
	order, err := byteOrder(file)
	if err != nil {
		return err
	}
	for place := int64(headerBytes); place < file.Size(); {
		var tag [tagBytes]byte
		if _, err := io.ReadFull(io.NewSectionReader(file, place, tagBytes), tag[:]); err != nil {
			return fmt.Errorf("byte %d: %w", place, explain(err))
		}
		kind := order.Uint32(tag[:])
		v := variable{file, order, place + tagBytes, int64(order.Uint32(tag[4:])), kind == compressedType}
		switch {
		case kind != matrixType && kind != compressedType:
			err = errors.New("damaged: no variable starts here")
		case v.size > file.Size()-v.start:
			err = fmt.Errorf("truncated: it takes %d bytes, but the file has %d left", v.size, file.Size()-v.start)
		default:
			err = v.walk(visit)
		}
		if err != nil {
			return fmt.Errorf("variable at byte %d: %w", place, err)
		}
		place = v.start + v.size
	}
	return nil
}

func byteOrder(file *io.SectionReader) (binary.ByteOrder, error) {
	var header [headerBytes]byte
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, headerBytes), header[:]); err != nil {
		return nil, fmt.Errorf("MAT header: %w", explain(err))
	}
	switch string(header[headerBytes-4:]) {
	case "\x00\x01IM":
		return binary.LittleEndian, nil
	case "\x01\x00MI":
		return binary.BigEndian, nil
	case "\x00\x02IM", "\x02\x00MI":
		return nil, ErrHDF5
	}
	return nil, errors.New("not a MAT 5 file: bytes 124 to 127 lack its signature")
}

func (v variable) walk(visit func(name string, array *Array) error) error {
	s, err := v.open()
	if err != nil {
		return err
	}
	end := v.size
	if v.compressed {
		inner, err := s.tag(v.size * maxExpansion)
		if err != nil {
			return err
		}
		if inner.kind != matrixType {
			return errors.New("damaged: it holds no array")
		}
		end = s.place + inner.size
	}
	var array Array
	name, err := array.start(s, end)
	if err != nil {
		return err
	}
	if err := visit(string(name), &array); err != nil {
		return err
	}
	if s.used || v.size <= alwaysChecked {
		return s.finish()
	}
	return nil
}

// stream reads one variable's content, inflated if need be.
type stream struct {
	variable
	content io.Reader
	buffer  *bufio.Reader
	place   int64
	// used means that values were taken, which the checksum must vouch for.
	used    bool
	scratch []byte
}

func (v variable) open() (*stream, error) {
	s := &stream{variable: v, content: io.NewSectionReader(v.file, v.start, v.size)}
	if v.compressed {
		var err error
		if s.content, err = zlib.NewReader(s.content); err != nil {
			return nil, explain(err)
		}
	}
	s.buffer = bufio.NewReader(s.content)
	return s, nil
}

func (s *stream) fill(bytes []byte) error {
	count, err := io.ReadFull(s.buffer, bytes)
	s.place += int64(count)
	return explain(err)
}

// take returns the next bytes, which last until it is called again.
func (s *stream) take(count int) ([]byte, error) {
	if count > len(s.scratch) {
		s.scratch = make([]byte, 2*count)
	}
	return s.scratch[:count], s.fill(s.scratch[:count])
}

func (s *stream) skipTo(place int64) (err error) {
	gap := place - s.place
	s.place = place
	if seeker, ok := s.content.(io.Seeker); ok && gap > int64(s.buffer.Buffered()) {
		_, err = seeker.Seek(place, io.SeekStart)
		s.buffer.Reset(s.content)
		return err
	}
	_, err = s.buffer.Discard(int(gap))
	return explain(err)
}

// finish reads compressed content to its end, where the checksum is.
func (s *stream) finish() error {
	if !s.compressed {
		return nil
	}
	_, err := io.Copy(io.Discard, s.buffer)
	return explain(err)
}

// tag announces an element. Its data ends after size bytes, and its padding at next.
type tag struct {
	kind       uint32
	size, next int64
}

// tag reads the tag of an element that must lie before end.
func (s *stream) tag(end int64) (tag, error) {
	start := s.place
	if end-start < tagBytes {
		return tag{}, errors.New("damaged: an array ends before its content")
	}
	word, err := s.take(4)
	if err != nil {
		return tag{}, err
	}
	t := tag{kind: s.order.Uint32(word)}
	if short := t.kind >> 16; short != 0 {
		t, end = tag{t.kind & 0xffff, int64(short), start + tagBytes}, start+tagBytes
	} else {
		if word, err = s.take(4); err != nil {
			return tag{}, err
		}
		t.size = int64(s.order.Uint32(word))
		t.next = min(s.place+(t.size+7)&^7, end)
	}
	if t.size > end-s.place {
		return tag{}, fmt.Errorf("damaged: an element claims %d bytes where at most %d can be", t.size, end-s.place)
	}
	return t, nil
}

func explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("truncated: it ends too soon")
	}
	return err
}
