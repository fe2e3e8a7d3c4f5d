package classify_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/ridge"
)

// clinic has 12 people at 3 sites, of whom the first four came twice. Age rises with their number.
func clinic() *cohort.Cohort {
	c := &cohort.Cohort{Classes: []string{"ill", "well"}, Channels: []cohort.Channel{{Name: "Cz"}}, Form: cohort.Trains}
	for i := range 16 {
		person := i % 12
		cells := map[string]string{"site": fmt.Sprint("s", person/4), "age": fmt.Sprint(60 + person), "sex": "FM"[person/2%2:][:1], "visit": fmt.Sprint(i / 12)}
		c.Recordings = append(c.Recordings, cohort.Recording{Signal: fmt.Sprintf("%012d", i), Subject: person, Class: person % 2, Cells: cells})
		c.Cases = append(c.Cases, cohort.Case{Recording: i, Count: 1, Class: person % 2})
	}
	return c
}

// trials has people with three runs of four events each.
func trials(people int) *cohort.Cohort {
	c := &cohort.Cohort{Classes: []string{"a", "b"}, Channels: []cohort.Channel{{Name: "Cz"}}, Form: cohort.Trains, ByEvent: true, Cutting: prepare.Epochs}
	for i := range 3 * people {
		c.Recordings = append(c.Recordings, cohort.Recording{Subject: i / 3, Class: -1})
		for event := range 4 {
			c.Cases = append(c.Cases, cohort.Case{Recording: i, First: event, Count: 1, Class: event % 2})
		}
	}
	return c
}

func tryCohort(c *cohort.Cohort, data classify.Data, split classify.Split) (*classify.Cases, error) {
	if data.Cohort = "cohort"; data.Target == "" {
		data.Label = "group"
	}
	if err := classify.Resolve(&data, &split, false); err != nil {
		return nil, err
	}
	return classify.NewCases(&dataset.Table{Cohort: c}, &data, split)
}

func recorded(t *testing.T, c *cohort.Cohort, data classify.Data, split classify.Split) *classify.Cases {
	t.Helper()
	cases, err := tryCohort(c, data, split)
	expect.Must(t, err)
	return cases
}

func TestNoSplitPutsASubjectOnBothSides(t *testing.T) {
	for name, c := range map[string]struct {
		split classify.Split
		folds int
	}{
		"folds":   {classify.Split{}, 5},
		"group":   {classify.Split{Group: "site", Folds: 3}, 3},
		"subject": {classify.Split{LeaveOut: "Subject"}, 12},
		"site":    {classify.Split{LeaveOut: "site"}, 3},
		"nearest": {classify.Split{Nearest: &classify.Nearest{People: 4, Weighted: true}}, 12},
		"outer":   {classify.Split{Nested: &classify.Nested{Fold: 2}}, 1},
		"inner":   {classify.Split{Folds: 3, Nested: &classify.Nested{Fold: 2, Inner: true}}, 4},
	} {
		cases := recorded(t, clinic(), classify.Data{Covariates: []string{"age", "sex"}}, c.split)
		for replicate := range 20 {
			folds := cases.DrawFolds(random.Replicate(1, replicate))
			if len(folds) != c.folds || cases.Folds != c.folds {
				t.Fatalf("%s: %d folds drawn and %d planned, want %d", name, len(folds), cases.Folds, c.folds)
			}
			for _, fold := range folds {
				for _, row := range fold.HeldOut {
					if slices.ContainsFunc(fold.Training, func(other int) bool { return other%12 == row%12 }) {
						t.Fatalf("%s: subject %d is on both sides of %v", name, row%12, fold)
					}
				}
			}
		}
	}
	for phrase, split := range map[string]classify.Split{
		"recognising the subject": {LeaveOut: "run"}, "has two values of visit": {LeaveOut: "visit"}, "need at least 7 subjects": {Folds: 7},
	} {
		_, err := tryCohort(clinic(), classify.Data{}, split)
		expect.Refused(t, err, phrase)
	}
}

func TestInnerFoldsNeverTouchTheOuterHeldOutCases(t *testing.T) {
	var pooled []int
	for fold := range 3 {
		outer := recorded(t, clinic(), classify.Data{}, classify.Split{Folds: 3, Nested: &classify.Nested{Seed: 4, Fold: fold}}).DrawFolds(random.Replicate(1, fold))[0]
		inner := recorded(t, clinic(), classify.Data{}, classify.Split{Folds: 3, Nested: &classify.Nested{Seed: 4, Fold: fold, Inner: true}})
		for _, f := range inner.DrawFolds(random.Replicate(1, 9)) {
			if both := slices.Sorted(slices.Values(slices.Concat(f.Training, f.HeldOut))); !slices.Equal(both, outer.Training) {
				t.Errorf("an inner fold has the rows %v, want the outer training rows %v", both, outer.Training)
			}
		}
		pooled = append(pooled, outer.HeldOut...)
	}
	if slices.Sort(pooled); len(pooled) != 16 || len(slices.Compact(pooled)) != 16 {
		t.Errorf("the outer folds hold out %v, want each row once", pooled)
	}
}

