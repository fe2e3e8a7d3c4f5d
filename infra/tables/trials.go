package tables

import (
	"fmt"
	"io"
	"math"

	"github.com/parquet-go/parquet-go/format"

	"github.com/lesionlab/lesionlab/models/results"
)

// The columns of trials.parquet, in order.
const (
	variantColumn = iota
	damageColumn
	levelColumn
	repairColumn
	replicateColumn
	metricColumn
	valueColumn
	censoredColumn
)

var trialColumns = []parquetColumn{
	variantColumn:   {"variant", format.ByteArray},
	damageColumn:    {"damage", format.ByteArray},
	levelColumn:     {"level", format.Double},
	repairColumn:    {"repair", format.ByteArray},
	replicateColumn: {"replicate", format.Int32},
	metricColumn:    {"metric", format.ByteArray},
	valueColumn:     {"value", format.Double},
	censoredColumn:  {"censored", format.Boolean},
}

// TrialWriter writes trials.parquet. It encodes whole columns, because five of the eight are
// constant within a series and a row-by-row writer would cost more than a small study itself.
type TrialWriter struct {
	runTable
	censored [groupRows / 8]byte // one bit a row
}

// NewTrialWriter starts a file on w. The file is complete only after Close.
func NewTrialWriter(w io.Writer) *TrialWriter {
	return &TrialWriter{runTable: runTable{file: parquetFile{w: w, columns: trialColumns}}}
}

// Write adds a row for each of the series' values. It does not keep the series' slices.
func (t *TrialWriter) Write(series results.Series) error {
	if series.Censored != nil && len(series.Censored) != len(series.Values) {
		return fmt.Errorf("metric %s has %d values but %d censoring marks", series.Metric, len(series.Values), len(series.Censored))
	}
	if len(series.Values) > math.MaxInt32 {
		return fmt.Errorf("metric %s has more than %d replicates", series.Metric, math.MaxInt32)
	}
	for first := 0; first < len(series.Values) && t.file.err == nil; {
		rows := min(len(series.Values)-first, groupRows-len(t.values))
		if series.Censored != nil {
			for i, censored := range series.Censored[first : first+rows] {
				if row := len(t.values) + i; censored {
					t.censored[row/8] |= 1 << (row % 8)
				}
			}
		}
		t.runs = append(t.runs, run{series.Condition, series.Metric, first, rows})
		t.values = append(t.values, series.Values[first:first+rows]...)
		if first += rows; len(t.values) == groupRows {
			t.flush()
		}
	}
	return t.file.err
}

// Close writes the remaining rows and the footer. It does not close the underlying writer.
func (t *TrialWriter) Close() error {
	if len(t.values) > 0 {
		t.flush()
	}
	return t.file.close()
}

func (t *TrialWriter) flush() {
	t.beginGroup()
	t.file.writeChunk(t.encoder.replicateChunk(t.runs))
	t.file.writeChunk(runChunk(t.runs, func(r *run) string { return r.metric }))
	t.file.writeChunk(t.encoder.valueChunk(t.values))
	t.file.writeChunk(chunk{encoding: format.Plain, data: t.censored[:(len(t.values)+7)/8]})
	t.runs, t.values = t.runs[:0], t.values[:0]
	clear(t.censored[:])
}
