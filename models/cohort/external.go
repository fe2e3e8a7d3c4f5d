package cohort

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/settings"
)

// Test names an external cohort. It is prepared as the training cohort is, but takes none of the
// keys that say how that one's files are found and read.
type Test struct {
	Cohort         settings.Path     `json:"cohort" required:"yes" shorthand:"yes" help:"A BIDS folder or a manifest."`
	Label          string            `json:"label,omitempty" help:"The column that holds each recording's class, if it has another name here."`
	Classes        []string          `json:"classes,omitempty" help:"The labels as they are spelt here, in the order of the training cohort's classes."`
	Columns        map[string]string `json:"columns,omitempty" help:"This cohort's names for the target and covariates, as in {Age: age_years}."`
	Task           string            `json:"task,omitempty" help:"The BIDS task, if the cohort has several."`
	Sessions       []string          `json:"sessions,omitempty" help:"The sessions to use. By default all."`
	Space          string            `json:"space,omitempty" help:"The BIDS space, if the images come in several."`
	Derivatives    string            `json:"derivatives,omitempty" help:"The folder below derivatives/ to take recordings from, or . for that folder itself."`
	RecordedRate   float64           `json:"recorded_hz,omitempty" above:"0" max:"1000000" help:"The rate of text recordings that the manifest gives none for."`
	ColumnNames    []string          `json:"column_names,omitempty" help:"The channels of text recordings that have no header."`
	Decimal        string            `json:"decimal,omitempty" oneof:"point comma" help:"The decimal mark of text recordings, if it is ambiguous."`
	RepetitionTime float64           `json:"tr_s,omitempty" above:"0" max:"30" help:"The repetition time of images, in place of what their files say."`
	OtherPeople    bool              `json:"other_people,omitempty" help:"Identifiers that the training cohort also uses, such as sub-001, stand for other people here."`
}

// TestRequest returns what must be read of the test cohort.
func (r *Request) TestRequest() *Request {
	t := r.Test
	request := &Request{Label: cmp.Or(t.Label, r.Label), Decimal: t.Decimal, Settings: Settings{
		Cohort: t.Cohort, Classes: t.Classes, Modality: r.Modality, Task: t.Task, Sessions: t.Sessions, Space: t.Space, Derivatives: t.Derivatives,
		RecordedRate: t.RecordedRate, ColumnNames: t.ColumnNames, RepetitionTime: t.RepetitionTime, AllowExclusion: r.AllowExclusion,
	}}
	for _, column := range r.Columns {
		column.Key = "columns"
		for _, name := range slices.Sorted(maps.Keys(t.Columns)) {
			if strings.EqualFold(name, column.Name) {
				column.Spelt = t.Columns[name]
			}
		}
		request.Columns = append(request.Columns, column)
	}
	return request
}

func (r *Request) checkTest() error {
	request := r.TestRequest()
	switch {
	case r.Label == "" && request.Label != "":
		return settings.Problemf("label", "the training cohort has no label")
	case r.ByEvent() != request.ByEvent():
		return settings.Problemf("label", "must be event for both cohorts, or for neither")
	case len(request.Classes) > 0 && len(request.Classes) != len(r.Classes):
		return settings.Problemf("classes", "must match the training cohort's classes one for one, so list both in the same order")
	}
	for i, class := range request.Classes {
		if at := slices.IndexFunc(r.Classes, func(other string) bool { return SameLabel(class, other) }); at >= 0 && at != i && !isNumber(class) {
			return settings.Problemf("classes", "%q would stand for the training cohort's %q; list the classes in the same order", class, r.Classes[i])
		}
	}
	return request.Check()
}

// CheckTestColumns refuses a new name for a column that is not in use.
func (r *Request) CheckTestColumns() error {
	for _, name := range slices.Sorted(maps.Keys(r.Test.Columns)) {
		if !slices.ContainsFunc(r.Columns, func(column Column) bool { return strings.EqualFold(column.Name, name) }) {
			return settings.Problemf("test.columns", "%q is neither the target nor a covariate; the column of classes goes under label", name)
		}
	}
	return nil
}
