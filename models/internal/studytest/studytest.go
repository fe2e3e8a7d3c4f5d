// Package studytest plans and runs studies in memory, with no store and no Temporal.
package studytest

import (
	"fmt"
	"testing"

	"github.com/lesionlab/lesionlab/models/classical"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/feedforward"
	"github.com/lesionlab/lesionlab/models/hopfield"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/kset"
	"github.com/lesionlab/lesionlab/models/spiking"
	"github.com/lesionlab/lesionlab/models/study"
)

// Families are the kinds of model that a Study can name.
var Families = []family.Family{hopfield.Family, feedforward.Family, spiking.Family, kset.Family, classical.Family, probeFamily}

// Study is a study file, which messages call study.yaml, with the data that it names.
type Study struct {
	Text string
	// Set holds overrides, such as "model.rule=storkey".
	Set []string
	// Tables stands in for files and folders, by path.
	Tables map[string]*dataset.Table
}

// With returns the study with further overrides.
func (s Study) With(set ...string) Study {
	s.Set = append(s.Set[:len(s.Set):len(s.Set)], set...)
	return s
}

// Parse reads the study without its data.
func (s Study) Parse() (*study.Study, error) {
	return study.Parse(study.Source{File: "study.yaml", DefaultName: "study", Text: []byte(s.Text), Overrides: s.Set}, Families)
}

// TryPlan returns the study's plan, or the first mistake in the study or its data.
func (s Study) TryPlan() (*study.Plan, error) {
	parsed, err := s.Parse()
	if err != nil {
		return nil, err
	}
	return s.Bind(parsed)
}

// Bind gives a parsed or restored study its tables, and plans it.
func (s Study) Bind(parsed *study.Study) (*study.Plan, error) {
	prepared, err := s.prepare(parsed)
	if err != nil {
		return nil, err
	}
	return study.NewPlan(parsed, prepared)
}

func (s Study) prepare(parsed *study.Study) (map[string]*dataset.Table, error) {
	prepared := map[string]*dataset.Table{}
	for _, variant := range parsed.Variants {
		var tables []*dataset.Table
		variant.Inputs = nil
		for _, input := range variant.Design.Inputs() {
			path := string(input.Source.File + input.Source.Folder)
			if s.Tables[path] == nil {
				return nil, fmt.Errorf("the test gives no table for %q", path)
			}
			content, err := s.Tables[path].Encode()
			if err != nil {
				return nil, err
			}
			tables, variant.Inputs = append(tables, s.Tables[path]), append(variant.Inputs, study.Digest(content))
		}
		for i, preparation := range variant.Preparations() {
			var err error
			if prepared[preparation.Key], err = preparation.Recipe.Prepare(tables[i]); err != nil {
				return nil, err
			}
		}
	}
	return prepared, nil
}

// Plan returns the plan of a study that must be valid.
func (s Study) Plan(t testing.TB) *study.Plan {
	t.Helper()
	plan, err := s.TryPlan()
	expect.Must(t, err)
	return plan
}

// Arm returns the first arm of the study's plan.
func (s Study) Arm(t testing.TB) *study.Arm {
	t.Helper()
	return s.Plan(t).Arms[0]
}

// Table returns rows of numbers as a decoded input, after a column of labels unless they are nil.
func Table(labels []string, rows ...[]float64) *dataset.Table {
	table := &dataset.Table{}
	if labels != nil {
		table.Columns = append(table.Columns, dataset.Column{Name: "label", Text: labels})
	}
	for i := range rows[0] {
		column := dataset.Column{Name: fmt.Sprint("x", i)}
		for _, row := range rows {
			column.Numbers = append(column.Numbers, row[i])
		}
		table.Columns = append(table.Columns, column)
	}
	return table
}
