// Package dataset holds a user's data after decoding, free of any file format.
package dataset

import (
	"fmt"
	"math"
	"strings"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Table is a decoded input: the rows of a text table, or a folder of pictures.
type Table struct {
	Columns []Column
	// Width and Height are set when each row's numbers are a picture's pixels, row by row.
	Width, Height int
	// Arrays holds a file of tensors, which has no Columns.
	Arrays []Array
	// Cohort holds recordings, which have no Columns. Once they are prepared, any features of their
	// cases are the only array.
	Cohort *cohort.Cohort
	// Places names each row's file, or Lines gives each row's line in the one File. They serve
	// messages only and are never stored.
	Places []string
	File   string
	Lines  []int32
}

// Array is a named tensor in row-major order.
type Array struct {
	Name   string
	Shape  []int
	Values []float32
}

// Column holds either Numbers, with NaN for a missing cell, or Text, with "" for one.
type Column struct {
	Name    string
	Numbers []float64
	Text    []string
}

// IsText reports whether the column holds text rather than numbers.
func (c Column) IsText() bool { return c.Text != nil }

// Cell returns a value as text, and "" if it is missing.
func (c Column) Cell(row int) string {
	switch {
	case c.IsText():
		return c.Text[row]
	case math.IsNaN(c.Numbers[row]):
		return ""
	}
	return settings.Number(c.Numbers[row])
}

// Rows returns the number of rows.
func (t *Table) Rows() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return max(len(t.Columns[0].Numbers), len(t.Columns[0].Text))
}

// Find returns the index of the named column, or -1. Letter case matters only between
// columns that differ in nothing else.
func (t *Table) Find(name string) int {
	found := -1
	for i, column := range t.Columns {
		if column.Name == name {
			return i
		}
		if found < 0 && strings.EqualFold(column.Name, name) {
			found = i
		}
	}
	return found
}

// Place says where a row came from, as "digits.csv:12" or "faces/ada.png".
func (t *Table) Place(row int) string {
	switch {
	case row < len(t.Lines):
		return fmt.Sprintf("%s:%d", t.File, t.Lines[row])
	case row < len(t.Places):
		return t.Places[row]
	}
	return fmt.Sprintf("row %d", row+1)
}

// Errorf reports a mistake in one row, starting with its place.
func (t *Table) Errorf(row int, format string, arguments ...any) error {
	return fmt.Errorf("%s: %s", t.Place(row), fmt.Sprintf(format, arguments...))
}
