package classify

import (
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
)

var forPermutations = random.For("permutations")

// PlanPermutations makes room for the permutation test, given roughly how long fitting all the
// folds takes. A family that does not call it has no such test.
func (c *Cases) PlanPermutations(seconds float64) {
	const usual, budgetSeconds = 20, 1
	if c.split.Permutations != nil {
		c.permutations = *c.split.Permutations
	} else if c.split.Nested == nil {
		c.permutations = int(min(usual, budgetSeconds/seconds))
	}
}

// RefusePermutations is for a family or a setting whose fits are too slow to repeat.
func (s *Split) RefusePermutations(why string) error {
	if s.Permutations != nil && *s.Permutations > 0 {
		return settings.Problemf("task.split.permutations", "do not apply, since %s", why)
	}
	return nil
}

// Null returns the place in a replicate's predictions for its headline scores under shuffled labels.
func (c *Cases) Null(predictions []float64) []float64 {
	return predictions[c.Width()-c.permutations : c.Width()]
}

// Permute fills Null. For each shuffle it draws the folds and fits them all again.
func (c *Cases) Permute(ctx context.Context, replicate random.Source, fit Fitter, predictions []float64) error {
	own, scores := make([]float64, c.Width()), make([]float64, len(c.Metrics()))
	for i := range c.permutations {
		shuffled := c.shuffled(replicate.Part(i).Stream(forPermutations))
		folds := shuffled.DrawFolds(replicate)
		for fold := range folds {
			if err := ctx.Err(); err != nil {
				return err
			}
			shuffled.PredictFold(folds, fold, shuffled.FitFold(folds, fold, fit), own)
		}
		shuffled.Score(own, scores)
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
