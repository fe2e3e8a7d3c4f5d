package tables

import (
	"io"

	"github.com/lesionlab/lesionlab/models/results"
)

// Each result table is a row type, whose tags name its columns for both CSV and Parquet. Only
// pointers may be optional: parquet-go writes the zero of any other optional field as null.

type conditionColumns struct {
	Variant string  `parquet:"variant,dict"`
	Damage  string  `parquet:"damage,dict"`
	Level   float64 `parquet:"level"`
	Repair  string  `parquet:"repair,dict"`
}

type intervalColumns struct {
	Estimate *float64 `parquet:"estimate"`
	Low      *float64 `parquet:"low"`
	High     *float64 `parquet:"high"`
}

type summaryRow struct {
	conditionColumns
	Metric string `parquet:"metric,dict"`
	N      int    `parquet:"n"`
	intervalColumns
}

func newSummaryRow(s results.Summary) summaryRow {
	return summaryRow{conditionColumns(s.Condition), s.Metric, s.N, intervalColumns(s.Interval)}
}

// WriteSummaryParquet writes summary.parquet.
func WriteSummaryParquet(w io.Writer, summaries []results.Summary) error {
	return writeParquet(w, summaries, newSummaryRow)
}

// WriteSummaryCSV writes summary.csv.
func WriteSummaryCSV(w io.Writer, summaries []results.Summary) error {
	return writeCSV(w, summaries, newSummaryRow)
}

// WriteDifferencesCSV writes the paired differences.
func WriteDifferencesCSV(w io.Writer, differences []results.Difference) error {
	type row struct {
		conditionColumns
		Metric string `parquet:"metric"`
		Versus string `parquet:"versus"`
		N      int    `parquet:"n"`
		intervalColumns
		P     *float64 `parquet:"p"`
		PHolm *float64 `parquet:"p_holm"`
	}
	return writeCSV(w, differences, func(d results.Difference) row {
		return row{conditionColumns(d.Condition), d.Metric, string(d.Versus), d.N, intervalColumns(d.Interval), d.P, d.PHolm}
	})
}

// WriteED50CSV writes the levels at which each metric falls half-way to chance.
func WriteED50CSV(w io.Writer, doses []results.ED50) error {
	type row struct {
		Variant string  `parquet:"variant"`
		Damage  string  `parquet:"damage"`
		Repair  string  `parquet:"repair"`
		Metric  string  `parquet:"metric"`
		Chance  float64 `parquet:"chance"`
		intervalColumns
	}
	return writeCSV(w, doses, func(e results.ED50) row {
		return row{e.Variant, e.Damage, e.Repair, e.Metric, e.Chance, intervalColumns(e.Interval)}
	})
}
