package classify

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/suggest"
)

// The keys that give a column its role.
const (
	labelKey       = "task.data.label"
	targetKey      = "task.data.target"
	subjectKey     = "task.data.subject"
	groupKey       = "task.split.group"
	leaveOutKey    = "task.split.leave_out"
	covariatesKey  = "task.data.covariates"
	categoricalKey = "task.data.categorical"
	numericKey     = "task.data.numeric"
	useKey         = "task.data.use"
)

func (c *Cases) readTable(table *dataset.Table) error {
	if len(table.Columns) == 0 {
		return settings.Problemf("task.data.table", "is not a table of cases")
	}
	roles, err := rolesOf(table, c.data, c.split)
	if err != nil {
		return err
	}
	_, group := c.split.groupColumn()
	c.groupName, c.Classes = cmp.Or(group, c.data.Subject), oneLevel(table.Rows())
	if c.data.Label != "" {
		if c.Classes, err = completeLevels(table, c.data.Label); err != nil {
			return err
		}
	}
	if c.groups, err = completeLevels(table, c.groupName); err != nil {
		return err
	}
	if c.people, err = completeLevels(table, c.data.Subject); err != nil {
		return err
	}
	if c.units, c.runs = c.people, oneLevel(table.Rows()); c.data.Subject == "" && c.split.LeaveOut == "" {
		c.units = c.groups
	}
	if first, row := c.straddler(); row >= 0 {
		return table.Errorf(row, "subject %q is in both %s %q and %q, and so could be trained on and tested at once",
			c.people.Names[c.people.Of[row]], c.groupName, c.groups.Names[c.groups.Of[first]], c.groups.Names[c.groups.Of[row]])
	}
	if c.data.Target != "" {
		column := table.Columns[table.Find(c.data.Target)]
		if column.IsText() {
			return settings.Problemf(targetKey, "column %q holds text; to predict a class, give it as label", column.Name)
		} else if row := slices.IndexFunc(column.Numbers, math.IsNaN); row >= 0 {
			return table.Errorf(row, "column %q has no value; fill it in or remove the row", column.Name)
		}
		c.Targets = column.Numbers
	}
	for _, name := range c.data.Covariates {
		if err := c.addCovariate(table, table.Columns[table.Find(name)]); err != nil {
			return err
		}
	}
	return c.addFeatures(table, roles)
}

// rolesOf returns the key that names each column, or "".
func rolesOf(table *dataset.Table, data *Data, split Split) ([]string, error) {
	roles := make([]string, len(table.Columns))
	splitKey, group := split.groupColumn()
	for _, role := range []struct {
		key   string
		names []string
	}{
		{labelKey, []string{data.Label}}, {targetKey, []string{data.Target}}, {subjectKey, []string{data.Subject}}, {splitKey, []string{group}},
		{covariatesKey, data.Covariates}, {"task.data.ignore", data.Ignore}, {categoricalKey, data.Categorical}, {numericKey, data.Numeric},
	} {
		for _, name := range role.names {
			switch at := table.Find(name); {
			case name == "":
			case at < 0:
				return nil, noSuchColumn(table, role.key, name)
			case roles[at] == covariatesKey && role.key == categoricalKey:
			case roles[at] == "" || roles[at] == role.key || roles[at] == subjectKey && role.key == splitKey:
				roles[at] = role.key
			default:
				return nil, settings.Problemf(role.key, "column %q is already named by %s", name, roles[at])
			}
		}
	}
	if len(data.Use) == 0 {
		return roles, nil
	}
	used := slices.Repeat([]string{useKey}, len(roles)) // a role that is no feature's
	for _, name := range data.Use {
		at := table.Find(name)
		if at < 0 {
			return nil, noSuchColumn(table, useKey, name)
		} else if used[at] = roles[at]; !isFeature(roles[at]) {
			return nil, settings.Problemf(useKey, "column %q is already named by %s", name, roles[at])
		}
	}
	return used, nil
}

func isFeature(role string) bool { return role == "" || role == categoricalKey || role == numericKey }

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

// straddler returns two rows of one person that lie in different groups, or -1.
func (c *Cases) straddler() (first, second int) {
	firstRows := slices.Repeat([]int{-1}, len(c.people.Names))
	for row, person := range c.people.Of {
		if first = firstRows[person]; first < 0 {
			firstRows[person] = row
		} else if c.groups.Of[first] != c.groups.Of[row] {
			return first, row
		}
	}
	return -1, -1
}

// Choices returns what data.use can name: a cohort's channels, or the columns behind a table's features.
func (c *Cases) Choices() (names []string) {
	for _, feature := range c.Features {
		names = append(names, feature.Column)
	}
	if !c.Standardises() {
		names = nil
		for i, channel := range c.Recorded.Channels {
			if c.Used[i] {
				names = append(names, channel.Name)
			}
		}
	}
	return slices.Compact(names)
}
