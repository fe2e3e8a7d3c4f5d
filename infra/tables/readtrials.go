package tables

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/lesionlab/lesionlab/models/results"
)

// ReadTrials calls each with the series of a trials.parquet, in file order, and stops at its
// first error. A series belongs to the callee. Its Censored is nil when no value is censored.
func ReadTrials(r io.ReaderAt, size int64, each func(results.Series) error) error {
	file, err := parquet.OpenFile(r, size)
	if err != nil {
		return fmt.Errorf("not a readable Parquet file: %w", err)
	}
	if err := checkTrialSchema(file.Schema()); err != nil {
		return err
	}
	collector := seriesCollector{each: each}
	for _, group := range file.RowGroups() {
		if err := collector.addGroup(group); err != nil {
			return err
		}
	}
	if collector.rows != file.NumRows() {
		return fmt.Errorf("the file claims %d rows but holds %d", file.NumRows(), collector.rows)
	}
	return collector.finishSeries()
}

// checkTrialSchema exists because parquet-go reads an absent column as zeros.
func checkTrialSchema(schema *parquet.Schema) error {
	fields := schema.Fields()
	for i, want := range trialColumns {
		if i >= len(fields) || fields[i].Name() != want.name {
			return fmt.Errorf("not a table of trials: column %d should be %q", i+1, want.name)
		}
		if field := fields[i]; !field.Leaf() || !field.Required() || field.Type().Kind() != parquet.Kind(want.kind) {
			return fmt.Errorf("not a table of trials: column %q should be a required %s", want.name, want.kind)
		}
	}
	if len(fields) > len(trialColumns) {
		return fmt.Errorf("not a table of trials: column %q does not belong", fields[len(trialColumns)].Name())
	}
	return nil
}

// seriesCollector gathers consecutive rows into series.
type seriesCollector struct {
	each    func(results.Series) error
	current results.Series // its slices are reused
	rows    int64
}

func (c *seriesCollector) addGroup(group parquet.RowGroup) (err error) {
	rows := group.Rows()
	defer func() { err = errors.Join(err, rows.Close()) }()
	batch := make([]parquet.Row, 128)
	for {
		n, err := rows.ReadRows(batch)
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("reading from row %d: %w", c.rows+1, err)
		}
		for _, row := range batch[:n] {
			if err := c.addRow(row); err != nil {
				return err
			}
		}
		if err != nil || n == 0 {
			return nil
		}
	}
}

func (c *seriesCollector) addRow(row parquet.Row) error {
	if c.rows++; len(row) != len(trialColumns) {
		return fmt.Errorf("row %d is incomplete", c.rows)
	}
	series := &c.current
	if string(row[variantColumn].ByteArray()) != series.Variant || string(row[damageColumn].ByteArray()) != series.Damage ||
		row[levelColumn].Double() != series.Level || string(row[repairColumn].ByteArray()) != series.Repair ||
		string(row[metricColumn].ByteArray()) != series.Metric {
		if err := c.finishSeries(); err != nil {
			return err
		}
		series.Condition = results.Condition{
			Variant: row[variantColumn].String(),
			Damage:  row[damageColumn].String(),
			Level:   row[levelColumn].Double(),
			Repair:  row[repairColumn].String(),
		}
		series.Metric = row[metricColumn].String()
	}
	if replicate := int(row[replicateColumn].Int32()); replicate != len(series.Values) {
		return fmt.Errorf("row %d has replicate %d where %d should follow", c.rows, replicate, len(series.Values))
	}
	series.Values = append(series.Values, row[valueColumn].Double())
	series.Censored = append(series.Censored, row[censoredColumn].Boolean())
	return nil
}

func (c *seriesCollector) finishSeries() error {
	if len(c.current.Values) == 0 {
		return nil
	}
	series := results.Series{Condition: c.current.Condition, Metric: c.current.Metric, Values: slices.Clone(c.current.Values)}
	if slices.Contains(c.current.Censored, true) {
		series.Censored = slices.Clone(c.current.Censored)
	}
	c.current.Values, c.current.Censored = c.current.Values[:0], c.current.Censored[:0]
	return c.each(series)
}
