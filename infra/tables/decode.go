package tables

import (
	"errors"
	"math"
	"strconv"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// decode reads the surveyed rows into columns.
func (s *survey) decode(decimal byte) (*dataset.Table, error) {
	table := s.allocate()
	known := map[string]string{} // categories repeat, so each is cleaned and stored once
	rows := s.body
	for row := 0; rows.next(); row++ {
		table.Lines[row] = int32(rows.line)
		for i := range table.Columns {
			column, cell := &table.Columns[i], rows.cells[s.columns[i].index]
			if column.Text != nil {
				column.Text[row] = textValue(cell, known)
			} else if value, ok := smallInteger(cell); ok {
				column.Numbers[row] = float64(value)
			} else if column.Numbers[row], ok = numberValue(cell, decimal); !ok {
				return nil, errorAt(rows.line, "%s is too large to be a finite number", foundCell{text: cell, column: column.Name})
			}
		}
	}
	return table, nil
}

// allocate cuts the numeric columns from one block. Columns allocated singly all start on a page
// boundary, where the cells of a row would compete for the same few cache lines.
func (s *survey) allocate() *dataset.Table {
	const cacheLine = 8 // in numbers
	stride := s.rows
	if stride%(2*cacheLine) == 0 {
		stride += cacheLine
	}
	table := &dataset.Table{Columns: make([]dataset.Column, len(s.columns)), Lines: make([]int32, s.rows)}
	var numeric []*dataset.Column
	for i, column := range s.columns {
		table.Columns[i].Name = column.name
		if column.isText {
			table.Columns[i].Text = make([]string, s.rows)
		} else {
			numeric = append(numeric, &table.Columns[i])
		}
	}
	block := make([]float64, len(numeric)*stride)
	for i, column := range numeric {
		column.Numbers = block[i*stride:][:s.rows:s.rows]
	}
	return table
}

func textValue(cell string, known map[string]string) string {
	const mostKnown = 1 << 16
	if isMissingText(cell) {
		return ""
	}
	text, ok := known[cell]
	if !ok {
		if text = cleanText(cell); len(known) < mostKnown {
			known[cell] = text
		}
	}
	return text
}

func numberValue(cell string, decimal byte) (value float64, ok bool) {
	value, err := parseNumber(cell, decimal)
	if errors.Is(err, strconv.ErrSyntax) || math.IsNaN(value) {
		return math.NaN(), true
	}
	return value, err == nil
}
