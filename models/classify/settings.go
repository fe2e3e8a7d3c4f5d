// Package classify cross-validates any family on labelled cases, from a table or a cohort: it checks
// them, draws folds, fits preprocessing to the training rows alone, and scores out-of-fold predictions.
package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

// DefaultFolds is the number of folds unless a study sets it.
const DefaultFolds = 5

// Data is the task.data section of a study.
type Data struct {
	Table       settings.Path `json:"table,omitempty" help:"A text table with one case in each row."`
	Label       string        `json:"label,omitempty" help:"The column that holds each case's class. For a cohort, event takes classes from the events within recordings."`
	Target      string        `json:"target,omitempty" help:"A column of numbers, such as MMSE, to predict in place of the class. A label then only selects and stratifies."`
	Positive    string        `json:"positive,omitempty" help:"Which of two classes sensitivity refers to. For a cohort, by default the first."`
	Covariates  []string      `json:"covariates,omitempty" help:"Columns such as age and sex, which get a baseline of their own and are not given to the model."`
	RegressOut  bool          `json:"regress_out,omitempty" help:"Take the covariates' linear effect out of the features, as fitted within each fold."`
	Use         []string      `json:"use,omitempty" help:"The only channels of a cohort, or columns of a table, that the model sees. By default all."`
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
	Folds        int      `json:"folds,omitempty" min:"2" max:"100" help:"The number of stratified folds, redrawn for each replicate. By default 5."`
	Group        string   `json:"group,omitempty" help:"A column, such as the site, whose rows stay together in one fold."`
	LeaveOut     string   `json:"leave_out,omitempty" help:"Hold out one at a time, in place of folds: subject, run, or a column such as the site."`
	Nearest      *Nearest `json:"nearest,omitempty" help:"Give each person a model of their own, trained on the people most like them."`
	Permutations *int     `json:"permutations,omitempty" min:"0" max:"10000" help:"Validations with shuffled labels in each replicate, for the permutation test. By default 20, or 2 where each trains the networks again, and fewer where they are slow."`
	Nested       *Nested  `json:"nested,omitempty" help:"Confines the study to one outer fold. A search sets it."`
}

// Nearest chooses a person's own training cohort.
type Nearest struct {
	People   int  `json:"people,omitempty" shorthand:"yes" min:"1" max:"1000000" help:"How many of the nearest people by the covariates. By default 20."`
	Weighted bool `json:"weighted,omitempty" help:"Weigh each covariate by how far it sets the classes apart."`
}

// Nested is one fold of an outer split, which is the same in every replicate.
type Nested struct {
	Seed  uint64 `json:"seed" min:"0" help:"Fixes the outer folds."`
	Fold  int    `json:"fold" min:"0" help:"The outer fold, from 0."`
	Inner bool   `json:"inner,omitempty" help:"Cross-validate within its training cases, rather than score its held-out ones."`
}

// The values of LeaveOut that name no column.
const (
	bySubject = "subject"
	byRun     = "run"
)

// Resolve checks a task's data and split against each other, and fills in the split's defaults.
// A model that was trained elsewhere is given no folds unless the study asks for them.
func Resolve(data *Data, split *Split, isTrained bool) error {
	if err := data.Check(); err != nil {
		return settings.Under("data", err)
	}
	if word := strings.ToLower(split.LeaveOut); word == bySubject || word == byRun {
		split.LeaveOut = word
	}
	if split.Nearest != nil && split.Folds == 0 && data.Test == nil {
		split.LeaveOut = cmp.Or(split.LeaveOut, bySubject)
	}
	switch {
	case data.Label == "" && data.Target == "":
		return settings.Problemf("data", "the key label is missing; to predict a number, give target instead")
	case data.Test != nil && (split.Folds > 0 || split.LeaveOut != "" || split.Group != ""):
		return settings.Problemf("split", "the test cohort is what is held out, so folds, leave_out and group do not apply")
	case split.LeaveOut != "" && (split.Folds > 0 || split.Group != ""):
		return settings.Problemf("split.leave_out", "takes the place of folds and group")
	case split.LeaveOut == byRun && data.Table != "":
		return settings.Problemf("split.leave_out", "run applies only to a cohort; rename a table's column to hold it out")
	case split.Nearest != nil && len(data.Covariates) == 0:
		return settings.Problemf("split.nearest", "needs data.covariates, such as [age, sex], to say who is near")
	case split.Nearest != nil && split.LeaveOut != bySubject && data.Test == nil:
		return settings.Problemf("split.nearest", "each person is held out alone, so folds and other values of leave_out do not apply")
	case split.Nearest != nil:
		split.Nearest.People = cmp.Or(split.Nearest.People, 20)
	case split.LeaveOut == "" && data.Test == nil && !isTrained:
		split.Folds = cmp.Or(split.Folds, DefaultFolds)
	}
	return nil
}

