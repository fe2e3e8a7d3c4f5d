package cohort

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/settings"
)

// Test names an external cohort. It is prepared as the training cohort is, but takes none of the
// keys that say how that one's files are found and read.
type Test struct {
	Cohort         settings.Path `json:"cohort" required:"yes" shorthand:"yes" help:"A BIDS folder or a manifest."`
	Label          string        `json:"label,omitempty" help:"The column that holds each recording's class, if it has another name here."`
	Classes        []string      `json:"classes,omitempty" help:"The labels as they are spelt here, in the order of the training cohort's classes."`
	Target         string        `json:"target,omitempty" help:"The column of the target, if it has another name here."`
	Covariates     []string      `json:"covariates,omitempty" help:"The columns of the covariates as they are named here, in the training cohort's order."`
	Task           string        `json:"task,omitempty" help:"The BIDS task, if the cohort has several."`
	Sessions       []string      `json:"sessions,omitempty" help:"The sessions to use. By default all."`
	Space          string        `json:"space,omitempty" help:"The BIDS space, if the images come in several."`
	Derivatives    string        `json:"derivatives,omitempty" help:"The folder below derivatives/ to take recordings from, or . for that folder itself."`
	RecordedRate   float64       `json:"recorded_hz,omitempty" above:"0" max:"1000000" help:"The rate of text recordings that the manifest gives none for."`
	ColumnNames    []string      `json:"column_names,omitempty" help:"The channels of text recordings that have no header."`
	Decimal        string        `json:"decimal,omitempty" oneof:"point comma" help:"The decimal mark of text recordings, if it is ambiguous."`
	RepetitionTime float64       `json:"tr_s,omitempty" above:"0" max:"30" help:"The repetition time of images, in place of what their files say."`
	OtherPeople    bool          `json:"other_people,omitempty" help:"Identifiers that the training cohort also uses, such as sub-001, stand for other people here."`
}

// TestRequest returns what must be read of the test cohort.
func (r *Request) TestRequest() *Request {
	t := r.Test
	request := &Request{Label: cmp.Or(t.Label, r.Label), Decimal: t.Decimal, Settings: Settings{
		Cohort: t.Cohort, Classes: t.Classes, Modality: r.Modality, Task: t.Task, Sessions: t.Sessions, Space: t.Space, Derivatives: t.Derivatives,
		RecordedRate: t.RecordedRate, ColumnNames: t.ColumnNames, RepetitionTime: t.RepetitionTime, AllowExclusion: r.AllowExclusion,
	}}
	covariates := t.Covariates
	for _, column := range r.Columns {
		if column.Key = lastKey(column); column.Key == "target" {
			column.Spelt = t.Target
		} else if column.Key == "covariates" && len(covariates) > 0 {
			column.Spelt, covariates = covariates[0], covariates[1:]
		}
		request.Columns = append(request.Columns, column)
	}
	return request
}

func lastKey(column Column) string { return column.Key[strings.LastIndex(column.Key, ".")+1:] }

func (r *Request) checkTest() error {
	const inOrder = "must match the training cohort's one for one, so list both in the same order"
	request, counts := r.TestRequest(), map[string]int{}
	for _, column := range r.Columns {
		counts[lastKey(column)]++
	}
	switch {
	case r.Label == "" && request.Label != "":
		return settings.Problemf("label", "the training cohort has no label")
	case r.ByEvent() != request.ByEvent():
		return settings.Problemf("label", "must be event for both cohorts, or for neither")
	case len(request.Classes) > 0 && len(request.Classes) != len(r.Classes), isReordering(request.Classes, r.Classes):
		return settings.Problemf("classes", inOrder)
	case r.Test.Target != "" && counts["target"] == 0:
		return settings.Problemf("target", "the training cohort has no target")
	case len(r.Test.Covariates) > 0 && len(r.Test.Covariates) != counts["covariates"]:
		return settings.Problemf("covariates", inOrder)
	}
	return request.Check()
}

// isReordering finds the same words in another order, which would silently swap the classes. Sites
// do give the same numbers other meanings.
func isReordering(labels, others []string) bool {
	for _, label := range labels {
		if isNumber(label) || !slices.ContainsFunc(others, func(other string) bool { return SameLabel(label, other) }) {
			return false
		}
	}
	return len(labels) > 0 && !slices.EqualFunc(labels, others, SameLabel)
}
