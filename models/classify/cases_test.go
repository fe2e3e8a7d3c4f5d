package classify_test

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
)

// text makes a column from words, with _ for a missing cell.
func text(name, words string) dataset.Column {
	column := dataset.Column{Name: name}
	for word := range strings.FieldsSeq(words) {
		column.Text = append(column.Text, strings.Trim(word, "_"))
	}
	return column
}

func numbers(name string, values ...float64) dataset.Column {
	return dataset.Column{Name: name, Numbers: values}
}

// casesOf labels the columns with y, and adds a measurement so that something varies.
func casesOf(t *testing.T, data classify.Data, split classify.Split, y string, columns ...dataset.Column) *classify.Cases {
	t.Helper()
	labels, measurement := text("y", y), numbers("measurement")
	for row := range labels.Text {
		measurement.Numbers = append(measurement.Numbers, float64(row)/2)
	}
	data.Label = "y"
	cases, err := classify.NewCases(&dataset.Table{Columns: slices.Concat(columns, []dataset.Column{labels, measurement})}, &data, split)
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func TestRefusalsSayWhatIsWrong(t *testing.T) {
	type columns = []dataset.Column
	y, x := text("y", "a a a b b b"), numbers("x", 1, 5, 2, 8, 3, 9)
	for _, test := range []struct {
		want    string
		columns columns
		data    classify.Data
		split   classify.Split
	}{
		{want: "not a table of cases"},
		{want: `no column "lable"; did you mean "label"`, columns: columns{text("label", "a a a b b b"), x}, data: classify.Data{Label: "lable"}},
		{want: `"y" is already named by task.data.label`, columns: columns{y, x}, data: classify.Data{Ignore: []string{"y"}}},
		{want: "nothing to tell apart", columns: columns{text("y", "a a a a a a"), x}},
		{want: `row 2: column "y" has no value`, columns: columns{text("y", "a _ a b b b"), x}},
		{want: `row 3: column "y" has both "a" and "A"`, columns: columns{text("y", "a a A b b b"), x}},
		{want: `both "1" and "1.0"`, columns: columns{text("y", "0 0 0 1 1 1.0"), x}},
		{want: `"a" has 3; use at most 3 folds`, columns: columns{y, x}, split: classify.Split{Folds: 4}},
		{want: `"c" has 1; merge or remove`, columns: columns{text("y", "a a b b b c"), x}, split: classify.Split{Folds: 3}},
		{want: `values of "site" in every class, but "b" has 1`, columns: columns{y, x, text("site", "p q q r r r")}, split: classify.Split{Folds: 2, Group: "site"}},
		{
			want: `row 2: subject "k" is in both site "p" and "q"`, columns: columns{y, x, text("site", "p q p q p q"), text("who", "k k l m n o")},
			data: classify.Data{Subject: "who"}, split: classify.Split{Group: "site"},
		},
		{want: `"PatientID" is named like an identifier`, columns: columns{y, x, numbers("PatientID", 7, 7, 9, 9, 4, 4)}},
		{want: `"n" numbers the rows`, columns: columns{y, x, numbers("n", 13, 11, 12, 16, 15, 14)}},
		{want: `"note" has so many different values`, columns: columns{y, x, text("note", "k l m n o p")}},
		{want: `"sex" holds text`, columns: columns{y, x, text("sex", "f m f m f m")}, data: classify.Data{Numeric: []string{"sex"}}},
		{want: `row 6: column "x" holds 1e+31`, columns: columns{y, numbers("x", 1, 5, 2, 8, 3, 1e31)}},
		{want: "no column that varies", columns: columns{y, numbers("x", 1, 1, math.NaN(), 1, 1, 1), text("sex", "f f f f f f")}},
	} {
		test.data.Label = cmp.Or(test.data.Label, "y")
		if _, err := classify.NewCases(&dataset.Table{Columns: test.columns}, &test.data, test.split); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestColumnsTakeTheirDeclaredRoles(t *testing.T) {
	data := classify.Data{Subject: "id", Ignore: []string{"note"}, Categorical: []string{"stage"}, Numeric: []string{"visit"}}
	cases := casesOf(t, data, classify.Split{}, "a a b b",
		text("id", "k l m m"), text("note", "p q r s"), text("stage", "10 2 9 2"), numbers("visit", 1, 2, 3, 4), numbers("lipid", 3, 3, 3, 3))
	var names []string
	for _, feature := range cases.Features {
		names = append(names, feature.Name)
	}
	if got, want := strings.Join(names, " "), "stage=2 stage=9 stage=10 visit lipid measurement"; got != want || cases.Units() != 3 {
		t.Errorf("the inputs are %s for %d subjects, want %s for 3", got, cases.Units(), want)
	}
	if methods := cases.Describe(); !strings.Contains(methods, "had no effect (lipid)") {
		t.Errorf("the constant column is not named in: %s", methods)
	}
}

func TestHeldOutRowsChangeNothingFitted(t *testing.T) {
	third := float32(1.0 / 3)
	// The mean of x is 2 and its deviation 1. Levels p and q are centred, and r is never trained on.
	want := [][]float32{{-1, 1 - 2*third, -third, 0}, {1, -2 * third, 1 - third, 0}, {0, 1 - 2*third, -third, 0}, {-1, 0, 0, 0}, {1, 0, 0, 0}}
	for i, heldOut := range []float64{2, -1e9, math.NaN()} {
		cases := casesOf(t, classify.Data{Categorical: []string{"kind"}}, classify.Split{}, "a b a b a b "+[]string{"a", "b", "a"}[i],
			numbers("x", 1, 3, math.NaN(), 1, 3, heldOut, heldOut), text("kind", "p q p _ _ r "+[]string{"p", "q", "r"}[i]))
		fitted, got := cases.Fit([]int{0, 1, 2, 3, 4}), make([]float32, len(cases.Features))
		for row := range want {
			if cases.Encode(got, row, fitted); !slices.Equal(got[:4], want[row]) {
				t.Errorf("with %g held out, row %d is %v, want %v", heldOut, row, got[:4], want[row])
			}
		}
		if cases.Encode(got, 5, fitted); got[3] != 0 {
			t.Errorf("a level that training lacks is coded %g", got[3])
		}
	}
}

// runs repeats each word as often as the count after it.
func runs(pairs string) (words string) {
	for pair := range slices.Chunk(strings.Fields(pairs), 2) {
		count, _ := strconv.Atoi(pair[1])
		words += strings.Repeat(pair[0]+" ", count)
	}
	return words
}