func TestRunsAreHeldOutWhereLabelsChangeWithinSubjects(t *testing.T) {
	for people, units := range map[int]int{1: 3, 2: 2} {
		cases := recorded(t, trials(people), classify.Data{}, classify.Split{LeaveOut: "run"})
		for run, fold := range cases.DrawFolds(random.Replicate(1, 0)) {
			if len(fold.HeldOut) != 4*people || slices.ContainsFunc(fold.HeldOut, func(row int) bool { return row/4%3 != run }) || cases.Units() != units {
				t.Errorf("with %d people, fold %d holds out %v and there are %d units", people, run, fold.HeldOut, cases.Units())
			}
		}
	}
}

func TestASubjectsRecordingsCountOnce(t *testing.T) {
	cases := recorded(t, clinic(), classify.Data{}, classify.Split{})
	predictions, scores := make([]float64, cases.Width()), make([]float64, len(cases.Metrics()))
	for row, class := range cases.Classes.Of {
		// Subject 0 is wrong on average although once right, and subject 2 the reverse.
		right := map[int]float64{0: 0.6, 12: 0.1, 2: 0.4, 14: 0.9}[row]
		if right == 0 {
			right = 1
		}
		outputs := cases.Predict(predictions, row, 0)
		outputs[class], outputs[1-class] = right, 1-right
	}
	cases.Score(predictions, scores)
	expect.AllNear(t, "balanced accuracy, sensitivity and specificity", []float64{scores[0], scores[5], scores[6]}, []float64{11. / 12, 5. / 6, 1}, 1e-12)
}

func TestNearestPeopleAreByCovariates(t *testing.T) {
	nearest := func(people int) []classify.Fold {
		return recorded(t, clinic(), classify.Data{Covariates: []string{"age"}}, classify.Split{Nearest: &classify.Nearest{People: people}}).DrawFolds(0)
	}
	if got := nearest(2)[4].Training; !slices.Equal(got, []int{3, 5, 15}) {
		t.Errorf("subject 4 is trained on rows %v, want those of subjects 3 and 5", got)
	}
	if global := recorded(t, clinic(), classify.Data{}, classify.Split{LeaveOut: "subject"}).DrawFolds(0); fmt.Sprint(nearest(11)) != fmt.Sprint(global) {
		t.Error("with everyone in the cohort, the folds are not those of the global model")
	}
}

func TestCovariatesAreRegressedOutByTheTrainingRows(t *testing.T) {
	cases := recorded(t, clinic(), classify.Data{Covariates: []string{"age", "sex"}, RegressOut: true}, classify.Split{})
	x := ridge.Rows{Width: 1}
	for row := range 16 {
		x.Values = append(x.Values, float32(5+3*(row%12)+7*(row%12/2%2)))
	}
	x.Values[11] += 100
	adjusted := cases.Adjustment(x, []int{0, 1, 2, 3, 4, 5, 6, 7}).Rows(x, cases.Covariates).Values
	for row, value := range adjusted {
		expect.Near(t, fmt.Sprint("row ", row), float64(value-adjusted[0]), map[int]float64{11: 100}[row], 1e-4)
	}
}

func TestNumbersAreScored(t *testing.T) {
	cases := recorded(t, clinic(), classify.Data{Target: "age"}, classify.Split{})
	predictions, scores := make([]float64, cases.Width()), make([]float64, 3)
	for row, target := range cases.Targets {
		cases.Predict(predictions, row, 0)[0] = target + 2
	}
	cases.Score(predictions, scores)
	expect.AllNear(t, "r2, correlation and mae", scores, []float64{1 - 4/(143./12), 1, 2}, 1e-12)
}

func TestShuffledLabelsStayWithWholeSubjectsAndScoreAtChance(t *testing.T) {
	cases := recorded(t, clinic(), classify.Data{}, classify.Split{Permutations: new(400)})
	cases.PlanPermutations(0)
	predictions := make([]float64, cases.Width())
	// The model knows the true labels, which shuffling makes useless.
	expect.Must(t, cases.Permute(context.Background(), 1, func(shuffled *classify.Cases, _ []int, _ int) classify.Predictor {
		if !slices.Equal(shuffled.Classes.Of[:4], shuffled.Classes.Of[12:]) {
			t.Fatalf("a subject has two labels in %v", shuffled.Classes.Of)
		}
		return func(row int, into []float64) { into[row%2], into[1-row%2] = 1, 0 }
	}, predictions))
	var mean float64
	for _, score := range cases.Null(predictions) {
		mean += score / 400
	}
	// A score has the SD of a hypergeometric share, √(1/44).
	expect.Near(t, "mean", mean, 0.5, 3*math.Sqrt(1./44/400))
}
