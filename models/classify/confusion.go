package classify

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
)

const (
	// mostConfused is the most classes that get a whole confusion matrix, which grows as their square.
	mostConfused = 30
	rocSteps     = 100
)

// reviewClasses gives each class its rates: its sensitivity, its specificity, and then its row.
func (c *Cases) reviewClasses(seed uint64, replicates [][]Verdict, rescored int) []results.Class {
	count, width := len(c.Classes.Names), 2
	if count <= mostConfused {
		width += count
	}
	everyone, rates := slices.Repeat([]float32{1}, c.Units()), make([]float64, count*width)
	series, rescorers := make([][]float64, len(rates)), make([]stats.Rescorer, len(replicates))
	for i, verdicts := range replicates {
		rescorers[i] = rescoreConfusion(verdicts, count, width)
		rescorers[i](everyone, rates)
		for k, rate := range rates {
			series[k] = append(series[k], rate)
		}
	}
	shifts := stats.ResampleUnits(seed, len(everyone), len(rates), rescorers[:rescored])
	intervals := make([]results.Interval, len(rates))
	for k, sample := range stats.NewResampler(seed, len(replicates)).Samples(series) {
		intervals[k] = sample.OverUnits(shifts[k], true).RateInterval()
	}
	classes := make([]results.Class, count)
	for class, cases := range c.verdictsByClass() {
		own := intervals[class*width:][:width]
		classes[class] = results.Class{Name: c.Classes.Names[class], Cases: cases, Sensitivity: own[0], Specificity: own[1], Predicted: own[2:]}
		if count > 2 || class == c.focus() {
			classes[class].ROC = meanROC(replicates, class)
		}
	}
	return classes
}

// focus is the one of two classes that curves are drawn for.
func (c *Cases) focus() int { return max(c.positive, 0) }

func rescoreConfusion(verdicts []Verdict, classes, width int) stats.Rescorer {
	guesses := make([]int, len(verdicts))
	for i, v := range verdicts {
		guesses[i] = Likeliest(v.Outputs)
	}
	sizes := make([]float64, classes)
	return func(counts []float32, rates []float64) {
		clear(rates)
		clear(sizes)
		all := 0.0
		for i, guess := range guesses {
			count, class := float64(counts[verdicts[i].Unit]), verdicts[i].Class
			if sizes[class], all = sizes[class]+count, all+count; guess == class {
				rates[class*width] += count
			} else {
				rates[guess*width+1] += count
			}
			if width > 2 {
				rates[class*width+2+guess] += count
			}
		}
		for class, size := range sizes {
			own := rates[class*width:][:width]
			specificity := 1 - own[1]/(all-size)
			for k := range own {
				own[k] /= size
			}
			own[1] = specificity
		}
	}
}

// meanROC averages the replicates' sensitivities at each false-positive rate.
func meanROC(replicates [][]Verdict, class int) []float32 {
	sums := make([]float64, rocSteps+1)
	for _, verdicts := range replicates {
		others, members := rank(verdicts, class).corners()
		last, at := len(others)-1, 0
		for step := range sums {
			allowed := others[last] * float64(step) / rocSteps
			for at < last && others[at+1] <= allowed {
				at++
			}
			found := members[at]
			if at < last { // tied cases make a slope
				found += (members[at+1] - found) * (allowed - others[at]) / (others[at+1] - others[at])
			}
			sums[step] += found / members[last]
		}
	}
	curve := make([]float32, len(sums))
	for step, sum := range sums {
		curve[step] = float32(sum / float64(len(replicates)))
	}
	return curve
}

// corners counts the cases above each threshold, from none of them to all.
func (r ranking) corners() (others, members []float64) {
	others, members = []float64{0}, []float64{0}
	found := 0.0
	for i, ranked := range slices.Backward(r) {
		if found += float64(ranked.member); i == 0 || r[i-1].score != ranked.score {
			others, members = append(others, float64(len(r)-i)-found), append(members, found)
		}
	}
	return others, members
}
