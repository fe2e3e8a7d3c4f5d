package tables

import (
	"io"

	"github.com/lesionlab/lesionlab/models/results"
)

// WriteConfusionCSV writes the cells of each confusion matrix, as mean counts and as shares of their row.
func WriteConfusionCSV(w io.Writer, reviews []results.Review) error {
	type row struct {
		Variant   string  `parquet:"variant"`
		Label     string  `parquet:"label"`
		Predicted string  `parquet:"predicted"`
		Cases     float64 `parquet:"cases"`
		intervalColumns
	}
	var rows []row
	for _, r := range reviews {
		for _, class := range r.Classes {
			for i, share := range class.Predicted {
				rows = append(rows, row{r.Variant, class.Name, r.Classes[i].Name, *share.Estimate * float64(class.Cases), intervalColumns(share)})
			}
		}
	}
	return writeRowsCSV(w, rows)
}

// WriteValidationCSV writes the single figures of each review. Only a class's own rows name one.
func WriteValidationCSV(w io.Writer, reviews []results.Review) error {
	type row struct {
		Variant string `parquet:"variant"`
		Measure string `parquet:"measure"`
		Class   string `parquet:"class"`
		N       int    `parquet:"n"`
		intervalColumns
	}
	var rows []row
	for _, r := range reviews {
		add := func(measure, class string, n int, interval results.Interval) {
			rows = append(rows, row{r.Variant, measure, class, n, intervalColumns(interval)})
		}
		for _, class := range r.Classes {
			add("sensitivity", class.Name, class.Cases, class.Sensitivity)
			add("specificity", class.Name, r.Cases-class.Cases, class.Specificity)
		}
		if r.Reliability != nil {
			add("calibration_error", "", r.Cases, r.Reliability.Error)
		}
		if test := r.Permutation; test != nil {
			add("permutation_p", "", test.Shuffles, results.Interval{Estimate: &test.P})
			add("shuffled_95th_percentile", "", test.Shuffles, results.Interval{Estimate: &test.Percentile95})
		}
	}
	return writeRowsCSV(w, rows)
}

// WriteReliabilityCSV writes the bins of each calibration curve.
func WriteReliabilityCSV(w io.Writer, reviews []results.Review) error {
	type row struct {
		Variant   string  `parquet:"variant"`
		Class     string  `parquet:"class"`
		From      float64 `parquet:"from"`
		To        float64 `parquet:"to"`
		Weight    float64 `parquet:"weight"`
		Predicted float64 `parquet:"predicted"`
		Observed  float64 `parquet:"observed"`
	}
	var rows []row
	for _, r := range reviews {
		if r.Reliability == nil {
			continue
		}
		for _, bin := range r.Reliability.Bins {
			rows = append(rows, row{r.Variant, r.Reliability.Class, bin.From, bin.To, bin.Weight, bin.Predicted, bin.Observed})
		}
	}
	return writeRowsCSV(w, rows)
}

// WriteNeighboursCSV writes a row for each person in each held-out subject's own training cohort.
func WriteNeighboursCSV(w io.Writer, reviews []results.Review) error {
	type row struct {
		Variant   string `parquet:"variant"`
		Subject   string `parquet:"subject"`
		Neighbour string `parquet:"neighbour"`
		OneClass  bool   `parquet:"one_class"`
	}
	var rows []row
	for _, r := range reviews {
		for _, n := range r.Neighbourhoods {
			for _, neighbour := range n.Neighbours {
				rows = append(rows, row{r.Variant, n.Subject, neighbour.Subject, n.OneClass})
			}
		}
	}
	return writeRowsCSV(w, rows)
}
