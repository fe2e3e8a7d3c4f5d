package matfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/lesionlab/lesionlab/models/recording"
)

// numbers are by element type, which may be smaller than the class of the array.
var numbers = map[uint32]recording.Number{
	1: recording.Int8, 2: recording.Uint8, 3: recording.Int16, 4: recording.Uint16, 5: recording.Int32,
	6: recording.Uint32, 7: recording.Float32, 9: recording.Float64, 12: recording.Int64, 13: recording.Uint64,
}

// Block is where the values of a numeric array lie, to be read later.
type Block struct {
	Storage  recording.Storage
	variable variable
	place    int64
}

// Block locates the values of a numeric array that is not empty.
func (a *Array) Block() (Block, error) {
	s := a.stream
	t, err := s.tag(a.end)
	if err != nil {
		return Block{}, err
	}
	number, known := numbers[t.kind]
	if !known {
		return Block{}, fmt.Errorf("damaged: %d is no type of number", t.kind)
	}
	if t.size != int64(a.Count)*int64(number.Size()) {
		return Block{}, fmt.Errorf("damaged: an array of shape %v has %d bytes of values", a.Shape, t.size)
	}
	return Block{recording.Storage{Number: number, BigEndian: s.order == binary.BigEndian, Gain: 1}, s.variable, s.place}, nil
}

// Values reads a block from its start.
type Values struct{ stream *stream }

// Open starts to read the values.
func (b Block) Open() (Values, error) {
	s := b.variable.open()
	return Values{s}, s.skipTo(b.place)
}

// Fill reads the next bytes.
func (v Values) Fill(stored []byte) error { return v.stream.fill(stored) }

// Finish tests the checksum, if there is one.
func (v Values) Finish() error { return v.stream.finish() }

func (s *stream) word(stored []byte) uint64 {
	switch len(stored) {
	case 1:
		return uint64(stored[0])
	case 2:
		return uint64(s.order.Uint16(stored))
	case 4:
		return uint64(s.order.Uint32(stored))
	}
	return s.order.Uint64(stored)
}

// Number returns the first value of a numeric array that is not empty, in full precision.
func (a *Array) Number() (float64, error) {
	a.stream.used = true
	block, err := a.Block()
	if err != nil {
		return 0, err
	}
	stored, err := a.stream.take(block.Storage.Number.Size())
	if err != nil {
		return 0, err
	}
	bits, unused := a.stream.word(stored), 64-8*len(stored)
	switch block.Storage.Number {
	case recording.Float32:
		return float64(math.Float32frombits(uint32(bits))), nil
	case recording.Float64:
		return math.Float64frombits(bits), nil
	case recording.Int8, recording.Int16, recording.Int32, recording.Int64:
		return float64(int64(bits<<unused) >> unused), nil
	default:
		return float64(bits), nil
	}
}

// Text returns a character array that is not empty. Its rows are joined by spaces.
func (a *Array) Text() (string, error) {
	a.stream.used = true
	kind, stored, err := a.small()
	if err != nil {
		return "", err
	}
	var letters []rune
	switch number, known := numbers[kind]; {
	case kind == utf8Type:
		letters = []rune(string(stored))
	case kind == utf16Type || known && number.Size() == 2:
		units := make([]uint16, len(stored)/2)
		for i := range units {
			units[i] = a.stream.order.Uint16(stored[2*i:])
		}
		letters = utf16.Decode(units)
	case kind == utf32Type || known && number.Size() == 1:
		size := 1
		if kind == utf32Type {
			size = 4
		}
		for ; len(stored) >= size; stored = stored[size:] {
			letters = append(letters, rune(a.stream.word(stored[:size])))
		}
	default:
		return "", errors.New("damaged: a text is in no known encoding")
	}
	var text strings.Builder
	rows := min(a.Shape[0], len(letters))
	for row := range rows {
		if row > 0 {
			text.WriteByte(' ')
		}
		for i := row; i < len(letters); i += rows {
			text.WriteRune(letters[i])
		}
	}
	return text.String(), nil
}
