package activities

import (
	"io"

	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/results"
)

// addReviewTables adds those that some review has rows for.
func addReviewTables(all map[string]func(io.Writer, *results.Findings) error, reviews []results.Review) {
	add := func(file string, needed bool, write func(io.Writer, []results.Review) error) {
		if needed {
			all[file] = func(w io.Writer, f *results.Findings) error { return write(w, f.Reviews) }
		}
	}
	for _, r := range reviews {
		add("confusion.csv", len(r.Classes) > 0 && len(r.Classes[0].Predicted) > 0, tables.WriteConfusionCSV)
		add("calibration.csv", r.Reliability != nil, tables.WriteReliabilityCSV)
		add("validation.csv", len(r.Classes) > 0 || r.Permutation != nil, tables.WriteValidationCSV)
		add("neighbours.csv", len(r.Neighbourhoods) > 0, tables.WriteNeighboursCSV)
	}
}

// nameNeighbours replaces the numbers that stand for subjects.
func (r rosters) nameNeighbours(reviews []results.Review) {
	for _, review := range reviews {
		n, isRecorded := r[review.Variant]
		name := func(person *results.Person) { person.Subject = n.Entries[n.Cases[person.Case].Recording].Subject }
		for i := 0; isRecorded && i < len(review.Neighbourhoods); i++ {
			neighbourhood := &review.Neighbourhoods[i]
			name(&neighbourhood.Person)
			for j := range neighbourhood.Neighbours {
				name(&neighbourhood.Neighbours[j])
			}
		}
	}
}
