package dataset_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
)

type row = []float64

func TestPrepare(t *testing.T) {
	table, ab := studytest.Table, []string{"a", "b"}
	pictures, bits := table(ab, row{10, 20, 30}, row{250, 200, 201}), table(ab, row{0, 1, 1}, row{1, 0, 0})
	pictures.Width, pictures.Height, bits.Width, bits.Height = 3, 1, 3, 1
	loneText := table(ab, row{0, 1}, row{1, 0})
	loneText.Columns[0].Name = "who"
	for name, c := range map[string]struct {
		recipe      dataset.Recipe
		given, want *dataset.Table
	}{
		"the larger of two values is on":   {dataset.Recipe{}, table(nil, row{-1, 1}, row{-1, -1}), table([]string{"", ""}, row{0, 1}, row{0, 0})},
		"a lone text column is the label":  {dataset.Recipe{}, loneText, table(ab, row{0, 1}, row{1, 0})},
		"on_from is inclusive":             {dataset.Recipe{OnFrom: new(8.0)}, table(ab, row{7, 8}, row{16, 0}), table(ab, row{0, 1}, row{1, 0})},
		"numbers as labels, in any case":   {dataset.Recipe{Label: "X2"}, table(nil, row{0, 1, 7}, row{1, 0, 2.5}), table([]string{"7", "2.5"}, row{0, 1}, row{1, 0})},
		"pictures split at their own mean": {dataset.Recipe{}, pictures, bits},
	} {
		if got, err := c.recipe.Prepare(c.given); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v, want %+v", name, got, err, c.want)
		}
	}
}

func TestPrepareRefuses(t *testing.T) {
	table := studytest.Table
	for message, c := range map[string]struct {
		recipe dataset.Recipe
		given  *dataset.Table
	}{
		`t.csv:9: column "x1" has no value`:                        {dataset.Recipe{}, table(nil, row{0, 1}, row{1, math.NaN()})},
		`t.csv:9: column "label" has no value`:                     {dataset.Recipe{}, table([]string{"a", ""}, row{0, 1}, row{1, 0})},
		`column "label" holds text`:                                {dataset.Recipe{Label: "x0"}, table([]string{"a"}, row{0, 1, 0})},
		"at least two numbers, but this has 1":                     {dataset.Recipe{}, table(nil, row{0}, row{1})},
		"every value is 3":                                         {dataset.Recipe{}, table(nil, row{3, 3})},
		`t.csv:9: column "x0" holds 5, so the table has more than`: {dataset.Recipe{}, table(nil, row{0, 16}, row{5, 0})},
		"on_from: 0 makes every value the same":                    {dataset.Recipe{OnFrom: new(0.0)}, table(nil, row{0, 16})},
		"on_from: 17 makes every value the same":                   {dataset.Recipe{OnFrom: new(17.0)}, table(nil, row{0, 16})},
	} {
		c.given.Places = []string{"t.csv:7", "t.csv:9"}
		_, err := c.recipe.Prepare(c.given)
		expect.Refused(t, err, message)
	}
}
