package analysis_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
)

// searched has 60 cases of 12 noisy features, of which the first is shifted by the class.
func searched(seed uint64, shift float64) studytest.Study {
	stream := random.Replicate(seed, 0).Stream(random.For("cases"))
	labels, rows := make([]string, 60), make([][]float64, 60)
	for i := range rows {
		labels[i], rows[i] = []string{"a", "b"}[i%2], make([]float64, 12)
		for j := range rows[i] {
			rows[i][j] = 3 * stream.Float64()
		}
		rows[i][0] += shift * float64(i%2)
	}
	return studytest.Study{
		Text: `
replicates: 2
model: {kind: classical}
task: {kind: classify, data: {table: cases.csv, label: label}, split: {folds: 3}}
search: {method: dqipso, population: 10, generations: 4, features: true, parameters: {model.penalty: {from: 0.01, to: 10, log: true}}}`,
		Tables: map[string]*dataset.Table{"cases.csv": studytest.Table(labels, rows...)},
	}
}

var searchedRules = studytest.Study{Text: `
replicates: 8
model: {kind: hopfield}
task: {patterns: {random: 12, size: 40}}
search: {method: grid, parameters: {model.rule: [hebb, storkey, pseudo-inverse]}}`}

func TestLabelsAtRandomFoolTheInnerScoreAlone(t *testing.T) {
	const cohorts = 12
	var inner, outer float64
	for seed := range uint64(cohorts) {
		found := searched(seed, 0).Run(t).Search
		outer += *found.Tuned.Estimate / cohorts
		for _, trail := range found.Folds {
			inner += *trail.Winner.Score / cohorts / 3
		}
	}
	// One cohort's score has a deviation of about 0.07, so their mean has one of 0.02.
	if t.Logf("inner %.3f, outer %.3f", inner, outer); math.Abs(outer-0.5) > 0.06 || inner < 0.6 {
		t.Errorf("the inner score is %.3f and the outer %.3f", inner, outer)
	}
}

func TestHeldOutCasesCannotReachTheirFoldsSearch(t *testing.T) {
	s := searched(1, 1.5)
	before := s.Tabulate(t)
	for _, row := range before.Predictions[0].Rows {
		for i, column := range s.Tables["cases.csv"].Columns[1:] {
			if row.Fold == 1 { // these make the last feature the most relevant
				column.Numbers[row.Case] += float64(i * i * (row.Case % 2))
			}
		}
	}
	after := s.Run(t)
	for fold := range 3 {
		if same := reflect.DeepEqual(before.Search.Folds[fold], after.Search.Folds[fold]); same != (fold == 1) {
			t.Errorf("the search of fold %d stayed the same: %t", fold, same)
		}
	}
}

func TestEachOuterFoldIsPredictedByItsOwnWinner(t *testing.T) {
	s := searched(1, 1.5)
	got := s.Tabulate(t)
	var variants []string
	folds := map[int]int{}
	for _, predictions := range got.Predictions {
		variants = append(variants, predictions.Variant)
		for _, row := range predictions.Rows {
			if fold, seen := folds[row.Case]; seen && fold != row.Fold {
				t.Fatalf("%s has case %d in another fold", predictions.Variant, row.Case)
			}
			folds[row.Case] = row.Fold
		}
	}
	if variants = slices.Compact(variants); variants[0] != "main" || variants[len(variants)-1] != "baseline/untuned" || slices.Contains(variants, "recommended") {
		t.Errorf("the results have %q", variants)
	}
	right := 0
	for fold, trail := range got.Search.Folds {
		alone := s.With("search=", "model.penalty="+trail.Winner.Values[0], "task.data.use=["+strings.Join(trail.Winner.Features, ",")+"]",
			fmt.Sprintf("task.split.nested={seed: 1, fold: %d}", fold)).Tabulate(t)
		for _, row := range alone.Predictions[0].Rows {
			if !reflect.DeepEqual(row, got.Predictions[0].Rows[row.Case]) {
				t.Fatalf("the winner alone gives %+v, and main %+v", row, got.Predictions[0].Rows[row.Case])
			} else if row.Predicted == row.Label {
				right++
			}
		}
		if !slices.Contains(trail.Winner.Features, "x0") {
			t.Errorf("fold %d chose %q", fold, trail.Winner.Features)
		}
	}
	if accuracy := studytest.Means(got.Findings, "accuracy")[0]; math.Abs(accuracy-float64(right)/60) > 1e-12 {
		t.Errorf("accuracy is %g, with %d of 60 right", accuracy, right)
	}
	if deployed := got.Plan.Deployed(); !strings.Contains(deployed.Profile.Methods, strings.Join(got.Search.Overall.Winner.Features, ", ")) {
		t.Errorf("the deployed variant is: %s", deployed.Profile.Methods)
	}
}

