package dataset

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/cohort"
)

// An encoded table is one line of JSON followed by the numbers, column after column and then
// array after array.
type encodedTable struct {
	Rows, Width, Height int
	Columns             []encodedColumn
	Arrays              []encodedArray `json:",omitempty"`
	Cohort              *cohort.Cohort `json:",omitempty"`
}

// An array's values are little-endian float32.
type encodedArray struct {
	Name  string
	Shape []int `json:",omitempty"`
	Count int
}

type encodedColumn struct {
	Name string
	Text []string `json:",omitempty"`
	// Size is the bytes that each number takes: 1 for pixels and bits, 4 if float32 is exact, otherwise 8.
	Size int `json:",omitempty"`
}

// Encode returns the table's content, without its places. Equal content gives equal bytes.
func (t *Table) Encode() ([]byte, error) {
	header, total := encodedTable{Rows: t.Rows(), Width: t.Width, Height: t.Height, Cohort: t.Cohort}, 0
	for _, column := range t.Columns {
		size := 0
		if !column.IsText() {
			size = sizeOf(column.Numbers)
		}
		header.Columns, total = append(header.Columns, encodedColumn{column.Name, column.Text, size}), total+size*len(column.Numbers)
	}
	for _, array := range t.Arrays {
		header.Arrays, total = append(header.Arrays, encodedArray{array.Name, array.Shape, len(array.Values)}), total+4*len(array.Values)
	}
	line, err := json.Marshal(header)
	encoded := append(append(make([]byte, 0, len(line)+1+total), line...), '\n')
	for i, column := range t.Columns {
		encoded = appendNumbers(encoded, column.Numbers, header.Columns[i].Size)
	}
	for _, array := range t.Arrays {
		for _, value := range array.Values {
			encoded = binary.LittleEndian.AppendUint32(encoded, math.Float32bits(value))
		}
	}
	return encoded, err
}

// sizeOf returns the fewest bytes that hold each of the numbers exactly.
func sizeOf(numbers []float64) int {
	wide := slices.IndexFunc(numbers, func(v float64) bool { return v < 0 || v > 255 || v != math.Trunc(v) })
	switch {
	case wide < 0:
		return 1
	case slices.ContainsFunc(numbers[wide:], func(v float64) bool { return float64(float32(v)) != v }):
		return 8
	}
	return 4
}

func appendNumbers(encoded []byte, numbers []float64, size int) []byte {
	switch size {
	case 1:
		for _, value := range numbers {
			encoded = append(encoded, byte(value))
		}
	case 4:
		for _, value := range numbers {
			encoded = binary.LittleEndian.AppendUint32(encoded, math.Float32bits(float32(value)))
		}
	default:
		for _, value := range numbers {
			encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(value))
		}
	}
	return encoded
}

func decodeNumbers(encoded []byte, rows, size int) []float64 {
	numbers := make([]float64, rows)
	switch size {
	case 1:
		for row := range numbers {
			numbers[row] = float64(encoded[row])
		}
	case 4:
		for row := range numbers {
			numbers[row] = float64(math.Float32frombits(binary.LittleEndian.Uint32(encoded[4*row:])))
		}
	default:
		for row := range numbers {
			numbers[row] = math.Float64frombits(binary.LittleEndian.Uint64(encoded[8*row:]))
		}
	}
	return numbers
}

var errShort = errors.New("the stored table is shorter than its header says")

// Decode is the inverse of Encode.
func Decode(encoded []byte) (*Table, error) {
	line, numbers, _ := bytes.Cut(encoded, []byte{'\n'})
	var header encodedTable
	if err := json.Unmarshal(line, &header); err != nil {
		return nil, err
	}
	table := &Table{Width: header.Width, Height: header.Height, Cohort: header.Cohort}
	for _, stored := range header.Columns {
		column := Column{Name: stored.Name, Text: stored.Text}
		if len(numbers) < header.Rows*stored.Size {
			return nil, errShort
		}
		if stored.Size > 0 {
			column.Numbers = decodeNumbers(numbers, header.Rows, stored.Size)
		}
		numbers = numbers[header.Rows*stored.Size:]
		table.Columns = append(table.Columns, column)
	}
	for _, stored := range header.Arrays {
		if stored.Count < 0 || len(numbers)/4 < stored.Count {
			return nil, errShort
		}
		values := make([]float32, stored.Count)
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(numbers[4*i:]))
		}
		numbers = numbers[4*stored.Count:]
		table.Arrays = append(table.Arrays, Array{stored.Name, stored.Shape, values})
	}
	return table, nil
}
