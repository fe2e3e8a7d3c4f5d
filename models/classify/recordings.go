package classify

import (
	"strconv"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

// newRecordedCases takes the cases of a prepared cohort. A subject's cases always share a fold.
func newRecordedCases(table *dataset.Table, split Split) (*Cases, error) {
	recorded := table.Cohort
	c := &Cases{Folds: split.Folds, groupColumn: "subject", source: "recordings", preparation: recorded.Describe(recorded.Form)}
	c.Classes.Names = recorded.Classes
	subjects, groups := dataset.Column{Text: []string{}}, dataset.Column{Name: split.Group}
	for _, one := range recorded.Cases {
		r := &recorded.Recordings[one.Recording]
		c.Classes.Of = append(c.Classes.Of, one.Class)
		subjects.Text, groups.Text = append(subjects.Text, strconv.Itoa(r.Subject+1)), append(groups.Text, r.Cells[split.Group])
	}
	if len(c.Classes.Names) < 2 {
		return nil, settings.Problemf("task.data.label", "every case has the class %.60q, so there is nothing to tell apart", c.Classes.Names)
	}
	c.units, _ = LevelsOf(table, subjects) // numbers have one spelling
	if c.groups = c.units; split.Group != "" {
		var err error
		if c.groups, err = LevelsOf(table, groups); err != nil {
			return nil, err
		}
		if c.groupColumn = split.Group; c.checkNesting(table) != nil {
			return nil, settings.Problemf(groupKey, "a subject has two values of %s, and so could be trained on and tested at once", split.Group)
		}
	}
	if err := c.checkFolds(); err != nil {
		return nil, err
	}
	return c, c.addRecordedFeatures(table, recorded.FeatureNames(recorded.Form))
}

func (c *Cases) addRecordedFeatures(table *dataset.Table, names []string) error {
	if len(names)*c.Rows() > maxValues {
		return settings.Problemf("task.data", "%d cases of %d features pass the limit of %d values", c.Rows(), len(names), maxValues)
	}
	for i, name := range names {
		values := make([]float64, c.Rows())
		for row := 0; len(table.Arrays) > 0 && row < len(values); row++ { // a foreseen cohort has none yet
			values[row] = float64(table.Arrays[0].Values[row*len(names)+i])
		}
		c.Features = append(c.Features, Feature{Name: name, Values: values})
	}
	return nil
}

func (d *Data) request(split Split) *cohort.Request {
	request := &cohort.Request{Settings: d.Settings, Label: d.Label, Decimal: d.Decimal}
	if split.Group != "" {
		request.Columns = append(request.Columns, cohort.Column{Key: groupKey, Name: split.Group})
	}
	return request
}

// Check refuses keys that do not go together.
func (d *Data) Check() error {
	tableKeys := d.Subject != "" || d.Header != nil || len(d.Ignore)+len(d.Categorical)+len(d.Numeric) > 0
	switch {
	case (d.Table == "") == (d.Cohort == ""):
		return settings.Problemf("", "give either table or cohort")
	case d.Cohort != "" && tableKeys:
		return settings.Problemf("", "subject, ignore, categorical, numeric and header apply only to a table")
	case d.Cohort != "":
		return d.request(Split{}).Check()
	}
	for key := range settings.Identity(d.Settings).(map[string]any) {
		return settings.Problemf(key, "applies only to a cohort, not to a table")
	}
	if d.Mask != "" {
		return settings.Problemf("mask", "applies only to a cohort, not to a table")
	}
	return nil
}
