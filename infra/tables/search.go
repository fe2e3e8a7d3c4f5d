package tables

import (
	"io"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/results"
)

// WriteSearchCSV writes every candidate. Those of the search on all cases have the fold "all".
func WriteSearchCSV(w io.Writer, search *results.Search) error {
	type row struct {
		Fold       string   `parquet:"fold"`
		Generation int      `parquet:"generation"`
		Candidate  int      `parquet:"candidate"`
		Settings   string   `parquet:"settings"`
		Features   string   `parquet:"features"`
		Score      *float64 `parquet:"score"`
		Problem    string   `parquet:"problem"`
	}
	var rows []row
	add := func(fold string, trail *results.Trail) {
		for generation, candidates := range trail.Generations {
			for i, c := range candidates {
				rows = append(rows, row{fold, generation, i, strings.Join(search.Settings(c), "; "), strings.Join(c.Features, "; "), c.Score, c.Problem})
			}
		}
	}
	for fold := range search.Folds {
		add(strconv.Itoa(fold), &search.Folds[fold])
	}
	if search.Overall != nil {
		add("all", search.Overall)
	}
	return writeRowsCSV(w, rows)
}
