package classify

import (
	"cmp"
	"fmt"
	"math"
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
	// Only a task with a positive class has these.
	sensitivityMetric
	specificityMetric
)

const headlineMetric = balancedAccuracyMetric

// ErrorMeaning defines the metric named error, which other tasks share.
const ErrorMeaning = "The mean probability denied to the true class, which for a single output is the mean of |y − o|."

// Metrics returns the metrics that Rescorer writes. They must lead a family's own.
func (c *Cases) Metrics() []results.Metric {
	if c.Targets != nil {
		return c.numberMetrics()
	}
	metrics := []results.Metric{
		balancedAccuracyMetric: {
			Name: "balanced_accuracy", Label: "Balanced accuracy", Meaning: "The share of a class's held-out cases classified correctly, averaged over classes.",
			Rate: true, Chance: new(1 / float64(len(c.Classes.Names))), Headline: true, OverUnits: true,
		},
		aucMetric: {
			Name: "auc", Label: "AUC", Chance: new(0.5), OverUnits: true, Bounded: true,
			Meaning: "The area under the ROC curve of the pooled held-out scores, averaged over each class against the rest.",
		},
		brierMetric: {
			Name: "brier", Label: "Brier score", OverUnits: true, Bounded: true,
			Meaning: "Half the squared error of the class probabilities, summed over classes: 0 is perfect and 1 the worst.",
		},
		accuracyMetric: {
			Name: "accuracy", Label: "Accuracy", Meaning: "The share of held-out cases classified correctly. Chance is the share of the commonest class.",
			Rate: true, Chance: new(float64(slices.Max(c.verdictsByClass())) / float64(len(c.verdicts))), OverUnits: true,
		},
		errorMetric: {Name: "error", Label: "Error", Meaning: ErrorMeaning, OverUnits: true, Bounded: true},
	}
	if c.positive < 0 {
		return metrics
	}
	meaning := func(class int) string {
		return fmt.Sprintf("The share of the held-out cases of %s that were classified correctly.", c.Classes.Names[class])
	}
	return append(metrics,
		results.Metric{Name: "sensitivity", Label: "Sensitivity", Meaning: meaning(c.positive), Rate: true, OverUnits: true},
		results.Metric{Name: "specificity", Label: "Specificity", Meaning: meaning(1 - c.positive), Rate: true, OverUnits: true})
}

// Score writes the metrics of the cohort as it is. A single outer fold may be too small to define
// one, and gives 0 for it; it is the folds' pooled predictions that count.
func (c *Cases) Score(predictions, scores []float64) {
	c.Rescorer(predictions)(slices.Repeat([]float32{1}, c.Units()), scores)
	for i := 0; c.split.Nested != nil && i < len(scores); i++ {
		if math.IsNaN(scores[i]) {
			scores[i] = 0
		}
	}
}

// Rescorer returns a function that writes the metrics as if unit u had occurred counts[u] times.
// A resample that lacks a class has NaN for balanced accuracy and AUC.
func (c *Cases) Rescorer(predictions []float64) func(counts []float32, scores []float64) {
	verdicts := c.Verdicts(predictions)
	if c.Targets != nil {
		return rescoreNumbers(verdicts)
	}
	type judgement struct{ right, miss, squared float64 }
	judgements := make([]judgement, len(verdicts))
	for i, v := range verdicts {
		j := &judgements[i]
		j.right, j.miss, j.squared = Judge(v.Outputs, v.Class)
	}
	classes := len(c.Classes.Names)
	var rankings []ranking
	for class := range classes {
		if classes > 2 || class == 1 { // two classes have the same curve
			rankings = append(rankings, rank(verdicts, class))
		}
	}
	return func(counts []float32, scores []float64) {
		sizes, hits := make([]float64, classes), make([]float64, classes)
		var all, right, miss, squared, recall, area float64
		for i, v := range judgements {
			count, class := float64(counts[verdicts[i].Unit]), verdicts[i].Class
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
		if p := c.positive; p >= 0 {
			scores[sensitivityMetric], scores[specificityMetric] = hits[p]/sizes[p], hits[1-p]/sizes[1-p]
		}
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

func rank(verdicts []Verdict, class int) ranking {
	r := make(ranking, len(verdicts))
	for i, v := range verdicts {
		if r[i] = (rankedCase{score: v.Outputs[class], unit: int32(v.Unit)}); v.Class == class {
			r[i].member = 1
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
