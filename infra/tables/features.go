package tables

import (
	"io"
	"reflect"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"github.com/lesionlab/lesionlab/models/ridge"
)

// Features has a row for each case: its cells of text, and then its numbers.
type Features struct {
	// Header names the columns of text and then those of the numbers.
	Header  []string
	Text    [][]string
	Numbers ridge.Rows
}

// distinctHeader numbers any name that an earlier column has taken.
func (f *Features) distinctHeader() []string {
	header, taken := slices.Clone(f.Header), map[string]bool{}
	for i, name := range f.Header {
		for copies := 2; taken[header[i]]; copies++ {
			header[i] = name + "_" + strconv.Itoa(copies)
		}
		taken[header[i]] = true
	}
	return header
}

// WriteCSV writes the table as text.
func (f *Features) WriteCSV(w io.Writer) error {
	header := f.distinctHeader()
	for i, name := range header {
		header[i] = withoutFormula(name)
	}
	return writeCells(w, header, func(yield func([]string) bool) {
		var cells []string
		for row, text := range f.Text {
			cells = cells[:0]
			for _, cell := range text {
				cells = append(cells, withoutFormula(cell))
			}
			for _, value := range f.Numbers.Row(row) {
				cells = append(cells, strconv.FormatFloat(float64(value), 'g', -1, 32))
			}
			if !yield(cells) {
				return
			}
		}
	})
}

// WriteParquet writes the table with float32 columns.
func (f *Features) WriteParquet(w io.Writer) error {
	var root columnList
	for i, name := range f.distinctHeader() {
		node := parquet.Leaf(parquet.FloatType)
		if i < len(f.Header)-f.Numbers.Width {
			node = parquet.String()
		}
		root.fields = append(root.fields, namedColumn{node, name})
	}
	// Every column has a buffer, and there may be tens of thousands.
	writer := parquet.NewWriter(w, parquet.NewSchema("features", root), parquet.Compression(&parquet.Snappy), parquet.DataPageVersion(1), parquet.PageBufferSize(4096))
	var values parquet.Row
	for row, text := range f.Text {
		values = values[:0]
		for _, cell := range text {
			values = append(values, parquet.ByteArrayValue([]byte(cell)).Level(0, 0, len(values)))
		}
		for _, value := range f.Numbers.Row(row) {
			values = append(values, parquet.FloatValue(value).Level(0, 0, len(values)))
		}
		if _, err := writer.WriteRows([]parquet.Row{values}); err != nil {
			return err
		}
	}
	return writer.Close()
}

// columnList keeps its columns in order, where a parquet.Group would sort them by name.
type columnList struct {
	parquet.Group
	fields []parquet.Field
}

func (c columnList) Fields() []parquet.Field { return c.fields }

type namedColumn struct {
	parquet.Node
	name string
}

func (c namedColumn) Name() string { return c.name }

// Value is never called, since rows are written as values.
func (namedColumn) Value(base reflect.Value) reflect.Value { return base }
