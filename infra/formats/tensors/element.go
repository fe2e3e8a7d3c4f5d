package tensors

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
)

// element is a type of number in a file.
type element struct {
	// The names that each format gives it. NumPy has none for bfloat16.
	safetensors, numpy string
	size               int
	fromLittleEndian   func([]byte) float32
}

var little = binary.LittleEndian

var elements = []element{
	{"F16", "f2", 2, func(b []byte) float32 { return fromHalf(little.Uint16(b)) }},
	{"BF16", "", 2, func(b []byte) float32 { return math.Float32frombits(uint32(little.Uint16(b)) << 16) }},
	{"F32", "f4", 4, func(b []byte) float32 { return math.Float32frombits(little.Uint32(b)) }},
	{"F64", "f8", 8, func(b []byte) float32 { return float32(math.Float64frombits(little.Uint64(b))) }},
	{"I8", "i1", 1, func(b []byte) float32 { return float32(int8(b[0])) }},
	{"I16", "i2", 2, func(b []byte) float32 { return float32(int16(little.Uint16(b))) }},
	{"I32", "i4", 4, func(b []byte) float32 { return float32(int32(little.Uint32(b))) }},
	{"I64", "i8", 8, func(b []byte) float32 { return float32(int64(little.Uint64(b))) }},
	{"U8", "u1", 1, func(b []byte) float32 { return float32(b[0]) }},
	{"U16", "u2", 2, func(b []byte) float32 { return float32(little.Uint16(b)) }},
	{"U32", "u4", 4, func(b []byte) float32 { return float32(little.Uint32(b)) }},
	{"U64", "u8", 8, func(b []byte) float32 { return float32(little.Uint64(b)) }},
	{"BOOL", "b1", 1, func(b []byte) float32 { return float32(min(b[0], 1)) }},
}

func fromHalf(bits uint16) float32 {
	sign, rest := uint32(bits>>15)<<31, uint32(bits&0x7fff)<<13
	if bits&0x7c00 == 0x7c00 {
		return math.Float32frombits(sign | 0x7f800000 | rest)
	}
	// Scaling corrects the exponent's bias, and is exact for subnormal numbers too.
	return math.Float32frombits(sign|rest) * 0x1p112
}

// batchValues is how many values pass through a buffer at a time.
const batchValues = 1 << 14

// read takes memory only as data arrives, since a compressed entry's size is a mere claim.
func (e element) read(r io.Reader, count int, bigEndian bool) ([]float32, error) {
	values := []float32{}
	buffer := make([]byte, e.size*min(count, batchValues))
	for len(values) < count {
		left := count - len(values)
		batch := buffer[:e.size*min(left, batchValues)]
		if _, err := io.ReadFull(r, batch); err != nil {
			return nil, err
		}
		if len(values)+len(batch)/e.size > cap(values) {
			values = append(make([]float32, 0, min(count, 4*len(values)+batchValues)), values...)
		}
		for number := range slices.Chunk(batch, e.size) {
			if bigEndian {
				slices.Reverse(number)
			}
			values = append(values, e.fromLittleEndian(number))
		}
	}
	return values, nil
}

// writeValues writes little-endian float32.
func writeValues(w io.Writer, values []float32) error {
	for batch := range slices.Chunk(values, batchValues) {
		if err := binary.Write(w, little, batch); err != nil {
			return err
		}
	}
	return nil
}
