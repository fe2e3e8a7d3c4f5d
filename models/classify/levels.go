package classify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// Levels is a column of text as numbered categories.
type Levels struct {
	// Names are sorted, by value if all are numbers, as scikit-learn orders classes.
	Names []string
	// Of holds each row's level, or -1 where the cell is empty.
	Of []int
}

// LevelsOf numbers a column's values. It refuses two spellings of what is probably one value.
func LevelsOf(table *dataset.Table, column dataset.Column) (Levels, error) {
	var levels Levels
	spellings, numbers := map[string]string{"": ""}, map[string]float64{}
	for row, cell := range column.Text {
		meaning := strings.ToLower(cell)
		if number, err := strconv.ParseFloat(cell, 64); err == nil {
			numbers[cell] = number
			if whole, fraction, _ := strings.Cut(cell, "."); whole != "" && strings.Trim(fraction, "0") == "" {
				meaning = whole
			}
		}
		if first, seen := spellings[meaning]; !seen {
			spellings[meaning], levels.Names = cell, append(levels.Names, cell)
		} else if first != cell {
			return levels, table.Errorf(row, "column %q has both %q and %q; spell them alike, or name them apart if they differ", column.Name, first, cell)
		}
	}
	slices.Sort(levels.Names)
	if len(numbers) == len(levels.Names) {
		slices.SortStableFunc(levels.Names, func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) })
	}
	index := map[string]int{"": -1}
	for i, name := range levels.Names {
		index[name] = i
	}
	for _, cell := range column.Text {
		levels.Of = append(levels.Of, index[cell])
	}
	return levels, nil
}

// LargestShare returns the share of the rows that the commonest level has. None may be empty.
func (l Levels) LargestShare() float64 {
	return float64(slices.Max(l.counts())) / float64(len(l.Of))
}

func (l Levels) counts() []int {
	counts := make([]int, len(l.Names))
	for _, level := range l.Of {
		counts[level]++
	}
	return counts
}

// eachRowApart returns levels that are the row numbers, from 1.
func eachRowApart(rows int) Levels {
	var levels Levels
	for row := range rows {
		levels.Names, levels.Of = append(levels.Names, strconv.Itoa(row+1)), append(levels.Of, row)
	}
	return levels
}

// oneLevel returns levels that set no row apart.
func oneLevel(rows int) Levels { return Levels{[]string{""}, make([]int, rows)} }

// numbered returns a level for each different value, in the order that they first appear.
func numbered(values []int) Levels {
	levels, index := Levels{}, map[int]int{}
	for _, value := range values {
		if _, seen := index[value]; !seen {
			index[value], levels.Names = len(index), append(levels.Names, strconv.Itoa(len(index)+1))
		}
		levels.Of = append(levels.Of, index[value])
	}
	return levels
}
