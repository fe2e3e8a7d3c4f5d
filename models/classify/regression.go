package classify

import (
	"math"

	"github.com/lesionlab/lesionlab/models/results"
)

func (c *Cases) numberMetrics() []results.Metric {
	return []results.Metric{
		headlineMetric: {
			Name: "r2", Label: "R²", Chance: new(0.0), Headline: true, OverUnits: true,
			Meaning: "One less the held-out squared error over the variance of " + c.data.Target + ". It is negative for a model that is worse than the mean.",
		},
		{Name: "correlation", Label: "Correlation", Chance: new(0.0), OverUnits: true, Meaning: "Pearson's correlation of the held-out predictions with the truth."},
		{Name: "mae", Label: "Mean absolute error", NonNegative: true, OverUnits: true, Meaning: "The mean distance of a held-out prediction from the truth, in the units of " + c.data.Target + "."},
	}
}

// rescoreNumbers leaves R² undefined for a resample whose targets are all alike.
func rescoreNumbers(verdicts []Verdict) func(counts []float32, scores []float64) {
	return func(counts []float32, scores []float64) {
		var n, truth, guess float64
		for _, v := range verdicts {
			count := float64(counts[v.Unit])
			n, truth, guess = n+count, truth+float64(count*v.Target), guess+float64(count*v.Outputs[0])
		}
		var absolute, squared, truths, guesses, products float64
		for _, v := range verdicts {
			count, miss, t, g := float64(counts[v.Unit]), v.Outputs[0]-v.Target, v.Target-truth/n, v.Outputs[0]-guess/n
			absolute, squared = absolute+float64(count*math.Abs(miss)), squared+float64(count*miss*miss)
			truths, guesses, products = truths+float64(count*t*t), guesses+float64(count*g*g), products+float64(count*t*g)
		}
		scores[0], scores[1], scores[2] = 1-squared/truths, 0, absolute/n
		if truths <= 1e-20*truth*truth {
			scores[0] = math.NaN()
		} else if guesses > 0 {
			scores[1] = products / math.Sqrt(truths*guesses)
		}
	}
}
