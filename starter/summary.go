package starter

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/models/results"
)

// mostRows is as many conditions as are worth printing.
const mostRows = 100

// writeSummary writes a table of estimates for each variant.
func writeSummary(text *strings.Builder, findings *results.Findings) {
	remaining, rows := findings.Summary, 0
	for _, variant := range findings.Variants {
		if rows >= mostRows {
			break
		}
		title := findings.Name
		if len(findings.Variants) > 1 {
			title += ", " + variant.Name
		}
		fmt.Fprintf(text, "%s: %s\n", cell(title), counted(variant.Replicates, "replicate"))
		lines := [][]string{{"damage", "level", "repair"}}
		for _, metric := range variant.Metrics {
			if !metric.Diagnostic {
				lines[0] = append(lines[0], metric.Name+" [95% interval]")
			}
		}
		for ; len(remaining) > 0 && remaining[0].Variant == variant.Name && rows < mostRows; rows++ {
			line := []string{remaining[0].Damage, fmt.Sprintf("%g", remaining[0].Level), remaining[0].Repair}
			for m, metric := range variant.Metrics {
				if !metric.Diagnostic {
					line = append(line, spell(remaining[m].Interval))
				}
			}
			lines, remaining = append(lines, line), remaining[len(variant.Metrics):]
		}
		writeTable(text, lines)
		text.WriteString("\n")
	}
	if len(remaining) > 0 {
		fmt.Fprintf(text, "The other conditions are in %s.\n\n", activities.SummaryFile)
	}
}

func spell(interval results.Interval) string {
	if interval.Low == nil || interval.High == nil {
		return fmt.Sprintf("%.3f", *interval.Estimate)
	}
	return fmt.Sprintf("%.3f [%.3f, %.3f]", *interval.Estimate, *interval.Low, *interval.High)
}

func writeTable(text *strings.Builder, lines [][]string) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	for _, line := range lines {
		for i, content := range line {
			line[i] = cell(content)
		}
		_, _ = fmt.Fprintf(table, "  %s\n", strings.Join(line, "\t")) // a builder cannot fail
	}
	_ = table.Flush()
}

// writeWrapped writes a sentence as an item of a list.
func writeWrapped(text *strings.Builder, sentence string) {
	const width = 100
	line := "-"
	for word := range strings.FieldsSeq(sentence) {
		if utf8.RuneCountInString(line+word) >= width {
			fmt.Fprintln(text, line)
			line = " "
		}
		line += " " + word
	}
	fmt.Fprintln(text, line)
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

// printable keeps a user's text from controlling the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func cell(text string) string { return strings.Join(strings.Fields(printable(text)), " ") }
