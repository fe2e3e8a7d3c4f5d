package classify

import (
	"math"
	"regexp"
	"slices"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

const (
	// maxUndeclaredLevels is the most values that a text column may have without being declared categorical.
	maxUndeclaredLevels = 30
	maxValues           = 500_000_000
	// largestValue keeps means and deviations within float32.
	largestValue = 1e30
)

// Feature is one input of a classifier: a column of numbers, or one level of a category as 0 or 1.
type Feature struct {
	// Column is the one that it came from.
	Name, Column string
	// Values has NaN where a cell is missing.
	Values    []float64
	Indicator bool
}

func (c *Cases) addFeatures(table *dataset.Table, roles []string) error {
	informative := false
	for i, column := range table.Columns {
		before, declared := len(c.Features), roles[i] != ""
		var err error
		switch {
		case !isFeature(roles[i]):
			continue
		case !declared && identifierName.MatchString(column.Name):
			err = looksLikeIdentifier(column, "is named like an identifier")
		case column.IsText() && roles[i] == numericKey:
			err = settings.Problemf(numericKey, "column %q holds text", column.Name)
		case column.IsText():
			err = c.addCategory(table, column, declared)
		default:
			err = c.addNumbers(table, column, declared)
		}
		if err != nil {
			return err
		}
		if slices.ContainsFunc(c.Features[before:], Feature.varies) {
			informative = true
		} else {
			c.constant = append(c.constant, column.Name)
		}
	}
	if !informative {
		return settings.Problemf("task.data", "no column that varies is left to classify the cases by")
	}
	return nil
}

func (c *Cases) addNumbers(table *dataset.Table, column dataset.Column, declared bool) error {
	if row := slices.IndexFunc(column.Numbers, func(v float64) bool { return math.Abs(v) > largestValue }); row >= 0 {
		return table.Errorf(row, "column %q holds %g, beyond the limit of %g", column.Name, column.Numbers[row], largestValue)
	}
	if !declared && countsRows(column.Numbers) {
		return looksLikeIdentifier(column, "numbers the rows")
	}
	c.Features = append(c.Features, Feature{Name: column.Name, Column: column.Name, Values: column.Numbers})
	return nil
}

func (c *Cases) addCategory(table *dataset.Table, column dataset.Column, declared bool) error {
	levels, err := LevelsOf(table, column)
	switch count := len(levels.Names); {
	case err != nil:
		return err
	case !declared && count > min(maxUndeclaredLevels, c.Rows()/3) && count > 2:
		return looksLikeIdentifier(column, "has so many different values that it may be an identifier")
	case (len(c.Features)+count)*c.Rows() > maxValues:
		return settings.Problemf("task.data", "the %d levels of column %q take the table past the limit of %d values", count, column.Name, maxValues)
	}
	for level, name := range levels.Names {
		values := make([]float64, c.Rows())
		for row, found := range levels.Of {
			if found == level {
				values[row] = 1
			} else if found < 0 {
				values[row] = math.NaN()
			}
		}
		c.Features = append(c.Features, Feature{Name: column.Name + "=" + name, Column: column.Name, Values: values, Indicator: true})
	}
	return nil
}

// Range returns the least and the greatest value in some rows, or +Inf and −Inf if they have none.
func (f Feature) Range(rows []int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, row := range rows {
		if value := f.Values[row]; !math.IsNaN(value) {
			low, high = min(low, value), max(high, value)
		}
	}
	return low, high
}

func (f Feature) varies() bool {
	first := slices.IndexFunc(f.Values, func(v float64) bool { return !math.IsNaN(v) })
	return first >= 0 && slices.ContainsFunc(f.Values, func(v float64) bool { return !math.IsNaN(v) && v != f.Values[first] })
}

// identifierName matches such names as id, patient_id, PatientID, subject and "record no".
var identifierName = regexp.MustCompile(
	`(?i:(^|[ _.-])(id|uuid|mrn|rid|ptid)$|^id[ _.-]|^(subject|subj|patient|participant|person|animal|record)[ _.-]?(id|no|nr|num|number|code|name)?$)|[a-z]I[dD]$`)

// countsRows reports whether the values are consecutive whole numbers in some order.
func countsRows(values []float64) bool {
	least := slices.Min(values)
	if least != math.Trunc(least) || slices.Max(values)-least != float64(len(values)-1) {
		return false
	}
	for i, value := range slices.Sorted(slices.Values(values)) {
		if value != least+float64(i) {
			return false
		}
	}
	return true
}

func looksLikeIdentifier(column dataset.Column, why string) error {
	use := "numeric"
	if column.IsText() {
		use = "categorical"
	}
	return settings.Problemf("task.data",
		"column %q %s, which could give the answer away; name it as subject if it says whose case a row is, or list it under ignore, or under %s to use it",
		column.Name, why, use)
}
