package cube

import (
	"math"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
)

func hasHeader(table *dataset.Table) bool {
	return !strings.HasPrefix(table.Columns[len(table.Columns)-1].Name, "column ")
}

// columns finds columns by name, or in order if the table has no header. Optional ones may be nil.
func columns(table *dataset.Table, required []string, optional ...string) ([]*dataset.Column, error) {
	names := append(required[:len(required):len(required)], optional...)
	if !hasHeader(table) && (len(table.Columns) < len(required) || len(table.Columns) > len(names)) {
		return nil, table.Errorf(0, "this has %d columns and no header to say which are %s", len(table.Columns), strings.Join(required, ", "))
	}
	found := make([]*dataset.Column, len(names))
	for i, name := range names {
		at := table.Find(name)
		if !hasHeader(table) && i < len(table.Columns) {
			at = i
		}
		if at >= 0 {
			found[i] = &table.Columns[at]
		} else if i < len(required) {
			return nil, table.Errorf(0, "the table has no column %q; it needs %s", name, strings.Join(required, ", "))
		}
	}
	return found, nil
}

// largest bounds the numbers in users' tables, so that they and their squares stay finite.
const largest = 1e15

// numbers returns the values of columns that have a number in every row, and nil for a nil column.
func numbers(table *dataset.Table, columns ...*dataset.Column) ([][]float64, error) {
	values := make([][]float64, len(columns))
	for i, column := range columns {
		if column == nil {
			continue
		}
		if column.IsText() {
			return nil, table.Errorf(0, "column %q holds text such as %q, but must hold numbers", column.Name, column.Text[0])
		}
		for row, value := range column.Numbers {
			if math.IsNaN(value) {
				return nil, table.Errorf(row, "column %q has no value", column.Name)
			} else if math.Abs(value) > largest {
				return nil, table.Errorf(row, "column %q holds %g, which is past the limit of %g", column.Name, value, largest)
			}
		}
		values[i] = column.Numbers
	}
	return values, nil
}

func isWhole(value float64, least, most int) bool {
	return value >= float64(least) && value <= float64(most) && value == float64(int(value))
}

func findArray(table *dataset.Table, name string) *dataset.Array {
	for i := range table.Arrays {
		if table.Arrays[i].Name == name {
			return &table.Arrays[i]
		}
	}
	return nil
}
