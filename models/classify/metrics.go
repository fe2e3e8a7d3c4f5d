package classify

import (
	"cmp"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

// The order of metrics.
const (
	balancedAccuracyMetric = iota
	aucMetric
	brierMetric
	accuracyMetric
	errorMetric
)

// ErrorMeaning defines the metric named error, which other tasks share.
const ErrorMeaning = "The mean probability denied to the true class, which for a single output is the mean of |y − o|."

// Metrics returns the metrics that Rescorer writes. They must lead a family's own.
func (c *Cases) Metrics() []results.Metric {
	return []results.Metric{
		balancedAccuracyMetric: {
			Name: "balanced_accuracy", Label: "Balanced accuracy", Meaning: "The share of a class's held-out cases classified correctly, averaged over classes.",
			Rate: true, Chance: new(1 / float64(len(c.Classes.Names))), Headline: true, OverUnits: true,
		},
		aucMetric: {
			Name: "auc", Label: "AUC", Chance: new(0.5), OverUnits: true,
			Meaning: "The area under the ROC curve of the pooled held-out scores, averaged over each class against the rest.",
		},
		brierMetric: {
			Name: "brier", Label: "Brier score", OverUnits: true,
			Meaning: "Half the squared error of the class probabilities, summed over classes: 0 is perfect and 1 the worst.",
		},
		accuracyMetric: {
			Name: "accuracy", Label: "Accuracy", Meaning: "The share of held-out cases classified correctly. Chance is the share of the commonest class.",
			Rate: true, Chance: new(c.Classes.LargestShare()), OverUnits: true,
		},
		errorMetric: {Name: "error", Label: "Error", Meaning: ErrorMeaning, OverUnits: true},
	}
}

// Score writes the metrics of the cohort as it is.
func (c *Cases) Score(predictions, scores []float64) {
	c.Rescorer(predictions)(slices.Repeat([]float32{1}, c.Units()), scores)
}

// Rescorer returns a function that writes the metrics as if unit u had occurred counts[u] times.
// A resample that lacks a class has NaN for balanced accuracy and AUC.
func (c *Cases) Rescorer(predictions []float64) func(counts []float32, scores []float64) {
	type verdict struct{ right, miss, squared float64 }
	verdicts := make([]verdict, c.Rows())
	for row, class := range c.Classes.Of {
		_, probabilities := c.prediction(predictions, row)
		v := &verdicts[row]
		v.right, v.miss, v.squared = Judge(probabilities, class)
	}
	classes := len(c.Classes.Names)
	var rankings []ranking
	for class := range classes {
		if classes > 2 || class == 1 { // two classes have the same curve
			rankings = append(rankings, c.rank(predictions, class))
		}
	}
	return func(counts []float32, scores []float64) {
		sizes, hits := make([]float64, classes), make([]float64, classes)
		var all, right, miss, squared, recall, area float64
		for row, v := range verdicts {
			count, class := float64(counts[c.units.Of[row]]), c.Classes.Of[row]
			sizes[class] += count
			hits[class] += float64(count * v.right)
			miss += float64(count * v.miss)
			squared += float64(count * v.squared)
		}
		for class, size := range sizes {
			all, right, recall = all+size, right+hits[class], recall+hits[class]/size
		}
		for _, r := range rankings {
			area += r.area(counts)
		}
		scores[balancedAccuracyMetric], scores[aucMetric] = recall/float64(classes), area/float64(len(rankings))
		scores[brierMetric], scores[accuracyMetric], scores[errorMetric] = squared/all, right/all, miss/all
	}
}

// ranking is the cases in rising order of one class's probability.
type ranking []rankedCase

type rankedCase struct {
	score float64
	unit  int32
	// member is 1 for a case of the class, and otherwise 0.
	member float32
}

func (c *Cases) rank(predictions []float64, class int) ranking {
	r := make(ranking, c.Rows())
	for row := range r {
		_, probabilities := c.prediction(predictions, row)
		r[row] = rankedCase{score: probabilities[class], unit: int32(c.units.Of[row])}
		if c.Classes.Of[row] == class {
			r[row].member = 1
		}
	}
	slices.SortFunc(r, func(a, b rankedCase) int { return cmp.Compare(a.score, b.score) })
	return r
}

// area is the chance that a member outranks another case, with ties counting a half. Its sums
// are of whole numbers, so the order within a tie does not matter.
func (r ranking) area(counts []float32) float64 {
	var twiceWins, members, others, tiedMembers, tiedOthers float64
	for i, ranked := range r {
		count := counts[ranked.unit]
		tiedMembers += float64(count * ranked.member)
		tiedOthers += float64(count * (1 - ranked.member))
		if i+1 == len(r) || r[i+1].score != ranked.score {
			twiceWins += tiedMembers * (2*others + tiedOthers)
			members, others, tiedMembers, tiedOthers = members+tiedMembers, others+tiedOthers, 0, 0
		}
	}
	return twiceWins / (2 * members * others)
}
