package tables

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/results"
)

// PredictionWriter writes predictions.csv a replicate at a time.
type PredictionWriter struct {
	csv          *csv.Writer
	columns      int
	scoreColumns map[string]int
}

// NewPredictionWriter gives each of the classes one column of scores, in the order that they first
// appear. The score of a class that a variant lacks is empty.
func NewPredictionWriter(w io.Writer, classes []string) *PredictionWriter {
	header := []string{"subject", "sample", "replicate", "fold", "label", "predicted"}
	scoreColumns := map[string]int{}
	for _, class := range classes {
		if _, seen := scoreColumns[class]; !seen {
			scoreColumns[class], header = len(header), append(header, "score_"+class)
		}
	}
	header = append(header, "variant")
	writer := csv.NewWriter(w)
	_ = writer.Write(header) // Close reports a failure
	return &PredictionWriter{writer, len(header), scoreColumns}
}

// Write adds one replicate's rows.
func (w *PredictionWriter) Write(p results.Predictions) error {
	if slices.ContainsFunc(p.Classes, func(class string) bool { return w.scoreColumns[class] == 0 }) {
		return fmt.Errorf("a class of %s has no column of scores", p.Variant)
	}
	cells := make([]string, w.columns)
	cells[len(cells)-1] = withoutFormula(p.Variant)
	for _, row := range p.Rows {
		if len(row.Scores) != len(p.Classes) {
			return fmt.Errorf("a prediction of %s lacks one score for each of its %d classes", p.Variant, len(p.Classes))
		}
		copy(cells, []string{
			withoutFormula(row.Subject), withoutFormula(row.Sample), strconv.Itoa(p.Replicate),
			strconv.Itoa(row.Fold), withoutFormula(row.Label), withoutFormula(row.Predicted),
		})
		for i, score := range row.Scores {
			cells[w.scoreColumns[p.Classes[i]]] = formatNumber(score)
		}
		if err := w.csv.Write(cells); err != nil {
			return err
		}
	}
	return nil
}

// Close completes the table.
func (w *PredictionWriter) Close() error {
	w.csv.Flush()
	return w.csv.Error()
}
