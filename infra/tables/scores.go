package tables

import (
	"io"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/deploy"
	"github.com/lesionlab/lesionlab/models/results"
)

// WriteScoresCSV writes the predictions.csv of new cases, which belong to no fold.
func WriteScoresCSV(w io.Writer, m *deploy.Model, predictions []deploy.Prediction) error {
	header := []string{"subject", "sample", "replicate", "fold", "label", "predicted"}
	for i := 0; m.Schema.Target == "" && i < len(m.Schema.Classes); i++ {
		header = append(header, "score_"+m.Schema.Classes[i])
	}
	return writeCells(w, append(header, "variant", "flag", "reason", "distance", "notice"), func(yield func([]string) bool) {
		for _, p := range predictions {
			cells := []string{withoutFormula(p.Subject), withoutFormula(p.Sample), "0", "", withoutFormula(p.Answer), formatNumber(p.Outputs[0])}
			if _, err := strconv.ParseFloat(p.Answer, 64); err == nil && m.Schema.Target != "" {
				cells[4] = p.Answer // a minus sign starts no formula here
			} else if m.Schema.Target == "" {
				cells[5] = withoutFormula(m.Schema.Classes[slices.Index(p.Outputs, slices.Max(p.Outputs))])
				for _, score := range p.Outputs {
					cells = append(cells, formatNumber(score))
				}
			}
			distance := ""
			if m.Novelty != nil {
				distance = strconv.FormatFloat(p.Distance, 'f', 3, 64)
			}
			if !yield(append(cells, withoutFormula(m.Variant.Name), p.Flag, p.Reason, distance, deploy.Notice)) {
				return
			}
		}
	})
}

// WriteAssessmentCSV writes the summary.csv of new cases.
func WriteAssessmentCSV(w io.Writer, summaries []results.Summary) error {
	number := func(value *float64) string {
		if value == nil {
			return ""
		}
		return formatNumber(*value)
	}
	var rows [][]string
	for _, s := range summaries {
		rows = append(rows, []string{
			withoutFormula(s.Variant), s.Damage, formatNumber(s.Level), s.Repair, s.Metric, strconv.Itoa(s.N), number(s.Estimate), number(s.Low), number(s.High), deploy.Notice,
		})
	}
	return writeCells(w, []string{"variant", "damage", "level", "repair", "metric", "n", "estimate", "low", "high", "notice"}, slices.Values(rows))
}
