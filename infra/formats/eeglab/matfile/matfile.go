// Package matfile walks through MAT 5 files, which MATLAB saves with -v6 or -v7. It reads only what
// its caller asks for and skips the rest by size, so it goes no deeper than its caller does.
package matfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/lesionlab/lesionlab/infra/formats/internal/inflate"
)

// ErrHDF5 is returned for a file that MATLAB saved with -v7.3.
var ErrHDF5 = errors.New("a MAT 7.3 (HDF5) file")

const (
	headerBytes = 128
	tagBytes    = 8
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
	s, end := v.open(), v.size
	if v.compressed {
		inner, err := s.tag(v.size * inflate.MaxExpansion)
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
