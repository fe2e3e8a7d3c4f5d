package matfile

import (
	"bytes"
	"errors"
	"fmt"
	"math"
)

// Class is what an array holds.
type Class int

// The classes. Unreadable ones are sparse, complex or opaque, as MATLAB's string objects are.
const (
	Unreadable Class = iota
	Numeric
	Characters
	Struct
	Cell
)

// maxSmall limits the bytes of a text, or of a struct's field names.
const maxSmall = 1 << 20

// Array is a variable, a field or the content of a cell.
type Array struct {
	Class Class
	// Shape is reused after the visit. Count is its product, and 0 for an empty array.
	Shape []int
	Count int

	stream *stream
	end    int64
}

// start reads what precedes the values. The name lasts until the next read.
func (a *Array) start(s *stream, end int64) (name []byte, err error) {
	const opaqueClass, complexFlag = 17, 1 << 11
	*a = Array{Class: Numeric, Shape: a.Shape[:0], stream: s, end: end}
	if s.place == end {
		return nil, nil
	}
	_, stored, err := a.small()
	if err != nil {
		return nil, err
	}
	if len(stored) != 8 {
		return nil, errors.New("damaged: an array has no flags")
	}
	flags := s.order.Uint32(stored)
	switch class := flags & 0xff; {
	case class == 1:
		a.Class = Cell
	case class == 2:
		a.Class = Struct
	case class == 4:
		a.Class = Characters
	case class < 6 || class > 15 || flags&complexFlag != 0:
		a.Class = Unreadable
	}
	a.Count = 1
	if flags&0xff != opaqueClass {
		if err := a.readShape(); err != nil {
			return nil, err
		}
	}
	_, name, err = a.small()
	return name, err
}

func (a *Array) readShape() error {
	_, stored, err := a.small()
	if err != nil {
		return err
	}
	count := 1.0
	for ; len(stored) >= 4; stored = stored[4:] {
		size := a.stream.order.Uint32(stored)
		a.Shape, count = append(a.Shape, int(size)), min(count*float64(size), math.MaxUint32)
	}
	if len(a.Shape) == 0 || len(a.Shape) > 64 {
		return fmt.Errorf("damaged: an array has %d dimensions", len(a.Shape))
	}
	a.Count = int(count)
	return nil
}

// small reads the next element whole. Its bytes last until the next read.
func (a *Array) small() (kind uint32, stored []byte, err error) {
	t, err := a.stream.tag(a.end)
	if err != nil {
		return 0, nil, err
	}
	if t.size > maxSmall {
		return 0, nil, fmt.Errorf("a name or text of %d bytes passes the limit of %d", t.size, maxSmall)
	}
	if stored, err = a.stream.take(int(t.size)); err != nil {
		return 0, nil, err
	}
	return t.kind, stored, a.stream.skipTo(t.next)
}

// Fields visits every field of every element of a struct array.
func (a *Array) Fields(visit func(element int, name string, field *Array) error) error {
	a.stream.used = true
	_, stored, err := a.small()
	if err != nil {
		return err
	}
	if len(stored) != 4 {
		return errors.New("damaged: a struct has no field names")
	}
	width := int(a.stream.order.Uint32(stored))
	if _, stored, err = a.small(); err != nil {
		return err
	}
	var names []string
	for ; width > 0 && len(stored) >= width; stored = stored[width:] {
		name, _, _ := bytes.Cut(stored[:width], []byte{0})
		names = append(names, string(name))
	}
	return a.children(a.Count*len(names), func(index int, field *Array) error {
		return visit(index/len(names), names[index%len(names)], field)
	})
}

// Cells visits every element of a cell array.
func (a *Array) Cells(visit func(element int, content *Array) error) error {
	a.stream.used = true
	return a.children(a.Count, visit)
}

func (a *Array) children(count int, visit func(index int, child *Array) error) error {
	s := a.stream
	if int64(count) > (a.end-s.place)/tagBytes {
		return fmt.Errorf("damaged: an array claims %d parts in %d bytes", count, a.end-s.place)
	}
	var child Array
	for index := range count {
		t, err := s.tag(a.end)
		if err != nil {
			return err
		}
		if t.kind != matrixType {
			return errors.New("damaged: a field or cell holds no array")
		}
		if _, err := child.start(s, s.place+t.size); err != nil {
			return err
		}
		if err := visit(index, &child); err != nil {
			return err
		}
		if err := s.skipTo(t.next); err != nil {
			return err
		}
	}
	return nil
}
