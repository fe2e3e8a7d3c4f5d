package dataset

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Revision enters the keys of prepared inputs. Raise it whenever Prepare's output changes.
const Revision = 2

// Input is data that a study names, with what is done to it before any model sees it.
type Input struct {
	// Key is the place in the study that names it, such as "task.patterns.file".
	Key    string
	Source Source
	Recipe Recipe
	// Trains is false for an input that cannot change the healthy network.
	Trains bool
}

// Source says how to decode an input. Exactly one of File, Folder and Cohort is set.
type Source struct {
	Cohort *cohort.Request
	// File is a text table or, by its extension, a file of tensors; Folder holds pictures.
	File, Folder settings.Path
	// Text names columns that are read as text whatever they hold.
	Text    []string
	Decimal string
	Header  *bool
	// RowNames keeps a first column that has no name.
	RowNames bool
	// Width and Height are the size that pictures are scaled to, or 0 for the default.
	Width, Height int
}

// Path returns the file or folder as the study names it.
func (s Source) Path() string {
	if s.Cohort != nil {
		return string(s.Cohort.Cohort)
	}
	return string(s.File + s.Folder)
}

// Recipe says how a table becomes patterns of 0 and 1.
type Recipe struct {
	// Form is the form that a cohort is taken in, and is set only for one.
	Form string `json:"form,omitempty"`
	// AsRead leaves the input as it is, as suits a table of cases or a file of tensors.
	AsRead bool `json:"as_read,omitempty"`
	// Label names the column of labels. Without it, a lone text column or one named "label" serves.
	Label string `json:"label,omitempty"`
	// OnFrom is the least value that counts as 1. Without it a picture is split at its mean
	// brightness, and a table must hold just two values.
	OnFrom *float64 `json:"on_from,omitempty"`
}

// Prepare returns a table whose first column holds labels, empty if there are none, and whose
// others hold 0 or 1. A cohort's cases are only foreseen, since preparing it takes a stage of work.
func (r Recipe) Prepare(table *Table) (*Table, error) {
	if table.Cohort != nil {
		foreseen := *table.Cohort
		foreseen.Foresee(r.Form)
		return &Table{Cohort: &foreseen}, nil
	}
	if r.AsRead {
		return table, nil
	}
	if len(table.Arrays) > 0 {
		return nil, settings.Problemf("", "this is a file of tensors, but patterns come from a text table or pictures")
	}
	labels, values, err := r.split(table)
	if err != nil {
		return nil, err
	}
	thresholds, err := r.thresholds(table, values)
	if err != nil {
		return nil, err
	}
	prepared := &Table{Columns: []Column{labels}, Width: table.Width, Height: table.Height, Places: table.Places, File: table.File, Lines: table.Lines}
	for _, column := range values {
		bits := make([]float64, len(column.Numbers))
		for row, value := range column.Numbers {
			var bit uint8 // an integer is chosen without a branch
			if value >= thresholds[row] {
				bit = 1
			}
			bits[row] = float64(bit)
		}
		prepared.Columns = append(prepared.Columns, Column{Name: column.Name, Numbers: bits})
	}
	return prepared, nil
}

func (r Recipe) split(table *Table) (labels Column, values []Column, err error) {
	at := table.Find(r.Label)
	if r.Label == "" {
		if at = table.Find("label"); at < 0 {
			at = slices.IndexFunc(table.Columns, Column.IsText)
		}
	}
	labels = Column{Name: "label", Text: make([]string, table.Rows())}
	for i, column := range table.Columns {
		row := slices.IndexFunc(column.Numbers, math.IsNaN)
		if row < 0 {
			row = slices.Index(column.Text, "")
		}
		switch {
		case row >= 0:
			return labels, nil, table.Errorf(row, "column %q has no value", column.Name)
		case i == at:
			copy(labels.Text, column.Text)
			for row, number := range column.Numbers {
				labels.Text[row] = settings.Number(number)
			}
		case column.IsText():
			return labels, nil, table.Errorf(0, "column %q holds text, but apart from one label a pattern has only numbers", column.Name)
		default:
			values = append(values, column)
		}
	}
	if len(values) < 2 {
		return labels, nil, table.Errorf(0, "a pattern is a row of at least two numbers, but this has %d", len(values))
	}
	return labels, values, nil
}

// thresholds returns the least value that counts as 1 in each row.
func (r Recipe) thresholds(table *Table, values []Column) ([]float64, error) {
	least, most := math.Inf(1), math.Inf(-1)
	means := make([]float64, table.Rows())
	for _, column := range values {
		for row, value := range column.Numbers {
			if value < least { // none is NaN, so this can skip what min and max do for those
				least = value
			}
			if value > most {
				most = value
			}
			means[row] += value
		}
	}
	switch {
	case r.OnFrom != nil && (*r.OnFrom <= least || *r.OnFrom > most):
		return nil, settings.Problemf("on_from", "%g makes every value the same, since they run from %g to %g", *r.OnFrom, least, most)
	case r.OnFrom != nil:
		return slices.Repeat([]float64{*r.OnFrom}, table.Rows()), nil
	case table.Width > 0:
		for row := range means {
			means[row] /= float64(len(values))
		}
		return means, nil
	case least == most:
		return nil, table.Errorf(0, "every value is %g, so there is no pattern", least)
	}
	for _, column := range values {
		if row := slices.IndexFunc(column.Numbers, func(v float64) bool { return min(v-least, most-v) > 0 }); row >= 0 {
			return nil, table.Errorf(row,
				"column %q holds %g, so the table has more than two values (from %g to %g); set on_from to the least value that counts as +1, and label to the column of labels if there is one",
				column.Name, column.Numbers[row], least, most)
		}
	}
	return slices.Repeat([]float64{most}, table.Rows()), nil
}
