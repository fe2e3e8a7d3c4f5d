package cube

import (
	"math"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/suggest"
)

// readMatrix returns the connected pairs of different regions, row by row.
func (c *Cube) readMatrix(table *dataset.Table, l legend) ([]bundle, error) {
	size, cells := table.Rows(), table.Columns
	var rowNames, columnNames []string
	if cells[0].IsText() || len(cells) == size+1 && hasHeader(table) {
		for row := range size {
			rowNames = append(rowNames, cells[0].Cell(row))
		}
		// A mere row count, as pandas and R write, says nothing beside columns that are named in words.
		if _, err := strconv.Atoi(cells[len(cells)-1].Name); err != nil && cells[0].Name == "row" && !cells[0].IsText() {
			rowNames = nil
		}
		cells = cells[1:]
	}
	if len(cells) != size {
		return nil, table.Errorf(0, "connectivity must be square, but this has %d rows and %d columns of numbers; if the first row names the columns, set atlas.header: true", size, len(cells))
	}
	for _, column := range cells {
		if column.IsText() {
			_, err := numbers(table, &column)
			return nil, err
		}
		if hasHeader(table) {
			columnNames = append(columnNames, column.Name)
		}
	}
	if rowNames == nil && columnNames != nil {
		rowNames = columnNames
		c.note("The rows of the connectivity table are taken to be in the order of its columns.")
	} else if columnNames == nil {
		columnNames = rowNames
	}
	from, err := c.regionsOf(rowNames, size, l)
	if err != nil {
		return nil, err
	}
	to, err := c.regionsOf(columnNames, size, l)
	if err != nil {
		return nil, err
	}
	var bundles []bundle
	var below, above bool
	for row := range size {
		for i, column := range cells {
			switch strength := column.Numbers[row]; {
			case from[row] == to[i] || from[row] < 0 || to[i] < 0 || strength == 0:
			case math.IsNaN(strength):
				return nil, table.Errorf(row, "column %q has no value; write 0 for no connection", column.Name)
			case strength < 0 || strength > largest:
				return nil, table.Errorf(row, "column %q holds %g, but a strength is from 0 to %g; set negative correlations to 0", column.Name, strength, largest)
			default:
				bundles = append(bundles, bundle{from: from[row], to: to[i], strength: strength})
				below, above = below || i < row, above || i > row
			}
		}
	}
	if below != above {
		c.note("The connectivity table is triangular, so its links run one way only.")
	}
	return bundles, nil
}

// regionsOf returns the region of each row or column, or -1 for one that is listed but not in the image.
func (c *Cube) regionsOf(names []string, size int, l legend) ([]int, error) {
	known := map[string]int{}
	for _, name := range l.listed {
		known[name] = -1
	}
	for region, label := range l.labels {
		known[strconv.Itoa(label)] = region
	}
	for region, name := range c.RegionNames {
		known[name] = region
	}
	if _, hasZero := known["0"]; !hasZero && countsFromZero(names) {
		names = nil // as pandas saves a matrix that has none
	}
	if names == nil {
		listed := slices.DeleteFunc(slices.Clone(l.listed), func(name string) bool { return known[name] < 0 })
		switch {
		case l.labels == nil || l.listed != nil && !slices.Equal(listed, c.RegionNames):
			return nil, settings.Problemf(keyConnectivity, "name its rows or columns, since the regions are not listed by rising label and their order is unclear")
		case size == len(c.RegionNames):
			names = c.RegionNames
		case size == len(l.listed):
			names = l.listed
		default:
			return nil, settings.Problemf(keyConnectivity, "has %d rows, but the atlas has %d regions; name its rows or columns to connect only some, with atlas.header: true if the names are numbers", size, len(c.RegionNames))
		}
	}
	regions, seen := make([]int, size), make([]bool, len(c.RegionNames))
	for i, name := range names {
		region, found := known[name]
		if !found {
			advice := "the regions are " + few(c.RegionNames)
			if nearest := suggest.Nearest(name, c.RegionNames); nearest != "" {
				advice = "did you mean " + strconv.Quote(nearest) + "?"
			}
			return nil, settings.Problemf(keyConnectivity, "there is no region %q; %s", name, advice)
		}
		if regions[i] = region; region >= 0 {
			if seen[region] {
				return nil, settings.Problemf(keyConnectivity, "region %q is named twice", name)
			}
			seen[region] = true
		}
	}
	return regions, nil
}

func countsFromZero(names []string) bool {
	for i, name := range names {
		if name != strconv.Itoa(i) {
			return false
		}
	}
	return true
}
