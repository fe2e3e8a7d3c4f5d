package classify

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Schema is what it takes to read new cases as the training cases were read. It names nobody.
type Schema struct {
	// Label, Target and Subject name columns that new cases may lack.
	Label   string   `json:"label,omitempty"`
	Target  string   `json:"target,omitempty"`
	Subject string   `json:"subject,omitempty"`
	Classes []string `json:"classes"`
	// Positive is the class that sensitivity refers to, or -1.
	Positive   int      `json:"positive"`
	Use        []string `json:"use,omitempty"`
	Features   []Coding `json:"features,omitempty"`
	Covariates []Coding `json:"covariates,omitempty"`
}

// Coding says how a feature comes from a column: as its number, or as 1 where it has the level.
type Coding struct {
	Column string `json:"column"`
	Level  string `json:"level,omitempty"`
}

func codingsOf(features []Feature) (codings []Coding) {
	for _, feature := range features {
		coding := Coding{Column: feature.Column}
		if feature.Indicator {
			coding.Level = strings.TrimPrefix(feature.Name, feature.Column+"=")
		}
		codings = append(codings, coding)
	}
	return codings
}

// Whole returns the cases themselves, also from a family.Cohort that embeds them.
func (c *Cases) Whole() *Cases { return c }

// Split returns the resolved split.
func (c *Cases) Split() Split { return c.split }

// Everyone returns the rows that a final model trains on: all but those of a test cohort.
func (c *Cases) Everyone() (rows []int) {
	for row := range c.Rows() {
		if c.Recorded == nil || !c.Recorded.Recordings[c.Recorded.Cases[row].Recording].External {
			rows = append(rows, row)
		}
	}
	return rows
}

// Schema describes the cases, with or without their covariates.
func (c *Cases) Schema(withCovariates bool) *Schema {
	s := &Schema{Label: c.data.Label, Target: c.data.Target, Subject: c.data.Subject, Classes: c.Classes.Names, Positive: c.positive, Use: c.data.Use}
	if c.onlyCovariates {
		s.Use = nil
	} else if c.Recorded == nil {
		s.Features = codingsOf(c.Features)
	}
	if withCovariates {
		s.Covariates = codingsOf(c.Covariates)
	}
	return s
}

// Outputs returns the length of one case's prediction.
func (s *Schema) Outputs() int {
	if s.Target != "" {
		return 1
	}
	return len(s.Classes)
}

// TextColumns lists the columns of a table that must be read as text.
func (s *Schema) TextColumns() []string {
	names := []string{s.Label, s.Subject}
	for _, coding := range slices.Concat(s.Features, s.Covariates) {
		if coding.Level != "" {
			names = append(names, coding.Column)
		}
	}
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// Read returns new cases for a Scorer, from a table or a prepared cohort. They have no answers.
// unknown has, for each, a column whose level training never saw, or "".
func (s *Schema) Read(table *dataset.Table) (c *Cases, unknown []string, err error) {
	c = &Cases{data: &Data{Use: s.Use}, Recorded: table.Cohort}
	rows, find := table.Rows(), func(name string) (dataset.Column, error) {
		if at := table.Find(name); at >= 0 {
			return table.Columns[at], nil
		}
		return dataset.Column{}, noSuchColumn(table, "", name)
	}
	if c.Recorded != nil {
		rows, find = len(c.Recorded.Cases), func(name string) (dataset.Column, error) { return c.cells(name), nil }
	}
	c.Classes, unknown = Levels{s.Classes, make([]int, rows)}, make([]string, rows)
	if s.Target != "" {
		c.Targets = make([]float64, rows)
	}
	if c.Features, err = code(s.Features, find, unknown); err != nil {
		return nil, nil, err
	}
	if c.Covariates, err = code(s.Covariates, find, unknown); err != nil || c.Recorded == nil {
		return c, unknown, err
	}
	return c, unknown, c.chooseChannels(table)
}

func code(codings []Coding, find func(string) (dataset.Column, error), unknown []string) (features []Feature, err error) {
	var keys []string
	var known []bool
	for i, coding := range codings {
		column, err := find(coding.Column)
		if err != nil {
			return nil, err
		}
		if coding.Level == "" {
			// A column with no value at all may have been taken for text.
			if row := slices.IndexFunc(column.Text, func(cell string) bool { return cell != "" }); row >= 0 {
				return nil, settings.Problemf("", "column %q holds text, but the model was trained on numbers", coding.Column)
			} else if column.IsText() {
				column.Numbers = slices.Repeat([]float64{math.NaN()}, len(unknown))
			}
			features = append(features, Feature{Name: coding.Column, Column: coding.Column, Values: column.Numbers})
			continue
		}
		if i == 0 || codings[i-1].Column != coding.Column {
			keys, known = make([]string, len(unknown)), make([]bool, len(unknown))
			for row := range keys {
				keys[row] = cohort.LabelKey(column.Cell(row))
			}
		}
		values, level := make([]float64, len(unknown)), cohort.LabelKey(coding.Level)
		for row, key := range keys {
			switch key {
			case "":
				values[row], known[row] = math.NaN(), true
			case level:
				values[row], known[row] = 1, true
			}
		}
		features = append(features, Feature{Name: coding.Column + "=" + coding.Level, Column: coding.Column, Values: values, Indicator: true})
		for row := 0; (i+1 == len(codings) || codings[i+1].Column != coding.Column) && row < len(known); row++ {
			if !known[row] {
				unknown[row] = cmp.Or(unknown[row], coding.Column)
			}
		}
	}
	return features, nil
}

// Slice returns some rows of a table that Schema.Read gave, sharing their memory.
func (c *Cases) Slice(first, end int) *Cases {
	part := &Cases{data: c.data, Classes: Levels{c.Classes.Names, c.Classes.Of[first:end]}, Features: slices.Clone(c.Features), Covariates: slices.Clone(c.Covariates)}
	if c.Targets != nil {
		part.Targets = c.Targets[first:end]
	}
	for _, features := range [][]Feature{part.Features, part.Covariates} {
		for i := range features {
			features[i].Values = features[i].Values[first:end]
		}
	}
	return part
}
