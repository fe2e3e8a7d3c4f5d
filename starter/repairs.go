package starter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/results"
)

// writeRepairs ranks the repairs of each variant that has several. It takes the whole curve, because
// at the most severe level alone a good repair and a useless one may both have failed.
func writeRepairs(text *strings.Builder, findings *results.Findings) {
	room := mostRows
	for _, variant := range findings.Variants {
		at := slices.IndexFunc(variant.Metrics, func(metric results.Metric) bool { return metric.Headline })
		if len(variant.Repairs) < 2 || at < 0 {
			continue
		}
		metric := variant.Metrics[at]
		lines := repairLines(findings, variant.Name, metric.Name)
		if room -= len(lines); room < 0 {
			return
		}
		if len(lines) == 0 {
			continue
		}
		if len(findings.Variants) > 1 {
			fmt.Fprintf(text, "%s: ", cell(variant.Name))
		}
		fmt.Fprintf(text, "Repairs in order of mean %s over the levels; the order is not tested\n", metric.Name)
		writeTable(text, append([][]string{{"damage", "repair", "mean", "undamaged", "ED50 [95% interval]"}}, lines...))
		text.WriteString("\n")
	}
}

func repairLines(findings *results.Findings, variant, metric string) (lines [][]string) {
	type curve struct{ damage, repair string }
	var curves []curve
	var damages []string
	sums, levels := map[curve]float64{}, map[curve]float64{}
	for _, row := range findings.Summary {
		if row.Variant != variant || row.Metric != metric || row.Estimate == nil {
			continue
		}
		c := curve{row.Damage, row.Repair}
		if levels[c] == 0 && c.damage != results.None {
			curves, damages = append(curves, c), append(damages, c.damage)
		}
		sums[c] += *row.Estimate
		levels[c]++
	}
	mean := func(c curve) float64 { return sums[c] / levels[c] }
	slices.SortStableFunc(curves, func(a, b curve) int {
		return cmp.Or(slices.Index(damages, a.damage)-slices.Index(damages, b.damage), cmp.Compare(mean(b), mean(a)))
	})
	for _, c := range curves {
		ed50 := "-"
		for _, row := range findings.ED50 {
			if row.Variant == variant && row.Metric == metric && (curve{row.Damage, row.Repair}) == c && row.Estimate != nil {
				ed50 = spell(row.Interval, results.Metric{})
			}
		}
		lines = append(lines, []string{c.damage, c.repair, fmt.Sprintf("%.3f", mean(c)), fmt.Sprintf("%.3f", mean(curve{results.None, c.repair})), ed50})
	}
	return lines
}
