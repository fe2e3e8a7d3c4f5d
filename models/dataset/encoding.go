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
	// Size is the bytes that each number takes: 1 for pixels and bits, otherwise 8.
	Size int `json:",omitempty"`
}

// Encode returns the table's content, without Places. Equal content gives equal bytes.
func (t *Table) Encode() ([]byte, error) {
	header := encodedTable{Rows: t.Rows(), Width: t.Width, Height: t.Height, Cohort: t.Cohort}
	for _, column := range t.Columns {
		size := 0
		if slices.ContainsFunc(column.Numbers, func(v float64) bool { return v < 0 || v > 255 || v != math.Trunc(v) }) {
			size = 8
		} else if !column.IsText() {
			size = 1
		}
		header.Columns = append(header.Columns, encodedColumn{column.Name, column.Text, size})
	}
	for _, array := range t.Arrays {
		header.Arrays = append(header.Arrays, encodedArray{array.Name, array.Shape, len(array.Values)})
	}
	encoded, err := json.Marshal(header)
	encoded = append(encoded, '\n')
	for i, column := range t.Columns {
		for _, value := range column.Numbers {
			if header.Columns[i].Size == 1 {
				encoded = append(encoded, byte(value))
			} else {
				encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(value))
			}
		}
	}
	for _, array := range t.Arrays {
		encoded = slices.Grow(encoded, 4*len(array.Values))
		for _, value := range array.Values {
			encoded = binary.LittleEndian.AppendUint32(encoded, math.Float32bits(value))
		}
	}
	return encoded, err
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
			column.Numbers = make([]float64, header.Rows)
		}
		for row := range column.Numbers {
			if stored.Size == 1 {
				column.Numbers[row] = float64(numbers[row])
			} else {
				column.Numbers[row] = math.Float64frombits(binary.LittleEndian.Uint64(numbers[8*row:]))
			}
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
