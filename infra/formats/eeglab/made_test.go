package eeglab

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"maps"
	"slices"
	"testing/fstest"
	"unicode/utf16"

	"github.com/lesionlab/lesionlab/infra/files"
)

const patient = "Patient"

// A MATLAB value is one of these, nil, a float64 or a string.
type (
	fields  map[string]any
	structs []fields
	cell    struct{ content any }
	opaque  struct{}
	matrix  struct {
		shape  []int32
		kind   uint32
		values any
	}
)

// saver writes MAT 5 files.
type saver struct {
	order            binary.ByteOrder
	flat, compressed bool
}

var plain = saver{order: binary.LittleEndian}

func (s saver) bytes(values any) []byte {
	stored, err := binary.Append(nil, s.order, values)
	if err != nil {
		panic(err)
	}
	return stored
}

func (s saver) element(kind uint32, values any) []byte {
	data := s.bytes(values)
	tag := s.bytes([]uint32{kind, uint32(len(data))})
	if len(data) > 0 && len(data) <= 4 {
		tag = s.bytes(uint32(len(data))<<16 | kind)
	}
	return slices.Concat(tag, data, make([]byte, -(len(tag)+len(data))&7))
}

func (s saver) array(name string, value any) []byte {
	class, shape := uint32(6), []int32{1, 1}
	var content []byte
	switch v := value.(type) {
	case nil:
		return s.element(14, []byte{})
	case opaque:
		return s.element(14, slices.Concat(s.element(6, []uint32{17, 0}), s.element(1, []byte(name)), s.element(1, []byte("MCOS"))))
	case float64:
		if content = s.element(9, v); v == float64(int8(v)) {
			content = s.element(1, int8(v))
		}
	case string:
		units := utf16.Encode([]rune(v))
		if class, shape[1], content = 4, int32(len(units)), s.element(4, units); s.flat {
			content = s.element(16, []byte(v))
		}
	case matrix:
		shape, content = v.shape, s.element(v.kind, v.values)
	case cell:
		class, content = 1, s.array("", v.content)
	case structs:
		names := slices.Sorted(maps.Keys(v[0]))
		padded := make([][16]byte, len(names))
		for i, name := range names {
			copy(padded[i][:], name)
		}
		class, shape[1], content = 2, int32(len(v)), append(s.element(5, int32(16)), s.element(1, padded)...)
		for _, entry := range v {
			for _, name := range names {
				content = append(content, s.array("", entry[name])...)
			}
		}
	}
	return s.element(14, slices.Concat(s.element(6, []uint32{class, 0}), s.element(5, shape), s.element(1, []byte(name)), content))
}

// save writes a dataset of two channels and six samples, with some fields changed.
func (s saver) save(changes fields) []byte {
	variables := fields{
		"nbchan": 2.0, "pnts": 6.0, "trials": 1.0, "srate": 2.0, "xmin": 0.0, "subject": patient, "setname": patient,
		"data":     matrix{[]int32{2, 6}, 3, []int16{1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6}},
		"chanlocs": structs{{"labels": "Cz", "type": ""}, {"labels": "Öz ", "type": "EOG"}},
	}
	if maps.Copy(variables, changes); !s.flat {
		variables = fields{"EEG": structs{variables}}
	}
	file := append(bytes.Repeat([]byte{' '}, 124), s.bytes([]uint16{0x100, 'M'<<8 | 'I'})...)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		stored := s.array(name, variables[name])
		if s.compressed {
			var out bytes.Buffer
			w := zlib.NewWriter(&out)
			if _, err := w.Write(stored); err != nil || w.Close() != nil {
				panic("writing to memory failed")
			}
			stored = append(s.bytes([]uint32{15, uint32(out.Len())}), out.Bytes()...)
		}
		file = append(file, stored...)
	}
	return file
}

func savers() (all []saver) {
	for i := range 8 {
		all = append(all, saver{[]binary.ByteOrder{binary.LittleEndian, binary.BigEndian}[i&1], i&2 != 0, i&4 != 0})
	}
	return all
}

func beside(set []byte, others map[string][]byte) files.Path {
	system := fstest.MapFS{"in/a.set": {Data: set}}
	for name, content := range others {
		system[name] = &fstest.MapFile{Data: content}
	}
	return files.In(system, "", "in/a.set")
}
