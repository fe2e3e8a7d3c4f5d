package starter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/models/results"
)

const (
	// mostRows is as many rows as are worth printing.
	mostRows = 100
	// mostColumns is the width beyond which a table's metrics are shared out over several.
	mostColumns = 110
)

// column is one metric, in the conditions that report it.
type column struct {
	conditions []results.Condition
	// cells start with the heading.
	cells []string
}

// writeSummary writes any verdict, and then tables of estimates.
func writeSummary(text *strings.Builder, findings *results.Findings) {
	verdict := report.Verdict(findings)
	for _, sentence := range verdict {
		writeWrapped(text, sentence)
	}
	if len(verdict) > 0 {
		text.WriteString("\n")
	}
	if len(findings.Reviews) == len(findings.Variants) && len(verdict) > 0 {
		writeClassifiers(text, findings)
	} else {
		writeConditions(text, findings)
	}
	writeRepairs(text, findings)
}

// writeConditions writes tables of estimates for each variant.
func writeConditions(text *strings.Builder, findings *results.Findings) {
	byVariant := map[string][]results.Summary{}
	for _, row := range findings.Summary {
		byVariant[row.Variant] = append(byVariant[row.Variant], row)
	}
	room, cut := mostRows, false
	for _, variant := range findings.Variants {
		if cut = cut || room == 0; cut {
			break
		}
		title := findings.Name
		if len(findings.Variants) > 1 {
			title += ", " + variant.Name
		}
		fmt.Fprintf(text, "%s: %s\n", cell(title), counted(variant.Replicates, "replicate"))
		for _, lines := range summaryTables(columnsOf(variant, byVariant[variant.Name])) {
			rows := min(room, len(lines)-1)
			room, cut = room-rows, cut || rows < len(lines)-1
			if rows > 0 {
				writeTable(text, lines[:1+rows])
				text.WriteString("\n")
			}
		}
	}
	if cut {
		fmt.Fprintf(text, "The other results are in %s.\n\n", activities.SummaryFile)
	}
}

// columnsOf leaves out diagnostics, and metrics that no condition reports.
func columnsOf(variant results.Variant, rows []results.Summary) []column {
	var columns []column
	for _, metric := range variant.Metrics {
		c := column{cells: []string{metric.Name + " [95% interval]"}}
		if metric.Time {
			c.cells[0] = "median " + c.cells[0]
		}
		for _, row := range rows {
			if row.Metric == metric.Name {
				c.conditions, c.cells = append(c.conditions, row.Condition), append(c.cells, spell(row.Interval, metric))
			}
		}
		if !metric.Diagnostic && len(c.conditions) > 0 {
			columns = append(columns, c)
		}
	}
	return columns
}

// summaryTables sets side by side the metrics that the same conditions report, as far as they fit.
func summaryTables(columns []column) [][][]string {
	var tables [][][]string
	for len(columns) > 0 {
		conditions := columns[0].conditions
		lines := [][]string{{"damage", "level", "repair"}}
		for _, c := range conditions {
			lines = append(lines, []string{c.Damage, fmt.Sprintf("%g", c.Level), c.Repair})
		}
		var left []column
		for i, c := range columns {
			if i > 0 && (!slices.Equal(c.conditions, conditions) || tableWidth(lines)+columnGap+widest(c.cells) > mostColumns) {
				left = append(left, c)
				continue
			}
			for row := range lines {
				lines[row] = append(lines[row], c.cells[row])
			}
		}
		tables, columns = append(tables, lines), left
	}
	return tables
}

func spell(interval results.Interval, metric results.Metric) string {
	format, absent := "%.3f", "-"
	if metric.Time {
		format, absent = "%.0f", "not reached"
	}
	number := func(value *float64) string {
		if value == nil {
			return absent
		}
		return fmt.Sprintf(format, *value)
	}
	if interval.Low == nil {
		return number(interval.Estimate)
	}
	return fmt.Sprintf("%s [%s, %s]", number(interval.Estimate), number(interval.Low), number(interval.High))
}
