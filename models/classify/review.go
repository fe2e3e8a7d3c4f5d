package classify

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
)

const (
	// mostFits is as many points as a figure can show.
	mostFits = 400
	nullBins = 10
)

// Review looks into the healthy predictions of every replicate. Its intervals measure the effect of
// resampling units on the first few, as many as rescored.
func (c *Cases) Review(seed uint64, replicates [][]float64, rescored int) results.Review {
	review := results.Review{Scope: c.scope(), Cases: len(c.verdicts), Units: c.Units(), Unit: c.unitName(), Target: c.data.Target}
	if c.split.Nested != nil {
		return review // one outer fold may lack a class
	}
	verdicts := make([][]Verdict, len(replicates))
	for i, predictions := range replicates {
		verdicts[i] = c.Verdicts(predictions)
	}
	if c.Targets != nil {
		review.Fits = meanFits(verdicts)
	} else {
		review.Classes, review.Reliability = c.reviewClasses(seed, verdicts, rescored), c.reliability(seed, verdicts, rescored)
	}
	review.Permutation, review.Neighbourhoods = c.permutationTest(replicates), c.neighbourhoods(seed)
	return review
}

func (c *Cases) scope() results.Scope {
	switch {
	case c.Folds == 0:
		return results.Untrained
	case c.data.Test != nil:
		return results.External
	case c.Recorded != nil && (c.groupName == byRun || len(c.people.Names) == 1):
		return results.WithinSubject
	}
	return results.CrossValidated
}

func (c *Cases) unitName() string {
	arePeople := slices.Equal(c.units.Of, c.people.Of)
	switch {
	case arePeople && (c.Recorded != nil || c.data.Subject != ""):
		return bySubject
	case c.Recorded != nil:
		return byRun
	case len(c.units.Names) < c.Rows():
		return "group"
	}
	return "case"
}

// meanFits takes cases at even steps if there are too many.
func meanFits(replicates [][]Verdict) []results.Fit {
	cases := len(replicates[0])
	fits := make([]results.Fit, min(cases, mostFits))
	for i := range fits {
		for _, verdicts := range replicates {
			v := verdicts[i*cases/len(fits)]
			fits[i].True = v.Target
			fits[i].Predicted += v.Outputs[0] / float64(len(replicates))
		}
	}
	return fits
}

// permutationTest pools the replicates' shuffles. Single validations vary more than the mean that
// they are set against, so the test is conservative.
func (c *Cases) permutationTest(replicates [][]float64) *results.Permutation {
	if c.permutations == 0 {
		return nil
	}
	var null []float64
	test, scores := &results.Permutation{Counts: make([]int, nullBins)}, make([]float64, len(c.Metrics()))
	for _, predictions := range replicates {
		c.Score(predictions, scores)
		test.Observed += scores[headlineMetric] / float64(len(replicates))
		null = append(null, c.Null(predictions)...)
	}
	slices.Sort(null)
	const rounding, leastSpan = 1e-9, 0.01
	test.Shuffles, test.Percentile95 = len(null), null[(95*len(null)+99)/100-1]
	test.From, test.To = null[0], max(null[len(null)-1], null[0]+leastSpan)
	for _, score := range null {
		if score >= test.Observed-rounding {
			test.AsHigh++
		}
		test.Counts[binOf((score-test.From)/(test.To-test.From), nullBins)]++
	}
	test.P = float64(1+test.AsHigh) / float64(1+test.Shuffles)
	return test
}

// binOf divides 0–1 equally. The last bin includes 1.
func binOf(share float64, bins int) int { return min(max(int(share*float64(bins)), 0), bins-1) }

// neighbourhoods are the same in every replicate, since each person is held out alone.
func (c *Cases) neighbourhoods(seed uint64) []results.Neighbourhood {
	if c.split.Nearest == nil {
		return nil
	}
	personAt := func(row int) results.Person {
		return results.Person{Subject: c.people.Names[c.people.Of[row]], Case: row}
	}
	var all []results.Neighbourhood
	for _, fold := range c.DrawFolds(random.Replicate(seed, 0)) {
		n := results.Neighbourhood{Person: personAt(fold.HeldOut[0]), OneClass: c.Targets == nil && len(c.rowsBy(c.Classes, fold.Training)) == 1}
		for _, rows := range c.rowsBy(c.people, fold.Training) {
			n.Neighbours = append(n.Neighbours, personAt(rows[0]))
		}
		all = append(all, n)
	}
	return all
}
