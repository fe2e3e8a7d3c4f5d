package tables

import (
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/lesionlab/lesionlab/models/results"
)

// ReadTrials calls each with the series of a trials.parquet, in file order, and stops at its
// first error. A series belongs to the callee. Its Censored is nil when no value is censored.
func ReadTrials(r io.ReaderAt, size int64, each func(results.Series) error) error {
	collector := seriesCollector{each: each}
	if err := readRows(r, size, "trials", trialColumns, collector.addRow); err != nil {
		return err
	}
	return collector.finishSeries()
}

// seriesCollector gathers consecutive rows into series.
type seriesCollector struct {
	each    func(results.Series) error
	current results.Series // its slices are reused
	rows    int64
}

func (c *seriesCollector) addRow(row parquet.Row) error {
	c.rows++
	series := &c.current
	if !hasCondition(row, series.Condition) || string(row[metricColumn].ByteArray()) != series.Metric {
		if err := c.finishSeries(); err != nil {
			return err
		}
		series.Condition, series.Metric = conditionOf(row), row[metricColumn].String()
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
