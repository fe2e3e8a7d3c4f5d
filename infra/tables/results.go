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
		P        *float64 `parquet:"p"`
		PHolm    *float64 `parquet:"p_holm"`
		Baseline string   `parquet:"baseline"`
	}
	return writeCSV(w, differences, func(d results.Difference) row {
		return row{conditionColumns(d.Condition), d.Metric, string(d.Versus), d.N, intervalColumns(d.Interval), d.P, d.PHolm, d.Baseline}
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

// WriteSurvivalCSV writes each step of the Kaplan–Meier curves. A curve with no event has one
// row, at its limit, where the estimate is still 1 and Greenwood's formula gives no bounds.
func WriteSurvivalCSV(w io.Writer, curves []results.Survival) error {
	type row struct {
		conditionColumns
		Metric   string  `parquet:"metric"`
		N        int     `parquet:"n"`
		Censored int     `parquet:"censored"`
		Time     float64 `parquet:"time"`
		intervalColumns
	}
	var rows []row
	for _, s := range curves {
		if len(s.Times) == 0 {
			s.Times, s.Points = []float64{s.Limit}, []results.Interval{{Estimate: new(1.0)}}
		}
		for i, time := range s.Times {
			rows = append(rows, row{conditionColumns(s.Condition), s.Metric, s.N, s.Censored, time, intervalColumns(s.Points[i])})
		}
	}
	return writeRowsCSV(w, rows)
}

// WriteAttributionCSV writes each element's contribution.
func WriteAttributionCSV(w io.Writer, attributions []results.Attribution) error {
	type row struct {
		Variant       string  `parquet:"variant"`
		Replicate     int     `parquet:"replicate"`
		Method        string  `parquet:"method"`
		Elements      string  `parquet:"elements"`
		Metric        string  `parquet:"metric"`
		Element       string  `parquet:"element"`
		Sheet         string  `parquet:"sheet"`
		Row           int     `parquet:"row"`
		Column        int     `parquet:"column"`
		Value         float64 `parquet:"value"`
		StandardError float64 `parquet:"standard_error"`
	}
	var rows []row
	for _, a := range attributions {
		for _, c := range a.Contributions {
			rows = append(rows, row{a.Variant, a.Replicate, a.Method, a.Elements, a.Metric, c.Name, c.Sheet, c.Row, c.Column, c.Value, c.StandardError})
		}
	}
	return writeRowsCSV(w, rows)
}

// WriteRankingCSV writes the standings that chose the winner, then those on fresh replicates.
// A variant has the same rank in both.
func WriteRankingCSV(w io.Writer, ranking *results.Ranking) error {
	type row struct {
		Stage        string   `parquet:"stage"`
		Rank         int      `parquet:"rank"`
		Variant      string   `parquet:"variant"`
		Healthy      *float64 `parquet:"healthy_estimate"`
		HealthyLow   *float64 `parquet:"healthy_low"`
		HealthyHigh  *float64 `parquet:"healthy_high"`
		Area         *float64 `parquet:"area_estimate"`
		AreaLow      *float64 `parquet:"area_low"`
		AreaHigh     *float64 `parquet:"area_high"`
		Recovery     *float64 `parquet:"recovery_estimate"`
		RecoveryLow  *float64 `parquet:"recovery_low"`
		RecoveryHigh *float64 `parquet:"recovery_high"`
	}
	var rows []row
	add := func(stage string, standings []results.Standing) {
		for i, s := range standings {
			rows = append(rows, row{
				stage, i + 1, s.Variant,
				s.Healthy.Estimate, s.Healthy.Low, s.Healthy.High,
				s.Area.Estimate, s.Area.Low, s.Area.High,
				s.Recovery.Estimate, s.Recovery.Low, s.Recovery.High,
			})
		}
	}
	if ranking != nil {
		add("selection", ranking.Standings)
		add("fresh", ranking.Fresh)
	}
	return writeRowsCSV(w, rows)
}
