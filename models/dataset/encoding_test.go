package dataset_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
)

func drawTable(t *rapid.T) *dataset.Table {
	rows := rapid.IntRange(1, 6).Draw(t, "rows")
	table := &dataset.Table{Width: rapid.IntRange(0, 3).Draw(t, "width"), Height: rapid.IntRange(0, 3).Draw(t, "height")}
	pixel := rapid.SampledFrom([]float64{0, 1, '\n', 255})
	narrow := rapid.SampledFrom([]float64{0, -1, 0.5, 1 << 24, 1<<24 + 1})
	awkward := rapid.OneOf(pixel, rapid.Float64(), rapid.SampledFrom([]float64{-1, 256, 0.5, math.NaN(), math.Inf(1)}))
	for range rapid.IntRange(1, 5).Draw(t, "columns") {
		column := dataset.Column{Name: rapid.String().Draw(t, "name")}
		if number := rapid.SampledFrom([]*rapid.Generator[float64]{nil, pixel, narrow, awkward}).Draw(t, "kind"); number == nil {
			column.Text = rapid.SliceOfN(rapid.String(), rows, rows).Draw(t, "text")
		} else {
			column.Numbers = rapid.SliceOfN(number, rows, rows).Draw(t, "numbers")
		}
		table.Columns = append(table.Columns, column)
	}
	return table
}

func TestEncodingRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table := drawTable(t)
		encoded, err := table.Encode()
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := dataset.Decode(encoded)
		if err != nil {
			t.Fatal(err)
		}
		same := func(a, b dataset.Column) bool {
			return a.Name == b.Name && a.IsText() == b.IsText() && slices.Equal(a.Text, b.Text) && floats.Same(a.Numbers, b.Numbers)
		}
		if decoded.Width != table.Width || decoded.Height != table.Height || !slices.EqualFunc(decoded.Columns, table.Columns, same) {
			t.Fatalf("got %+v, want %+v", decoded, table)
		}
		decoded.Places = []string{"patient.csv:1"}
		if again, _ := decoded.Encode(); !bytes.Equal(again, encoded) {
			t.Fatalf("equal content from another place is encoded as %q, not %q", again, encoded)
		}
	})
}

func TestTruncatedEncodingIsRefused(t *testing.T) {
	encoded, err := studytest.Table([]string{"a", "b"}, []float64{1, 0.5}, []float64{0, 2}).Encode()
	expect.Must(t, err)
	for length := range len(encoded) {
		if _, err := dataset.Decode(encoded[:length]); err == nil {
			t.Errorf("the first %d of %d bytes were accepted", length, len(encoded))
		}
	}
}
