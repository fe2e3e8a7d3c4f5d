package classify

import (
	"math"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
)

// Answer is the label or the number that a new case came with, or "".
func (s *Schema) Answer(table *dataset.Table, row int) string {
	if c := table.Cohort; c != nil && s.Target != "" {
		return (&Cases{Recorded: &cohort.Cohort{Cases: c.Cases[row : row+1], Recordings: c.Recordings}}).cells(s.Target).Cell(0)
	} else if c != nil {
		return c.ClassName(c.Cases[row].Class)
	}
	name := s.Label
	if s.Target != "" {
		name = s.Target
	}
	if at := table.Find(name); at >= 0 {
		return table.Columns[at].Cell(row)
	}
	return ""
}

// Person returns the subject of a table's row, or else its number.
func (c *Cases) Person(row int) string { return c.people.Names[c.people.Of[row]] }

// Scored is a new case with its prediction.
type Scored struct {
	// Person and Run are any numbers that tell subjects, and runs, apart.
	Person, Run int
	Answer      string
	Outputs     []float64
}

// Assessment is how a model fared on new cases.
type Assessment struct {
	Metrics   []results.Metric
	Intervals []results.Interval
	// Cases counts those whose answer the model could have given, and Units what the intervals resample.
	Cases, Units int
}

// Assess scores new cases as a test cohort is scored. It leaves out those without an answer that
// the model knows, and any metric that the rest leave undefined. trained is nil for a table.
func (s *Schema) Assess(scored []Scored, trained *cohort.Cohort, seed uint64) (a Assessment) {
	c := &Cases{data: &Data{Label: s.Label, Target: s.Target}, Classes: Levels{Names: s.Classes}, positive: s.Positive, Recorded: trained}
	var people, runs []int
	var predictions []float64
	for _, one := range scored {
		class := slices.IndexFunc(s.Classes, func(name string) bool { return cohort.SameLabel(name, one.Answer) })
		if number, err := strconv.ParseFloat(one.Answer, 64); s.Target != "" && err == nil && math.Abs(number) <= largestValue {
			class, c.Targets = 0, append(c.Targets, number)
		} else if s.Target != "" || class < 0 {
			continue
		}
		c.pool, c.Classes.Of = append(c.pool, len(c.pool)), append(c.Classes.Of, class)
		people, runs, predictions = append(people, one.Person), append(runs, one.Run), append(append(predictions, 0), one.Outputs...)
	}
	if a.Cases = c.Rows(); a.Cases == 0 {
		return a
	}
	c.people, c.runs = numbered(people), numbered(runs)
	if c.units = c.people; trained != nil && len(c.people.Names) == 1 {
		c.units = c.runs
	}
	c.planVerdicts()
	metrics, rescore := c.Metrics(), c.Rescorer(predictions)
	scores := make([]float64, len(metrics))
	a.Units = c.Units()
	rescore(slices.Repeat([]float32{1}, a.Units), scores)
	shifts := stats.ResampleUnits(seed, a.Units, len(metrics), []stats.Rescorer{rescore})
	for i, metric := range metrics {
		if !metric.OverUnits || math.IsNaN(scores[i]) || math.IsInf(scores[i], 0) {
			continue
		}
		sample := stats.NewResampler(seed, 1).Samples([][]float64{{scores[i]}})[0]
		if a.Units > 1 {
			sample = sample.OverUnits(shifts[i], metric.Rate || metric.Bounded)
		}
		a.Metrics, a.Intervals = append(a.Metrics, metric), append(a.Intervals, sample.Interval())
	}
	return a
}

// OnePerPerson returns the first of each person's rows.
func (c *Cases) OnePerPerson(rows []int) (firsts []int) {
	for _, own := range c.rowsBy(c.people, rows) {
		firsts = append(firsts, own[0])
	}
	return firsts
}
