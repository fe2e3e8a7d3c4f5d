package tables

import (
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/lesionlab/lesionlab/models/results"
)

// readRows calls each with every row of a Parquet file that has exactly these columns.
func readRows(r io.ReaderAt, size int64, table string, columns []parquetColumn, each func(parquet.Row) error) error {
	file, err := parquet.OpenFile(r, size)
	if err != nil {
		return fmt.Errorf("not a readable Parquet file: %w", err)
	}
	if err := checkSchema(file.Schema(), columns); err != nil {
		return fmt.Errorf("not a table of %s: %w", table, err)
	}
	reader := rowReader{width: len(columns), each: each}
	for _, group := range file.RowGroups() {
		if err := reader.readGroup(group); err != nil {
			return err
		}
	}
	if reader.rows != file.NumRows() {
		return fmt.Errorf("the file claims %d rows but holds %d", file.NumRows(), reader.rows)
	}
	return nil
}

// checkSchema exists because parquet-go reads an absent column as zeros.
func checkSchema(schema *parquet.Schema, columns []parquetColumn) error {
	fields := schema.Fields()
	for i, want := range columns {
		if i >= len(fields) || fields[i].Name() != want.name {
			return fmt.Errorf("column %d should be %q", i+1, want.name)
		}
		if field := fields[i]; !field.Leaf() || !field.Required() || field.Type().Kind() != parquet.Kind(want.kind) {
			return fmt.Errorf("column %q should be a required %s", want.name, want.kind)
		}
	}
	if len(fields) > len(columns) {
		return fmt.Errorf("column %q does not belong", fields[len(columns)].Name())
	}
	return nil
}

type rowReader struct {
	width int
	each  func(parquet.Row) error
	rows  int64
}

func (r *rowReader) readGroup(group parquet.RowGroup) (err error) {
	rows := group.Rows()
	defer func() { err = errors.Join(err, rows.Close()) }()
	batch := make([]parquet.Row, 128)
	for {
		n, err := rows.ReadRows(batch)
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("reading from row %d: %w", r.rows+1, err)
		}
		for _, row := range batch[:n] {
			if r.rows++; len(row) != r.width {
				return fmt.Errorf("row %d is incomplete", r.rows)
			}
			if err := r.each(row); err != nil {
				return err
			}
		}
		if err != nil || n == 0 {
			return nil
		}
	}
}

// hasCondition is conditionOf(row) == c without the allocations.
func hasCondition(row parquet.Row, c results.Condition) bool {
	return string(row[variantColumn].ByteArray()) == c.Variant && string(row[damageColumn].ByteArray()) == c.Damage &&
		row[levelColumn].Double() == c.Level && string(row[repairColumn].ByteArray()) == c.Repair
}

func conditionOf(row parquet.Row) results.Condition {
	return results.Condition{
		Variant: row[variantColumn].String(),
		Damage:  row[damageColumn].String(),
		Level:   row[levelColumn].Double(),
		Repair:  row[repairColumn].String(),
	}
}
