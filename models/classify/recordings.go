package classify

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/ridge"
	"github.com/lesionlab/lesionlab/models/settings"
)

// readCohort takes the cases of a prepared or foreseen cohort.
func (c *Cases) readCohort(table *dataset.Table) (err error) {
	recorded := c.Recorded
	var subjects, runs []int
	c.Classes.Names = recorded.Classes
	for row, one := range recorded.Cases {
		r, run := &recorded.Recordings[one.Recording], one.Recording
		if recorded.HasImages() { // a gap in EEG does not start a run
			run += len(recorded.Recordings) * one.Stretch
		}
		c.Classes.Of, subjects, runs = append(c.Classes.Of, one.Class), append(subjects, r.Subject), append(runs, run)
		if r.External {
			c.test = append(c.test, row)
		}
	}
	if c.data.Label == "" {
		c.Classes = oneLevel(len(recorded.Cases))
	}
	c.people, c.runs = numbered(subjects), numbered(runs)
	if err := c.groupRecordings(table); err != nil {
		return err
	}
	if c.data.Target != "" {
		if c.Targets = c.cells(c.data.Target).Numbers; c.Targets == nil {
			return settings.Problemf(targetKey, "%s holds text; to predict a class, give it as label", c.data.Target)
		}
	}
	for _, name := range c.data.Covariates {
		if err := c.addCovariate(table, c.cells(name)); err != nil {
			return err
		}
	}
	return c.chooseChannels(table)
}

// cells returns each case's value in one of the cohort's columns, as numbers if all are.
func (c *Cases) cells(name string) dataset.Column {
	column := dataset.Column{Name: name}
	for _, one := range c.Recorded.Cases {
		cell := c.Recorded.Recordings[one.Recording].Cells[name]
		column.Text = append(column.Text, cell)
		if number, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil && math.Abs(number) <= largestValue {
			column.Numbers = append(column.Numbers, number)
		}
	}
	if len(column.Numbers) == len(column.Text) {
		return dataset.Column{Name: name, Numbers: column.Numbers}
	}
	return dataset.Column{Name: name, Text: column.Text}
}

// groupRecordings keeps each subject within a fold. Runs take their place only where every subject
// has several classes of events, so that recognising a person gives nothing away.
func (c *Cases) groupRecordings(table *dataset.Table) (err error) {
	c.groups, c.units, c.groupName = c.people, c.people, bySubject
	key, column := c.split.groupColumn()
	alone := len(c.people.Names) == 1
	if c.split.LeaveOut == byRun || alone && c.split.LeaveOut == "" && column == "" && c.data.Test == nil {
		if !c.everyoneHasSeveralClasses() && !alone {
			return settings.Problemf(leaveOutKey, "run needs label: event and several classes within every subject, since otherwise recognising the subject gives the label away; use subject")
		}
		if c.groups, c.groupName = c.runsInTurn(), byRun; alone {
			c.units = c.runs
		}
		return nil
	}
	if alone || len(c.test) > 0 && c.people.Of[c.test[0]] == c.people.Of[c.test[len(c.test)-1]] {
		c.units = c.runs
	}
	if column == "" {
		return nil
	}
	cells := dataset.Column{Name: column}
	for _, one := range c.Recorded.Cases {
		cells.Text = append(cells.Text, c.Recorded.Recordings[one.Recording].Cells[column])
	}
	if c.groups, err = LevelsOf(table, cells); err != nil {
		return err
	}
	c.groupName = column
	if _, row := c.straddler(); row >= 0 && !alone {
		return settings.Problemf(key, "the subject of %s has two values of %s, and so could be trained on and tested at once",
			c.Recorded.Recordings[c.Recorded.Cases[row].Recording].Alias(), column)
	}
	return nil
}

func (c *Cases) everyoneHasSeveralClasses() bool {
	first, mixed := slices.Repeat([]int{-1}, len(c.people.Names)), make([]bool, len(c.people.Names))
	for row, person := range c.people.Of {
		if first[person] < 0 {
			first[person] = c.Classes.Of[row]
		}
		mixed[person] = mixed[person] || first[person] != c.Classes.Of[row]
	}
	return c.Recorded.ByEvent && !slices.Contains(mixed, false)
}

// runsInTurn groups everyone's first run, everyone's second, and so on.
func (c *Cases) runsInTurn() Levels {
	turns, counts, of := map[int]int{}, make([]int, len(c.people.Names)), make([]int, c.Rows())
	for row, run := range c.runs.Of {
		if _, seen := turns[run]; !seen {
			turns[run] = counts[c.people.Of[row]]
			counts[c.people.Of[row]]++
		}
		of[row] = turns[run]
	}
	return numbered(of)
}

// chooseChannels keeps the features of the channels in use. Every channel has equally many, in turn.
func (c *Cases) chooseChannels(table *dataset.Table) error {
	channels := c.Recorded.Channels
	c.Used = slices.Repeat([]bool{len(c.data.Use) == 0}, len(channels))
	places := map[string]int{}
	for i := 0; i < len(channels) && len(c.data.Use) > 0; i++ {
		places[strings.ToLower(channels[i].Name)] = i
	}
	for _, name := range c.data.Use {
		at, found := places[strings.ToLower(recording.Canonical(name))]
		if !found {
			return settings.Problemf(useKey, "%q is not among the cohort's channels; lesionlab check lists them", name)
		}
		c.Used[at] = true
	}
	names := c.Recorded.FeatureNames(c.Recorded.Form)
	if len(names)*c.Rows() > maxValues {
		return settings.Problemf("task.data", "%d cases of %d features pass the limit of %d values", c.Rows(), len(names), maxValues)
	}
	var kept []int
	for i, name := range names {
		if c.Used[i/(len(names)/len(channels))] {
			kept, c.featureNames = append(kept, i), append(c.featureNames, name)
		}
	}
	c.vectors = ridge.Rows{Width: len(kept)}
	switch {
	case len(table.Arrays) == 0: // a foreseen cohort has none yet
	case len(kept) == len(names):
		c.vectors.Values = table.Arrays[0].Values
	default:
		for row := range slices.Chunk(table.Arrays[0].Values, len(names)) {
			for _, i := range kept {
				c.vectors.Values = append(c.vectors.Values, row[i])
			}
		}
	}
	return nil
}

// Tabulate gives a cohort its Features.
func (c *Cases) Tabulate() {
	for i, name := range c.featureNames {
		values := make([]float64, c.Rows())
		for row := 0; c.vectors.Values != nil && row < len(values); row++ {
			values[row] = float64(c.vectors.Row(row)[i])
		}
		c.Features = append(c.Features, Feature{Name: name, Values: values})
	}
}

// FeatureNames names the columns of Vectors.
func (c *Cases) FeatureNames() []string {
	if !c.Standardises() {
		return c.featureNames
	}
	var names []string
	for _, feature := range c.Features {
		names = append(names, feature.Name)
	}
	return names
}

// Vectors returns every case's features. A table's go through the standardiser, which
// also fills their gaps. A cohort's are shared, and must not be changed.
func (c *Cases) Vectors(s *Standardiser) ridge.Rows {
	if !c.Standardises() {
		return c.vectors
	}
	return Standardise(c.Features, *s)
}
