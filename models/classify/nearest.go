package classify

import (
	"cmp"
	"math"
	"slices"
)

// nearest returns the training rows of the people most like the one who is held out, in table
// order. Distances use nothing but the covariates of the fold's own training rows.
func (c *Cases) nearest(fold Fold) []int {
	x := Standardise(c.Covariates, standardiserOf(c.Covariates, fold.Training))
	weights := slices.Repeat([]float64{1}, x.Width)
	for i := 0; c.split.Nearest.Weighted && len(c.Classes.Names) > 1 && i < x.Width; i++ {
		weights[i] = c.separation(fold.Training, func(row int) float64 { return float64(x.Row(row)[i]) })
	}
	centre := func(rows []int, i int) (mean float64) {
		for _, row := range rows {
			mean += float64(x.Row(row)[i]) / float64(len(rows))
		}
		return mean
	}
	type neighbour struct {
		rows     []int
		distance float64
	}
	var neighbours []neighbour
	for _, rows := range c.rowsBy(c.people, fold.Training) {
		n := neighbour{rows: rows}
		for i, weight := range weights {
			gap := weight * (centre(rows, i) - centre(fold.HeldOut, i))
			n.distance += float64(gap * gap)
		}
		neighbours = append(neighbours, n)
	}
	slices.SortStableFunc(neighbours, func(a, b neighbour) int { return cmp.Compare(a.distance, b.distance) })
	var training []int
	for _, n := range neighbours[:min(len(neighbours), c.split.Nearest.People)] {
		training = append(training, n.rows...)
	}
	slices.Sort(training)
	return training
}

// separation is |μ₁ − μ₂| / (σ₁ + σ₂), for the two classes that a value sets furthest apart.
func (c *Cases) separation(rows []int, value func(row int) float64) (greatest float64) {
	var means, deviations []float64
	for _, members := range c.rowsBy(c.Classes, rows) {
		var mean, squares float64
		for i, row := range members {
			change := value(row) - mean
			mean += change / float64(i+1)
			squares += float64(change * (value(row) - mean))
		}
		deviation := math.Sqrt(squares / float64(len(members)))
		for other := range means {
			const leastSpread = 1e-6
			greatest = max(greatest, math.Abs(mean-means[other])/max(deviation+deviations[other], leastSpread))
		}
		means, deviations = append(means, mean), append(deviations, deviation)
	}
	return greatest
}
