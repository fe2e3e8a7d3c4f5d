package classify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/suggest"
)

// Cases is a checked table. It is the family.Cohort of its task.
type Cases struct {
	Classes  Levels
	Features []Feature
	// Folds is 0 for a network that was trained elsewhere and is scored on every case.
	Folds int
	// groups stay within a fold, and units are what intervals resample.
	groups, units Levels
	groupColumn   string
	// constant names the columns that hold a single value.
	constant []string
	// source is what the cases came from, and preparation says how, for recordings.
	source, preparation string
}

// NewCases checks the table that data.Input names.
func NewCases(table *dataset.Table, data *Data, split Split) (*Cases, error) {
	if table.Cohort != nil {
		return newRecordedCases(table, split)
	}
	if len(table.Columns) == 0 {
		return nil, settings.Problemf("task.data.table", "is not a table of cases")
	}
	roles, err := rolesOf(table, data, split)
	if err != nil {
		return nil, err
	}
	c := &Cases{Folds: split.Folds, source: "a table", groupColumn: cmp.Or(split.Group, data.Subject)}
	if c.Classes, err = completeLevels(table, data.Label); err != nil {
		return nil, err
	}
	if len(c.Classes.Names) < 2 {
		return nil, settings.Problemf("task.data.label", "every case has the class %.60q, so there is nothing to tell apart", c.Classes.Names)
	}
	if c.groups, err = completeLevels(table, c.groupColumn); err != nil {
		return nil, err
	}
	if c.units, err = completeLevels(table, cmp.Or(data.Subject, split.Group)); err != nil {
		return nil, err
	}
	if err := c.checkNesting(table); err != nil {
		return nil, err
	}
	if err := c.checkFolds(); err != nil {
		return nil, err
	}
	return c, c.addFeatures(table, roles)
}

// The keys that give a column its role.
const (
	subjectKey     = "task.data.subject"
	groupKey       = "task.split.group"
	categoricalKey = "task.data.categorical"
	numericKey     = "task.data.numeric"
)

// rolesOf returns the key that names each column, or "".
func rolesOf(table *dataset.Table, data *Data, split Split) ([]string, error) {
	roles := make([]string, len(table.Columns))
	for _, role := range []struct {
		key   string
		names []string
	}{
		{"task.data.label", []string{data.Label}}, {subjectKey, []string{data.Subject}}, {groupKey, []string{split.Group}},
		{"task.data.ignore", data.Ignore}, {categoricalKey, data.Categorical}, {numericKey, data.Numeric},
	} {
		for _, name := range role.names {
			switch at := table.Find(name); {
			case name == "" && role.key != "task.data.label":
			case at < 0:
				return nil, noSuchColumn(table, role.key, name)
			case roles[at] == "" || roles[at] == role.key || roles[at] == subjectKey && role.key == groupKey:
				roles[at] = role.key
			default:
				return nil, settings.Problemf(role.key, "column %q is already named by %s", name, roles[at])
			}
		}
	}
	return roles, nil
}

func noSuchColumn(table *dataset.Table, key, name string) error {
	var names []string
	for _, column := range table.Columns {
		names = append(names, column.Name)
	}
	if nearest := suggest.Nearest(name, names); nearest != "" {
		return settings.Problemf(key, "the table has no column %q; did you mean %q?", name, nearest)
	}
	return settings.Problemf(key, "the table has no column %q; it has %.200s", name, strings.Join(names, ", "))
}

// completeLevels reads a column that every row must fill. Without one, each row is its own level.
func completeLevels(table *dataset.Table, name string) (Levels, error) {
	if name == "" {
		return eachRowApart(table.Rows()), nil
	}
	column := table.Columns[table.Find(name)]
	if row := slices.Index(column.Text, ""); row >= 0 {
		return Levels{}, table.Errorf(row, "column %q has no value; fill it in or remove the row", column.Name)
	}
	return LevelsOf(table, column)
}

func (c *Cases) checkNesting(table *dataset.Table) error {
	groupOf := map[int]int{}
	for row, unit := range c.units.Of {
		group := c.groups.Of[row]
		if first, seen := groupOf[unit]; seen && first != group {
			return table.Errorf(row, "subject %q is in both %s %q and %q, and so could be trained on and tested at once",
				c.units.Names[unit], c.groupColumn, c.groups.Names[first], c.groups.Names[group])
		}
		groupOf[unit] = group
	}
	return nil
}

// Rows returns the number of cases.
func (c *Cases) Rows() int { return len(c.Classes.Of) }

// Describe returns sentences on the table and its folds.
func (c *Cases) Describe() string {
	var classes []string
	for class, count := range c.Classes.counts() {
		classes = append(classes, fmt.Sprintf("%d %s", count, c.Classes.Names[class]))
	}
	text := fmt.Sprintf("The task was to classify %d cases (%s) from %s.", c.Rows(), strings.Join(classes, ", "), c.source)
	if c.preparation != "" {
		text += " " + c.preparation
	}
	if len(c.constant) > 0 {
		text += fmt.Sprintf(" Columns whose filled cells were all alike had no effect (%.200s).", strings.Join(c.constant, ", "))
	}
	if c.Folds == 0 {
		return text + " Every case was scored."
	}
	text += fmt.Sprintf(" Each replicate was a fresh stratified cross-validation with %d folds, scored on its pooled out-of-fold predictions.", c.Folds)
	if c.groupColumn != "" {
		text += fmt.Sprintf(" Rows with the same %s stayed in one fold.", c.groupColumn)
	}
	return text
}