// Check refuses keys that do not go together.
func (d *Data) Check() error {
	tableKeys := d.Subject != "" || d.Header != nil || len(d.Ignore)+len(d.Categorical)+len(d.Numeric) > 0
	switch {
	case (d.Table == "") == (d.Cohort == ""):
		return settings.Problemf("", "give either table or cohort")
	case d.RegressOut && len(d.Covariates) == 0:
		return settings.Problemf("regress_out", "needs covariates, such as [age, sex]")
	case slices.ContainsFunc(d.Covariates, func(name string) bool { return strings.EqualFold(name, d.Label) || strings.EqualFold(name, d.Target) }):
		return settings.Problemf("covariates", "cannot include what is predicted")
	case d.Target != "" && (d.Positive != "" || strings.EqualFold(d.Label, cohort.EventLabel) || strings.EqualFold(d.Label, d.Target)):
		return settings.Problemf("target", "does not go with positive, label: event, or the same column as label")
	case d.Cohort != "" && tableKeys:
		return settings.Problemf("", "subject, ignore, categorical, numeric and header apply only to a table")
	case d.Cohort != "":
		return d.Request(Split{}).Check()
	case d.Mask != "":
		return settings.Problemf("mask", "applies only to a cohort, not to a table")
	}
	for key := range settings.Identity(d.Settings).(map[string]any) {
		return settings.Problemf(key, "applies only to a cohort, not to a table")
	}
	return nil
}

// groupColumn returns the column whose values are held out together, if the split names one.
func (s Split) groupColumn() (key, name string) {
	if s.LeaveOut != "" && s.LeaveOut != bySubject && s.LeaveOut != byRun {
		return leaveOutKey, s.LeaveOut
	}
	return groupKey, s.Group
}

// Request returns what must be read of a cohort.
func (d *Data) Request(split Split) *cohort.Request {
	request := &cohort.Request{Settings: d.Settings, Label: d.Label, Decimal: d.Decimal}
	add := func(key, name string) {
		if name != "" {
			request.Columns = append(request.Columns, cohort.Column{Key: key, Name: name})
		}
	}
	add(split.groupColumn())
	add(targetKey, d.Target)
	for _, name := range d.Covariates {
		add(covariatesKey, name)
	}
	return request
}

// Input names the table, or the cohort in a form.
func (d *Data) Input(split Split, form string) dataset.Input {
	if d.Cohort != "" {
		return dataset.Input{Key: "task.data", Source: dataset.Source{Cohort: d.Request(split)}, Recipe: dataset.Recipe{Form: form}, Trains: true}
	}
	_, group := split.groupColumn()
	text := slices.Concat([]string{d.Label, d.Subject, group}, d.Ignore, d.Categorical)
	text = slices.DeleteFunc(text, func(name string) bool { return name == "" })
	return dataset.Input{
		Key:    "task.data.table",
		Source: dataset.Source{File: d.Table, Text: text, Decimal: d.Decimal, Header: d.Header},
		Recipe: dataset.Recipe{AsRead: true},
		Trains: true,
	}
}
