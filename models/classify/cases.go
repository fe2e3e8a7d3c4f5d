package classify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/ridge"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Cases is a checked table or cohort, with a row for each case. It is the family.Cohort of its task.
type Cases struct {
	// Classes has a single level if a number is predicted without a label.
	Classes Levels
	// Targets holds that number, or is nil.
	Targets []float64
	// Features are a table's columns. A cohort has them only after Tabulate.
	Features, Covariates []Feature
	// Folds is the number in a replicate: 0 for a network that was trained elsewhere and is scored on every case.
	Folds int
	// Recorded is the cohort, or nil for a table, and Used marks the channels that the model sees.
	Recorded *cohort.Cohort
	Used     []bool

	data  *Data
	split Split
	// vectors are a cohort's features.
	vectors      ridge.Rows
	featureNames []string
	// positive is the class that sensitivity refers to, or -1.
	positive int
	// constant names the columns that hold a single value.
	constant []string
	// onlyCovariates says that the covariates have taken the place of the features.
	onlyCovariates bool

	// people are subjects, or rows. groups stay within a fold, and messages call them groupName.
	people, groups Levels
	groupName      string
	// units are what intervals resample, and runs are each recording or stretch of an image.
	units, runs Levels
	// pool is the rows that folds are drawn from. With test, all of them train and those rows are held out.
	pool, test []int
	// dealt is the number of folds that groups are dealt into, or 0 if each is a fold.
	dealt, firstFold int
	// verdicts lists the rows behind each verdict that is scored.
	verdicts     [][]int
	permutations int
}

// NewCases checks the table or cohort that data.Input names. The split must be resolved.
func NewCases(table *dataset.Table, data *Data, split Split) (*Cases, error) {
	c := &Cases{data: data, split: split, positive: -1, dealt: split.Folds, Recorded: table.Cohort}
	read := c.readTable
	if table.Cohort != nil {
		read = c.readCohort
	}
	if err := read(table); err != nil {
		return nil, err
	}
	if err := c.checkAnswers(); err != nil {
		return nil, err
	}
	return c, c.planFolds()
}

func (c *Cases) checkAnswers() error {
	switch {
	case c.Targets != nil && slices.Min(c.Targets) == slices.Max(c.Targets):
		return settings.Problemf(targetKey, "every case has the value %g, so there is nothing to predict", c.Targets[0])
	case c.Targets != nil:
		return nil
	case len(c.Classes.Names) < 2:
		return settings.Problemf(labelKey, "every case has the class %.60q, so there is nothing to tell apart", c.Classes.Names)
	case c.data.Positive == "" && c.Recorded != nil && len(c.Classes.Names) == 2:
		c.positive = 0
	case c.data.Positive != "":
		c.positive = slices.IndexFunc(c.Classes.Names, func(name string) bool { return cohort.SameLabel(name, c.data.Positive) })
		if c.positive < 0 || len(c.Classes.Names) > 2 {
			return settings.Problemf("task.data.positive", "must be one of just two classes, and the classes are %.200q", c.Classes.Names)
		}
	}
	return nil
}

// Rows returns the number of cases.
func (c *Cases) Rows() int { return len(c.Classes.Of) }

// Outputs returns the length of one case's prediction: a probability for each class, or the number.
func (c *Cases) Outputs() int {
	if c.Targets != nil {
		return 1
	}
	return len(c.Classes.Names)
}

// Describe returns sentences on the cases and their folds.
func (c *Cases) Describe() string {
	var classes []string
	for class, count := range c.Classes.counts() {
		classes = append(classes, fmt.Sprintf("%d %s", count, c.Classes.Names[class]))
	}
	source := "a table"
	if c.Recorded != nil {
		if source = "the recordings of one subject"; len(c.people.Names) > 1 {
			source = fmt.Sprintf("the recordings of %d subjects", len(c.people.Names))
		}
	}
	text := fmt.Sprintf("The task was to classify %d cases (%s) from %s.", c.Rows(), strings.Join(classes, ", "), source)
	if c.Targets != nil {
		text = fmt.Sprintf("The task was to predict %s for %d cases from %s.", c.data.Target, c.Rows(), source)
	}
	if !c.Standardises() {
		text += " " + c.Recorded.Describe(c.Recorded.Form)
	}
	if len(c.data.Use) > 0 {
		text += fmt.Sprintf(" The model saw only %.300s.", strings.Join(c.data.Use, ", "))
	}
	if len(c.constant) > 0 {
		text += fmt.Sprintf(" Columns whose filled cells were all alike had no effect (%.200s).", strings.Join(c.constant, ", "))
	}
	if c.data.RegressOut {
		text += fmt.Sprintf(" The linear effect of %s on each feature was fitted to the training cases and removed.", strings.Join(c.data.Covariates, ", "))
	}
	return text + c.describeFolds()
}
