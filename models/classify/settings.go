// Package classify cross-validates any family on a table of labelled cases: it checks the table,
// draws folds, fits preprocessing to the training rows alone, and scores out-of-fold predictions.
package classify

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

// DefaultFolds is the number of folds unless a study sets it.
const DefaultFolds = 5

// Data is the task.data section of a study.
type Data struct {
	Table       settings.Path `json:"table,omitempty" help:"A text table with one case in each row."`
	Label       string        `json:"label" required:"yes" help:"The column that holds each case's class. For a cohort, event takes classes from the events within recordings."`
	Subject     string        `json:"subject,omitempty" help:"The column that says whose case a row is. A subject's rows stay in one fold."`
	Ignore      []string      `json:"ignore,omitempty" help:"Columns to leave out."`
	Categorical []string      `json:"categorical,omitempty" help:"Columns to treat as categories, even if they hold numbers or look like identifiers."`
	Numeric     []string      `json:"numeric,omitempty" help:"Columns of numbers to use although they look like identifiers."`
	Decimal     string        `json:"decimal,omitempty" oneof:"point comma" help:"The table's decimal mark, if it is ambiguous."`
	Header      *bool         `json:"header,omitempty" help:"Whether the table has a header row, if that is ambiguous."`
	cohort.Settings
}

// Split is the task.split section of a study.
type Split struct {
	Folds int    `json:"folds,omitempty" min:"2" max:"100" help:"The number of stratified folds, redrawn for each replicate. By default 5."`
	Group string `json:"group,omitempty" help:"A column, such as the site, whose rows stay together in one fold."`
}

// Input names the table, or the cohort in a form.
func (d *Data) Input(split Split, form string) dataset.Input {
	if d.Cohort != "" {
		return dataset.Input{Key: "task.data", Source: dataset.Source{Cohort: d.request(split)}, Recipe: dataset.Recipe{Form: form}, Trains: true}
	}
	text := slices.Concat([]string{d.Label, d.Subject, split.Group}, d.Ignore, d.Categorical)
	text = slices.DeleteFunc(text, func(name string) bool { return name == "" })
	return dataset.Input{
		Key:    "task.data.table",
		Source: dataset.Source{File: d.Table, Text: text, Decimal: d.Decimal, Header: d.Header},
		Recipe: dataset.Recipe{AsRead: true},
		Trains: true,
	}
}
