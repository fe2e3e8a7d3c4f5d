package tables

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/results"
)

// WritePredictionsCSV writes predictions.csv, with a score for each class of any variant, in the
// order that they first appear. The score of a class that a variant lacks is empty.
func WritePredictionsCSV(w io.Writer, all []results.Predictions) error {
	header := []string{"subject", "sample", "replicate", "fold", "label", "predicted"}
	firstScore := len(header)
	scoreColumns := map[string]int{}
	for _, p := range all {
		if slices.ContainsFunc(p.Rows, func(row results.Prediction) bool { return len(row.Scores) != len(p.Classes) }) {
			return fmt.Errorf("a prediction of %s lacks one score for each of its %d classes", p.Variant, len(p.Classes))
		}
		for _, class := range p.Classes {
			if _, seen := scoreColumns[class]; !seen {
				scoreColumns[class], header = len(header), append(header, "score_"+class)
			}
		}
	}
	header = append(header, "variant")
	return writeCells(w, header, func(yield func([]string) bool) {
		for _, p := range all {
			cells := make([]string, len(header))
			cells[len(cells)-1] = withoutFormula(p.Variant)
			for _, row := range p.Rows {
				copy(cells[:firstScore], []string{
					withoutFormula(row.Subject), withoutFormula(row.Sample), strconv.Itoa(p.Replicate),
					strconv.Itoa(row.Fold), withoutFormula(row.Label), withoutFormula(row.Predicted),
				})
				for i, score := range row.Scores {
					cells[scoreColumns[p.Classes[i]]] = formatNumber(score)
				}
				if !yield(cells) {
					return
				}
			}
		}
	})
}
