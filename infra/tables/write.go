package tables

import (
	"encoding/csv"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
)

func writeParquet[Item, Row any](w io.Writer, items []Item, toRow func(Item) Row) error {
	writer := parquet.NewGenericWriter[Row](w, parquet.Compression(&parquet.Snappy), parquet.DataPageVersion(1))
	rows := make([]Row, len(items))
	for i, item := range items {
		rows[i] = toRow(item)
	}
	if _, err := writer.Write(rows); err != nil {
		return err
	}
	return writer.Close()
}

// writeCSV takes its columns from Row's Parquet schema, so that the two formats cannot disagree.
func writeCSV[Item, Row any](w io.Writer, items []Item, toRow func(Item) Row) error {
	schema := parquet.SchemaOf(new(Row))
	var cells []string
	for _, field := range schema.Fields() {
		cells = append(cells, field.Name())
	}
	return writeCells(w, cells, func(yield func([]string) bool) {
		var values parquet.Row
		for _, item := range items {
			values = schema.Deconstruct(values[:0], toRow(item))
			for i, value := range values {
				cells[i] = formatCell(value)
			}
			if !yield(cells) {
				return
			}
		}
	})
}

func writeRowsCSV[Row any](w io.Writer, rows []Row) error {
	return writeCSV(w, rows, func(row Row) Row { return row })
}

func writeCells(w io.Writer, header []string, rows iter.Seq[[]string]) error {
	writer := csv.NewWriter(w)
	if err := writer.Write(header); err != nil {
		return err
	}
	for cells := range rows {
		if err := writer.Write(cells); err != nil {
			return err
		}
	}
	writer.Flush()
	return writer.Error()
}

func formatCell(value parquet.Value) string {
	switch {
	case value.IsNull():
		return ""
	case value.Kind() == parquet.Double:
		return formatNumber(value.Double())
	case value.Kind() == parquet.ByteArray:
		return withoutFormula(value.String())
	}
	return value.String()
}

// formatNumber gives the fewest digits that read back as the same number.
func formatNumber(number float64) string {
	if size := math.Abs(number); size >= 1e6 && size < 1e15 {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return strconv.FormatFloat(number, 'g', -1, 64)
}

// withoutFormula puts an apostrophe before text that a spreadsheet would run. A label such as
// "-1" is only a number to it, and stays.
func withoutFormula(text string) string {
	start := strings.TrimLeft(text, " ")
	if start != "" && strings.ContainsAny(start[:1], "=+-@\t\r\n") && !isWellFormed(text, '.', ',') {
		return "'" + text
	}
	return text
}
