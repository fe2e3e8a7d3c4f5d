package calibrate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
)

const errorMetric = "error"

// SubjectColumns lists what the column of names may be called.
func SubjectColumns() []string {
	return []string{"subject", "subject_id", "participant", "participant_id", "patient", "patient_id", "id", "name"}
}

const expectedColumns = "the columns are time (or step) with error, accuracy, response or recall; " +
	"or failure_time (or failure_step); or learning_time with reference_time"

// Observations is a table of subjects, in the order in which they first appear.
type Observations struct {
	// Score names the observed metric, if there are visits.
	Score string
	// InSteps means that times count the model's steps.
	InSteps  bool
	Subjects []*Subject
}

// Subject is all that was observed of one person. A time that was not observed is 0.
type Subject struct {
	Name string
	// Visits are in order of time.
	Visits                                   []Visit
	FailureTime, LearningTime, ReferenceTime float64
}

// Visit is a score at a time since the damage began.
type Visit struct{ Time, Score float64 }

// asError turns a score into one that rises with damage, and back.
func asError(metric string, score float64) float64 {
	if metric == errorMetric {
		return score
	}
	return 1 - score
}

// sheet is the columns of a table of observations. An absent one has no name.
type sheet struct {
	table                                              *dataset.Table
	subject, time, score, failure, learning, reference dataset.Column
}

// ReadObservations interprets a table whose subject column, if it has one, is text.
func ReadObservations(table *dataset.Table) (*Observations, error) {
	s, err := newSheet(table)
	if err != nil {
		return nil, err
	}
	o := &Observations{Score: s.score.Name, InSteps: countsSteps(cmp.Or(s.time.Name, s.failure.Name))}
	byName := map[string]*Subject{}
	for row := range table.Rows() {
		name := "1"
		if s.subject.IsText() {
			if name = s.subject.Text[row]; name == "" {
				return nil, table.Errorf(row, "the subject is missing; name it on every row")
			}
		}
		if byName[name] == nil {
			byName[name] = &Subject{Name: name}
			o.Subjects = append(o.Subjects, byName[name])
		}
		if err := s.readRow(row, byName[name]); err != nil {
			return nil, table.Errorf(row, "%v", err)
		}
	}
	return o, nil
}

func countsSteps(column string) bool { return strings.HasSuffix(column, "step") }

func newSheet(table *dataset.Table) (*sheet, error) {
	if table.Rows() == 0 {
		return nil, errors.New("the table has no observations")
	}
	s := &sheet{table: table}
	for _, name := range SubjectColumns() {
		if i := table.Find(name); i >= 0 {
			s.subject = table.Columns[i]
			break
		}
	}
	err := cmp.Or(
		s.findNumbers(&s.time, "time", "step"),
		s.findNumbers(&s.score, errorMetric, "accuracy", "response", "recall"),
		s.findNumbers(&s.failure, "failure_time", "failure_step"),
		s.findNumbers(&s.learning, "learning_time"),
		s.findNumbers(&s.reference, "reference_time"))
	if err != nil {
		return nil, err
	}
	has := func(column dataset.Column) bool { return column.Name != "" }
	switch words := slices.IndexFunc(table.Columns, dataset.Column.IsText); {
	case has(s.score) && !has(s.time), has(s.learning) != has(s.reference), !has(s.score) && !has(s.failure) && !has(s.learning):
		return nil, table.Errorf(0, "a column is missing from the header above: %s", expectedColumns)
	case has(s.time) && has(s.failure) && countsSteps(s.time.Name) != countsSteps(s.failure.Name):
		return nil, table.Errorf(0, "the columns %s and %s are in different units; use time with failure_time, or step with failure_step", s.time.Name, s.failure.Name)
	case !has(s.subject) && words >= 0:
		return nil, table.Errorf(0, "there is no column subject; if %q names the subjects call it that, and otherwise add one", table.Columns[words].Name)
	}
	return s, nil
}

// findNumbers looks for the one column with any of the names, and calls it by that name.
func (s *sheet) findNumbers(found *dataset.Column, names ...string) error {
	for _, column := range s.table.Columns {
		name := strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(column.Name))
		switch {
		case !slices.Contains(names, name):
			continue
		case found.Name != "":
			return s.table.Errorf(0, "the columns %s and %s cannot both be used; keep one", found.Name, name)
		case column.IsText():
			if row := slices.IndexFunc(column.Text, func(cell string) bool { return cell != "" }); row >= 0 {
				return s.table.Errorf(row, "%s holds %q; give plain numbers, without units, dates or percent signs", name, column.Text[row])
			}
		}
		*found = dataset.Column{Name: name, Numbers: column.Numbers}
	}
	return nil
}

func cellOf(column dataset.Column, row int) (value float64, present bool) {
	if column.Numbers == nil {
		return 0, false
	}
	return column.Numbers[row], !math.IsNaN(column.Numbers[row])
}

func (s *sheet) readRow(row int, subject *Subject) error {
	return cmp.Or(
		s.readVisit(row, subject),
		readDuration(s.failure, row, &subject.FailureTime),
		readDuration(s.learning, row, &subject.LearningTime),
		readDuration(s.reference, row, &subject.ReferenceTime))
}

// readVisit takes a time without a score for a missed visit.
func (s *sheet) readVisit(row int, subject *Subject) error {
	score, scored := cellOf(s.score, row)
	time, timed := cellOf(s.time, row)
	at, repeated := slices.BinarySearchFunc(subject.Visits, time, func(v Visit, time float64) int { return cmp.Compare(v.Time, time) })
	switch {
	case !scored:
		return nil
	case !timed:
		return fmt.Errorf("the score has no %s", s.time.Name)
	case time < 0:
		return fmt.Errorf("%s is %g, but counts from 0, when the damage began", s.time.Name, time)
	case score < 0 || score > 1:
		return fmt.Errorf("%s is %g, but must lie in 0–1; divide percentages by 100", s.score.Name, score)
	case repeated:
		return fmt.Errorf("this subject already has a score at %s %g; keep one, or tell subjects apart in a column subject", s.time.Name, time)
	}
	subject.Visits = slices.Insert(subject.Visits, at, Visit{time, score})
	return nil
}

// readDuration accepts a subject's one value on any or all of its rows.
func readDuration(column dataset.Column, row int, into *float64) error {
	switch value, present := cellOf(column, row); {
	case !present:
	case value <= 0:
		return fmt.Errorf("%s is %g, but must be above 0; leave it empty if it was not observed", column.Name, value)
	case *into != 0 && *into != value:
		return fmt.Errorf("%s is %g, but an earlier row of this subject has %g; keep one, or tell subjects apart in a column subject", column.Name, value, *into)
	default:
		*into = value
	}
	return nil
}
