package classify

import (
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
)

var forPermutations = random.For("permutations")

// PlanPermutations makes room for the permutation test, given roughly how long fitting all the
// folds takes. A family that calls neither it nor PlanRetraining has no such test.
func (c *Cases) PlanPermutations(seconds float64) { c.planPermutations(20, seconds) }

// PlanRetraining is PlanPermutations where each shuffle costs as much as the replicate's own training.
func (c *Cases) PlanRetraining(seconds float64) { c.planPermutations(2, seconds) }

func (c *Cases) planPermutations(usual, seconds float64) {
	const budgetSeconds = 1
	if c.split.Permutations != nil {
		c.permutations = *c.split.Permutations
	} else if c.split.Nested == nil {
		c.permutations = int(min(usual, budgetSeconds/seconds))
	}
}

// Permutations returns the number of shuffles in a replicate.
func (c *Cases) Permutations() int { return c.permutations }

// Null returns the place in a replicate's predictions for its headline scores under shuffled labels.
func (c *Cases) Null(predictions []float64) []float64 {
	return predictions[c.Width()-c.permutations : c.Width()]
}

// Permute fills Null. For each shuffle it draws the folds and fits them all again.
func (c *Cases) Permute(ctx context.Context, replicate random.Source, fit Fitter, predictions []float64) error {
	own := make([]float64, c.Width())
	return c.PermuteBy(replicate, predictions, func(shuffled *Cases) ([]float64, error) {
		folds := shuffled.DrawFolds(replicate)
		for fold := 0; fold < len(folds) && ctx.Err() == nil; fold++ {
			shuffled.PredictFold(folds, fold, shuffled.FitFold(folds, fold, fit), own)
		}
		return own, ctx.Err()
	})
}

// PermuteBy is Permute for any way to get the out-of-fold predictions of shuffled cases.
func (c *Cases) PermuteBy(replicate random.Source, predictions []float64, validate func(shuffled *Cases) ([]float64, error)) error {
	scores := make([]float64, len(c.Metrics()))
	for i := range c.permutations {
		shuffled := c.shuffled(replicate.Part(i).Stream(forPermutations))
		own, err := validate(shuffled)
		if err != nil {
			return err
		}
		shuffled.Score(own[:c.Width()], scores)
		c.Null(predictions)[i] = scores[headlineMetric]
	}
	return nil
}

// shuffled exchanges labels only between what is alike under the null hypothesis: whole subjects
// who have one label, and otherwise the visits of a subject or the events of a run.
func (c *Cases) shuffled(stream random.Stream) *Cases {
	s := *c
	s.Classes.Of, s.Targets = slices.Clone(c.Classes.Of), slices.Clone(c.Targets)
	for _, part := range [][]int{c.pool, c.test} {
		var whole [][]int
		for _, rows := range c.rowsBy(c.people, part) {
			switch {
			case !slices.ContainsFunc(rows, func(row int) bool { return !c.sameAnswer(row, rows[0]) }):
				whole = append(whole, rows)
			case c.Recorded != nil && c.Recorded.ByEvent:
				for _, run := range c.rowsBy(c.runs, rows) {
					s.exchange(c, c.events(run), &stream)
				}
			default:
				s.exchange(c, slices.Collect(slices.Chunk(rows, 1)), &stream)
			}
		}
		s.exchange(c, whole, &stream)
	}
	s.planVerdicts()
	return &s
}

// events keeps together the neighbouring volumes of a block, which are far from independent.
func (c *Cases) events(run []int) (blocks [][]int) {
	for i, row := range run {
		if i == 0 || !c.Recorded.HasImages() || !c.sameAnswer(row, run[i-1]) {
			blocks = append(blocks, nil)
		}
		blocks[len(blocks)-1] = append(blocks[len(blocks)-1], row)
	}
	return blocks
}

func (c *Cases) exchange(original *Cases, blocks [][]int, stream *random.Stream) {
	order := make([]uint32, len(blocks))
	random.Ascending(order)
	stream.Shuffle(order, 0, len(order))
	for i, rows := range blocks {
		for _, row := range rows {
			from := blocks[order[i]][0]
			if c.Classes.Of[row] = original.Classes.Of[from]; c.Targets != nil {
				c.Targets[row] = original.Targets[from]
			}
		}
	}
}
