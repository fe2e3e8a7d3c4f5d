package cohort

import (
	"context"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// The forms that a model can take a cohort in. All but Trains give each case a row of numbers.
const (
	Trains      = "trains"
	SpikeCounts = "spike-counts"
)

// FeatureNames names the numbers of a case in a form.
func (c *Cohort) FeatureNames(form string) []string {
	if form == Trains {
		return nil
	}
	names := make([]string, c.Lines())
	for line := range names {
		names[line] = c.LineName(line)
	}
	return names
}

// CountSpikes fills the rows of one recording's cases with the mean over samples of log(1 + count).
func (c *Cohort) CountSpikes(ctx context.Context, recording, first int, rows []float32) error {
	counts := make([]int32, c.Lines())
	return c.EachSample(ctx, recording, first, func(which int, trains encode.Trains) error {
		clear(counts)
		trains.AddCounts(counts)
		row, share := rows[which*len(counts):], 1/float32(c.Cases[which].Count)
		for line, count := range counts {
			row[line] += float32(share * float32(kernel.Log(float64(1+count))))
		}
		return nil
	})
}
