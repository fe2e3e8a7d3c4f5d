package cohorts

import (
	"slices"
	"strings"
)

// columnsFor returns the cohort's column for each of a table's, or -1.
func (c *Cohort) columnsFor(table *keyedTable) []int {
	for _, name := range table.Names[len(table.targets):] {
		target := -1
		if name != "" && !strings.EqualFold(name, "filename") {
			target = c.column(name, table.Names)
		}
		table.targets = append(table.targets, target)
	}
	return table.targets
}

// column finds or adds a column. Letter case matters only between columns of the same table.
func (c *Cohort) column(name string, siblings []string) int {
	index := slices.Index(c.Columns, name)
	if index < 0 {
		index = slices.IndexFunc(c.Columns, func(other string) bool {
			return strings.EqualFold(other, name) && !slices.Contains(siblings, other)
		})
	}
	if index < 0 {
		index, c.Columns = len(c.Columns), append(c.Columns, name)
	}
	return index
}

func padded(values []string, length int) []string {
	return append(values, make([]string, max(0, length-len(values)))...)
}

func (c *Cohort) padValues() {
	for _, members := range [][]Member{c.Members, c.Absent} {
		for i := range members {
			members[i].Values = padded(members[i].Values, len(c.Columns))
		}
	}
}