func TestCandidatesThatCannotRunComeLast(t *testing.T) {
	s := searched(1, 3).With("model={kind: feedforward, hidden: [8, 8], activation: relu, epochs: 60}",
		"search={method: grid}", "search.parameters.model.sensitivity=[1000, 1]", "search.parameters.task.data.use=[[x0, x1], [absent]]",
		"damage={kind: prune, levels: [1]}")
	found := s.Run(t)
	var problems []string
	for _, candidate := range found.Search.Overall.Generations[0] {
		problems = append(problems, candidate.Problem)
	}
	if !strings.Contains(problems[0], "diverged") || !strings.Contains(problems[1], "absent") || problems[2] != "" || found.Search.Overall.Winner.Score == nil {
		t.Errorf("the problems are %q", problems)
	}
	if areas := studytest.Means(found, "auc"); areas[0] < 0.7 || math.Abs(areas[1]-0.5) > 0.1 {
		t.Errorf("healthy and without synapses, AUC is %v", areas[:2])
	}
}

func TestOtherTasksAreReportedOnFreshReplicates(t *testing.T) {
	for _, c := range []struct {
		set    []string
		winner string
	}{
		{nil, "pseudo-inverse"},
		{[]string{"search.objective.direction=lowest"}, "hebb"},
		{[]string{"search.objective.area=true", "damage={kind: prune, levels: [0.05, 0.1]}"}, "pseudo-inverse"},
	} {
		found := searchedRules.With(c.set...).Run(t)
		search, names := found.Search, []string{found.Variants[0].Name, found.Variants[1].Name}
		if search.Overall.Winner.Values[0] != c.winner || found.Variants[0].Seed == 1 || !slices.Equal(names, []string{"main", "untuned"}) {
			t.Errorf("%q: %q won, and %q ran from seed %d", c.set, search.Overall.Winner.Values, names, found.Variants[0].Seed)
		}
		if gain := *search.Tuned.Estimate - *search.Untuned.Estimate; math.Abs(gain-*search.Gain.Estimate) > 1e-12 || gain > 0 != (c.winner != "hebb") {
			t.Errorf("%q: the gain is %g, from scores that differ by %g", c.set, *search.Gain.Estimate, gain)
		}
	}
}

func TestARangeOfCountsGivesWholeNumbers(t *testing.T) {
	found := searchedRules.With("search={method: random, population: 6, generations: 1}", "search.parameters.model.sweeps={from: 1, to: 9}").Run(t)
	if slices.ContainsFunc(found.Search.Overall.Generations[0], func(c results.Candidate) bool { return c.Score == nil }) {
		t.Errorf("the candidates are %+v", found.Search.Overall.Generations[0])
	}
}

func TestASearchThatCannotWorkIsRefused(t *testing.T) {
	cases := searched(1, 0)
	for want, s := range map[string]studytest.Study{
		`did you mean "penalty"`:         cases.With("search.parameters.model.penalt=[1, 2]"),
		"cannot be -1":                   cases.With("search.parameters.model.penalty={from: -1, to: 1}"),
		"must rise":                      cases.With("search.parameters.model.penalty={from: 2, to: 1}"),
		"give a list of 2":               cases.With("search.parameters.model.penalty=1"),
		"only keys of model and task":    cases.With("search.parameters.seed=[1, 2]"),
		"cannot be searched":             cases.With("search.parameters.task.split.folds=[2, 3]"),
		"limit of 100000 candidates":     cases.With("search.generations=5000"),
		"a grid cannot select features":  cases.With("search.method=grid", "search.generations="),
		"say which is better":            cases.With("search.objective=brier"),
		`did you mean "auc"`:             cases.With("search.objective=auk"),
		"every shuffle":                  cases.With("task.split.permutations=10"),
		"does not go with a sweep":       cases.With("sweep.seed=[1, 2]"),
		"nothing to search":              searchedRules.With("search={method: grid}"),
		"only to the task classify":      searchedRules.With("search.features=true"),
		"needs a damage entry":           searchedRules.With("search.objective.area=true"),
		"needs its levels as a list":     searchedRules.With("damage={kind: prune, levels: auto}"),
		"expected a whole number, found": searchedRules.With("search.parameters.model.sweeps={from: 1.5, to: 4}"),
	} {
		if _, err := s.TryPlan(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
