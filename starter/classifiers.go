package starter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/models/results"
)

// mainMetrics are those that the terminal compares classifiers on, as far as they fit.
var mainMetrics = []string{"balanced_accuracy", "auc", "sensitivity", "specificity", "r2", "correlation", "mae"}

// writeClassifiers writes one table of the healthy models and baselines, and then each model's damage.
func writeClassifiers(text *strings.Builder, findings *results.Findings) {
	variants := findings.Variants[:min(len(findings.Variants), mostRows)]
	fmt.Fprintf(text, "%s: %s, healthy, with 95%% intervals\n", cell(findings.Name), counted(variants[0].Replicates, "replicate"))
	writeTable(text, healthyTable(variants, findings.Summary))
	text.WriteString("\n")

	damaged := &results.Findings{Name: findings.Name, Summary: findings.Summary}
	for _, variant := range findings.Variants {
		if variant.Baseline || len(variant.Damage)+len(variant.Repairs) == 0 {
			continue
		}
		headline := variant.Metrics[slices.IndexFunc(variant.Metrics, func(m results.Metric) bool { return m.Headline })].Name
		variant.Metrics = slices.DeleteFunc(slices.Clone(variant.Metrics), func(m results.Metric) bool {
			return !m.Headline && m.Refits != headline && m.Name != results.Tau
		})
		damaged.Variants = append(damaged.Variants, variant)
	}
	writeConditions(text, damaged)
	fmt.Fprintf(text, "Every metric is in %s.\n\n", activities.SummaryFile)
}

func healthyTable(variants []results.Variant, summary []results.Summary) [][]string {
	scores := map[[2]string]results.Interval{}
	for _, row := range summary {
		if row.Damage == results.None && row.Repair == results.None {
			scores[[2]string{row.Variant, row.Metric}] = row.Interval
		}
	}
	lines := [][]string{{"variant"}}
	for _, variant := range variants {
		lines = append(lines, []string{variant.Name})
	}
	for _, name := range mainMetrics {
		cells, isReported := []string{name}, false
		for _, variant := range variants {
			score, exists := scores[[2]string{variant.Name, name}]
			cells, isReported = append(cells, spell(score, results.Metric{})), isReported || exists
		}
		isHeadline := slices.ContainsFunc(variants, func(v results.Variant) bool {
			return slices.ContainsFunc(v.Metrics, func(m results.Metric) bool { return m.Headline && m.Name == name })
		})
		if !isHeadline && (!isReported || tableWidth(lines)+columnGap+widest(cells) > mostColumns+columnGap) {
			continue
		}
		for row := range lines {
			lines[row] = append(lines[row], cells[row])
		}
	}
	return lines
}
