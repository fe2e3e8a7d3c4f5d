package genes

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/settings"
)

// expressionTable is a user's table, whichever way round it was saved. A record is a row or
// column that belongs to a region, and a probe is one that may belong to a gene.
type expressionTable struct {
	*dataset.Table
	regionsInRows bool
	records       []record
	// probes maps a gene's key to its columns or rows.
	probes map[string][]int
}

type record struct{ place, region int }

// cells returns a column as text, since regions may be named by number.
func cells(column dataset.Column) []string {
	if column.IsText() {
		return column.Text
	}
	text := make([]string, len(column.Numbers))
	for i, number := range column.Numbers {
		text[i] = settings.Number(number)
	}
	return text
}

// bestLabels returns the column that holds most of the wanted labels. Only the first may hold numbers.
func bestLabels(table *dataset.Table, wanted func(label string) bool) (best, most int) {
	for c, column := range table.Columns {
		if c > 0 && !column.IsText() {
			continue
		}
		count := 0
		for _, label := range cells(column) {
			if wanted(label) {
				count++
			}
		}
		if count > most {
			best, most = c, count
		}
	}
	return best, most
}

func orient(table *dataset.Table, regionNames []string, symbols map[string]bool) (*expressionTable, error) {
	if len(table.Columns) < 2 || table.Rows() == 0 {
		return nil, errors.New("expected a text table of regions by genes")
	}
	regionOf := map[string]int{}
	for region, name := range regionNames {
		regionOf[strings.ToLower(name)] = region
	}
	isRegion := func(label string) bool {
		_, known := regionOf[strings.ToLower(label)]
		return known
	}
	inHeader := 0
	for _, column := range table.Columns {
		if isRegion(column.Name) {
			inHeader++
		}
	}
	labels, inRows := bestLabels(table, isRegion)
	if inHeader+inRows == 0 {
		return nil, fmt.Errorf("neither the header nor a column of labels names a region of the atlas, such as %q; regions are matched by name", regionNames[0])
	}
	t := &expressionTable{Table: table, regionsInRows: inHeader == 0, probes: map[string][]int{}}
	geneLabels, genesInRows := bestLabels(table, func(label string) bool { return symbols[damage.GeneKey(label)] })
	if genesInRows == 0 && inRows > 0 {
		t.regionsInRows = true
	}
	add := func(place int, label string, isRecord bool) error {
		if !isRecord {
			key := damage.GeneKey(label)
			t.probes[key] = append(t.probes[key], place)
		} else if !isRegion(label) {
			_, err := (&damage.Anatomy{RegionNames: regionNames}).FindRegion(label)
			return err
		} else {
			t.records = append(t.records, record{place, regionOf[strings.ToLower(label)]})
		}
		return nil
	}
	if !t.regionsInRows {
		labels = geneLabels
	}
	for row, label := range cells(table.Columns[labels]) {
		if err := add(row, label, t.regionsInRows); err != nil {
			return nil, table.Errorf(row, "%v", err)
		}
	}
	for c, column := range table.Columns {
		// Beside the genes' names an export has descriptions, and numbers that identify its probes.
		describes := column.IsText() || c < labels || column.Name == "id" || strings.HasSuffix(strings.ToLower(column.Name), "_id")
		if c == labels || !t.regionsInRows && describes && !isRegion(column.Name) {
			continue
		}
		if err := add(c, column.Name, !t.regionsInRows); err != nil {
			return nil, fmt.Errorf("in the header, %w", err)
		}
	}
	return t, nil
}

// value returns one cell on a linear scale, or NaN if it is empty.
func (t *expressionTable) value(r record, probe int, log2 bool) (float64, error) {
	row, column := probe, r.place
	if t.regionsInRows {
		row, column = r.place, probe
	}
	name := t.Columns[column].Name
	if t.Columns[column].IsText() {
		return 0, fmt.Errorf("column %q holds text where expression values belong", name)
	}
	switch value := t.Columns[column].Numbers[row]; {
	case math.IsNaN(value):
		return value, nil
	case log2 && math.Abs(value) > 64:
		return 0, t.Errorf(row, "%g in column %q is too large for a base-2 logarithm; remove log2: true", value, name)
	case log2:
		return kernel.Power(2, value), nil
	case value < 0:
		return 0, t.Errorf(row, "%g in column %q is negative, so these look like z-scores or logarithms; z-scores have lost the mean level, so export the values without them, and for base-2 logarithms set log2: true", value, name)
	case value > 1e100:
		return 0, t.Errorf(row, "%g in column %q is too large for an expression value", value, name)
	default:
		return value, nil
	}
}
