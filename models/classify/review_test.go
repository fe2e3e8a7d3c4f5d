package classify_test

import (
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/results"
)

// predicted lays out one replicate's outputs, row by row.
func predicted(cases *classify.Cases, outputs ...[]float64) []float64 {
	predictions := make([]float64, cases.Width())
	for row, own := range outputs {
		copy(cases.Predict(predictions, row, 0), own)
	}
	return predictions
}

// ofFirst gives the first of two classes these probabilities.
func ofFirst(cases *classify.Cases, probabilities ...float64) []float64 {
	var outputs [][]float64
	for _, p := range probabilities {
		outputs = append(outputs, []float64{p, 1 - p})
	}
	return predicted(cases, outputs...)
}

func ratesOf(class results.Class) []float64 {
	rates := []float64{*class.Sensitivity.Estimate, *class.Specificity.Estimate}
	for _, share := range class.Predicted {
		rates = append(rates, *share.Estimate)
	}
	return rates
}

func TestReviewOfTwoClassesMatchesWorkedValues(t *testing.T) {
	cases := casesOf(t, classify.Data{}, classify.Split{Folds: 2}, "a a b b b b")
	first, second := ofFirst(cases, 0.9, 0.3, 0.3, 0.1, 0.1, 0.7), ofFirst(cases, 0.9, 0.9, 0.1, 0.1, 0.1, 0.1)
	both := cases.Review(1, [][]float64{first, second}, 2)
	expect.AllNear(t, "a", ratesOf(both.Classes[0]), []float64{0.75, 0.875, 0.75, 0.25}, 1e-12)
	expect.AllNear(t, "b", ratesOf(both.Classes[1]), []float64{0.875, 0.75, 0.125, 0.875}, 1e-12)

	// The curve rises to a half at once, and its tie makes a slope from 25% to 50% false positives.
	review := cases.Review(1, [][]float64{first}, 1)
	for step, want := range map[int]float64{0: 0.5, 25: 0.5, 40: 0.8, 50: 1, 100: 1} {
		expect.Near(t, "ROC", float64(review.Classes[0].ROC[step]), want, 1e-6)
	}
	// A case of a weighs 1/4, and one of b 1/8.
	var bins []float64
	for _, bin := range review.Reliability.Bins {
		bins = append(bins, bin.Weight, bin.Predicted, bin.Observed)
	}
	expect.AllNear(t, "bins", bins, []float64{0.25, 0.1, 0, 0.375, 0.3, 2.0 / 3, 0.125, 0.7, 0, 0.25, 0.9, 1}, 1e-12)
	expect.Near(t, "the error", *review.Reliability.Error.Estimate, 0.025+0.1375+0.0875+0.025, 1e-12)
	if review.Permutation != nil || review.Scope != results.CrossValidated || review.Unit != "case" {
		t.Errorf("got %+v", review)
	}
}

func TestReviewOfThreeClassesMatchesWorkedValues(t *testing.T) {
	cases := casesOf(t, classify.Data{}, classify.Split{}, "a b c c")
	review := cases.Review(1, [][]float64{predicted(cases, []float64{0.7, 0.2, 0.1}, []float64{0.5, 0.2, 0.3}, []float64{0.05, 0.05, 0.9}, []float64{0.3, 0.5, 0.2})}, 1)
	for class, want := range [][]float64{{1, 2.0 / 3, 1, 0, 0}, {0, 2.0 / 3, 1, 0, 0}, {0.5, 1, 0, 0.5, 0.5}} {
		expect.AllNear(t, review.Classes[class].Name, ratesOf(review.Classes[class]), want, 1e-12)
	}
	expect.Near(t, "the error", *review.Reliability.Error.Estimate, 0.3/3+0.5/2+0.1/6, 1e-12)
}

func TestConfusionIsResampledByItsCases(t *testing.T) {
	labels := "a" + string(slices.Repeat([]byte(" a"), 199)) + string(slices.Repeat([]byte(" b"), 200))
	cases := casesOf(t, classify.Data{}, classify.Split{}, labels)
	review := cases.Review(1, [][]float64{ofFirst(cases, append(slices.Repeat([]float64{1}, 160), make([]float64, 240)...)...)}, 1)
	const margin = 0.0554 // 1.96 √(0.8 × 0.2 / 200)
	expect.AllNear(t, "a", studytest.Numbers(review.Classes[0].Predicted[0]), []float64{0.8, 0.8 - margin, 0.8 + margin}, 0.006)
	expect.AllNear(t, "the error", studytest.Numbers(review.Reliability.Error), []float64{0.1, 0.1 - margin/2, 0.1 + margin/2}, 0.004)
}

func TestPermutationsArePooledAndTiesCountAgainstTheModel(t *testing.T) {
	cases := casesOf(t, classify.Data{}, classify.Split{Permutations: new(10)}, "a a b b")
	cases.PlanPermutations(1)
	perfect, guessing := ofFirst(cases, 1, 1, 0, 0), ofFirst(cases, 1, 0, 1, 0)
	copy(cases.Null(perfect), []float64{0, 0.25, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.75, 1})
	copy(cases.Null(guessing), []float64{0.25, 0.25, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.75})
	test := cases.Review(1, [][]float64{perfect, guessing}, 2).Permutation
	expect.AllNear(t, "the test", []float64{test.Observed, float64(test.Shuffles), float64(test.AsHigh), test.P, test.Percentile95, float64(test.Counts[5])},
		[]float64{0.75, 20, 3, 4.0 / 21, 0.75, 13}, 1e-12)
}

func TestReviewListsEachPersonsNearestCohort(t *testing.T) {
	cases := recorded(t, clinic(), classify.Data{Covariates: []string{"age"}}, classify.Split{Nearest: &classify.Nearest{People: 2}})
	review := cases.Review(1, [][]float64{make([]float64, cases.Width())}, 1)
	if len(review.Neighbourhoods) != 12 || review.Cases != 12 || review.Unit != "subject" {
		t.Fatalf("got %+v", review)
	}
	// Classes alternate with age, so only the youngest and the oldest have both beside them.
	for person, want := range map[int][]int{0: {1, 2}, 6: {5, 7}} {
		n := review.Neighbourhoods[person]
		if got := []int{n.Neighbours[0].Case, n.Neighbours[1].Case}; n.Case != person || !slices.Equal(got, want) || n.OneClass != (person == 6) {
			t.Errorf("person %d has %+v, want the neighbours %v", person, n, want)
		}
	}
}

func TestReviewOfANumberAveragesItsPredictions(t *testing.T) {
	cases := recorded(t, clinic(), classify.Data{Target: "age"}, classify.Split{})
	review := cases.Review(1, [][]float64{predicted(cases, []float64{50}), predicted(cases, []float64{70})}, 2)
	// The first person's second visit is predicted as 0.
	if want := (results.Fit{True: 60, Predicted: 30}); len(review.Fits) != 12 || review.Fits[0] != want || review.Reliability != nil {
		t.Errorf("got %+v, want the first fit to be %+v", review, want)
	}
}

func TestHeldOutRunsSayNothingOfNewPeople(t *testing.T) {
	for people, unit := range map[int]string{1: "run", 3: "subject"} {
		cases := recorded(t, trials(people), classify.Data{}, classify.Split{LeaveOut: "run"})
		if review := cases.Review(1, [][]float64{make([]float64, cases.Width())}, 1); review.Scope != results.WithinSubject || review.Unit != unit {
			t.Errorf("%d people: the scope is %s, over each %s", people, review.Scope, review.Unit)
		}
	}
}
