package classify

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
)

// OuterFolds returns the folds that a Nested with this seed picks from.
func (c *Cases) OuterFolds(seed uint64) []Fold {
	if c.Folds == 0 {
		return nil
	}
	return c.DrawFolds(random.Replicate(seed, 0))
}

// Answers returns what is to be predicted of each case.
func (c *Cases) Answers() (classes []int, targets []float64) { return c.Classes.Of, c.Targets }

// Relevance returns, for each of Choices, the largest share of a feature's variance that the class
// or number explains. It looks only at the cases that may be trained on, and is nil for a model
// that takes no features.
func (c *Cases) Relevance() []float64 {
	choices := c.Choices()
	relevance := make([]float64, len(choices))
	if c.Recorded == nil {
		at := 0
		for _, feature := range c.Features {
			at += slices.Index(choices[at:], feature.Column)
			relevance[at] = max(relevance[at], c.explained(func(row int) float64 { return feature.Values[row] }))
		}
		return relevance
	}
	if len(c.vectors.Values) == 0 {
		return nil
	}
	for i := range c.vectors.Width {
		at := i / (c.vectors.Width / len(choices))
		relevance[at] = max(relevance[at], c.explained(func(row int) float64 { return float64(c.vectors.Row(row)[i]) }))
	}
	return relevance
}

// explained is the squared correlation with a number, or the correlation ratio of classes.
func (c *Cases) explained(valueOf func(row int) float64) float64 {
	rows := slices.DeleteFunc(slices.Clone(c.pool), func(row int) bool { return math.IsNaN(valueOf(row)) })
	deviations := func(of func(int) float64) (centred []float64, squares float64) {
		var sum float64
		for _, row := range rows {
			sum += of(row)
		}
		for _, row := range rows {
			deviation := of(row) - sum/float64(len(rows))
			centred, squares = append(centred, deviation), squares+float64(deviation*deviation)
		}
		return centred, squares
	}
	values, total := deviations(valueOf)
	var explained float64
	if c.Targets != nil {
		targets, squares := deviations(func(row int) float64 { return c.Targets[row] })
		for i, value := range values {
			explained += float64(value * targets[i])
		}
		explained = explained * explained / squares
	} else {
		sums, sizes := make([]float64, len(c.Classes.Names)), make([]float64, len(c.Classes.Names))
		for i, row := range rows {
			sums[c.Classes.Of[row]] += values[i]
			sizes[c.Classes.Of[row]]++
		}
		for class, sum := range sums {
			explained += sum * sum / max(sizes[class], 1)
		}
	}
	if total == 0 || math.IsNaN(explained) {
		return 0
	}
	return explained / total
}
