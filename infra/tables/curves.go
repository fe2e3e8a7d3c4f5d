package tables

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/lesionlab/lesionlab/models/results"
)

// The columns of curves.parquet that follow the condition and replicate.
const (
	stepColumn = replicateColumn + 1 + iota
	curveMetricColumn
	curveValueColumn
)

var curveColumns = slices.Concat(trialColumns[:stepColumn],
	[]parquetColumn{{"step", format.Int32}, trialColumns[metricColumn], trialColumns[valueColumn]})

// CurveWriter writes curves.parquet, a whole column at a time as TrialWriter does.
type CurveWriter struct {
	runTable
	steps []int32
}

// NewCurveWriter starts a file on w. The file is complete only after Close.
func NewCurveWriter(w io.Writer) *CurveWriter {
	return &CurveWriter{runTable: runTable{file: parquetFile{w: w, columns: curveColumns}}}
}

// Write adds a row for each of the trace's steps, which must rise. It does not keep the trace's slices.
func (c *CurveWriter) Write(trace results.Trace) error {
	if err := checkTrace(trace); err != nil {
		return fmt.Errorf("the curve of %s in replicate %d %w", trace.Metric, trace.Replicate, err)
	}
	for first := 0; first < len(trace.Values) && c.file.err == nil; {
		rows := min(len(trace.Values)-first, groupRows-len(c.values))
		for _, step := range trace.Steps[first : first+rows] {
			c.steps = append(c.steps, int32(step))
		}
		c.runs = append(c.runs, run{trace.Condition, trace.Metric, trace.Replicate, rows})
		c.values = append(c.values, trace.Values[first:first+rows]...)
		if first += rows; len(c.values) == groupRows {
			c.flush()
		}
	}
	return c.file.err
}

func checkTrace(trace results.Trace) error {
	if len(trace.Steps) != len(trace.Values) {
		return fmt.Errorf("has %d steps but %d values", len(trace.Steps), len(trace.Values))
	}
	if trace.Replicate < 0 || trace.Replicate > math.MaxInt32 {
		return fmt.Errorf("is not among replicates 0 to %d", math.MaxInt32)
	}
	previous := -1
	for _, step := range trace.Steps {
		if step <= previous || step > math.MaxInt32 {
			return fmt.Errorf("has step %d, but steps must rise within 0 to %d", step, math.MaxInt32)
		}
		previous = step
	}
	return nil
}

// Close writes the remaining rows and the footer. It does not close the underlying writer.
func (c *CurveWriter) Close() error {
	if len(c.values) > 0 {
		c.flush()
	}
	return c.file.close()
}

func (c *CurveWriter) flush() {
	c.beginGroup()
	c.file.writeChunk(runChunk(c.runs, func(r *run) int32 { return int32(r.firstReplicate) }))
	c.file.writeChunk(c.encoder.deltaChunk(c.steps))
	c.file.writeChunk(runChunk(c.runs, func(r *run) string { return r.metric }))
	c.file.writeChunk(c.encoder.valueChunk(c.values))
	c.runs, c.steps, c.values = c.runs[:0], c.steps[:0], c.values[:0]
}

// ReadCurves calls each with the traces of a curves.parquet, in file order, and stops at its
// first error. A trace belongs to the callee.
func ReadCurves(r io.ReaderAt, size int64, each func(results.Trace) error) error {
	var trace results.Trace
	finish := func() error {
		if len(trace.Steps) == 0 {
			return nil
		}
		return each(trace)
	}
	err := readRows(r, size, "curves", curveColumns, func(row parquet.Row) error {
		replicate, step := int(row[replicateColumn].Int32()), int(row[stepColumn].Int32())
		if len(trace.Steps) == 0 || step <= trace.Steps[len(trace.Steps)-1] || replicate != trace.Replicate ||
			!hasCondition(row, trace.Condition) || string(row[curveMetricColumn].ByteArray()) != trace.Metric {
			if err := finish(); err != nil {
				return err
			}
			trace = results.Trace{Condition: conditionOf(row), Replicate: replicate, Metric: row[curveMetricColumn].String()}
		}
		trace.Steps, trace.Values = append(trace.Steps, step), append(trace.Values, row[curveValueColumn].Double())
		return nil
	})
	if err != nil {
		return err
	}
	return finish()
}
