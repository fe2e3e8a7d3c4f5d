package study

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/search"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Overall stands in place of an outer fold for the search on all cases or replicates.
const Overall = -1

const maxOuterFolds = 200

var forSearch = random.For("search")

// cases is what a search needs of a family.Cohort.
type cases interface {
	OuterFolds(seed uint64) []classify.Fold
	Answers() (classes []int, targets []float64)
	Choices() []string
	Relevance() []float64
}

// Searcher is a search that has been checked against its data.
type Searcher struct {
	*Search
	// Untuned is the study as written.
	Untuned *Arm
	// Scopes has each outer fold that is searched on its own, and then Overall if that is searched.
	Scopes []int
	// Metric scores candidates, of which each scope tries Budget, and Columns are the features.
	Metric  results.Metric
	Lowest  bool
	Budget  int
	Columns []string

	study    *Study
	prepared map[string]*dataset.Table
	outer    []classify.Fold
}

// NewSearcher finds every mistake in a study's search that needs no computing.
func NewSearcher(s *Study, prepared map[string]*dataset.Table) (*Searcher, error) {
	r := &Searcher{Search: s.Search, study: s, prepared: prepared, Scopes: []int{Overall}}
	untuned, err := r.vary(mainVariant)
	if err == nil {
		r.Untuned, err = r.build(untuned)
	}
	for _, step := range []func() error{r.planFolds, r.planObjective, r.planBudget} {
		if err == nil {
			err = step()
		}
	}
	return r, r.document.Locate(err)
}

// build gives a variant those of the study's inputs that it names, and checks it against them.
func (r *Searcher) build(v *Variant) (*Arm, error) {
	for _, input := range v.Design.Inputs() {
		for _, known := range r.study.Variants {
			if at := slices.IndexFunc(known.Design.Inputs(), func(other dataset.Input) bool { return hash(other.Source) == hash(input.Source) }); at >= 0 {
				if v.Inputs = append(v.Inputs, known.Inputs[at]); input.Source.Cohort != nil {
					v.Roster = known.Roster
				}
				break
			}
		}
	}
	if len(v.Inputs) < len(v.Design.Inputs()) || slices.ContainsFunc(v.Preparations(), func(p Preparation) bool { return r.prepared[p.Key] == nil }) {
		return nil, settings.Problemf("search.parameters", "these values need the data prepared in a way that none of them asks for alone")
	}
	return newArm(v, v.tables(r.prepared))
}

// Nested reports whether the task classifies cases, so that each outer fold has its own search.
func (r *Searcher) Nested() bool { return r.outer != nil }

func (r *Searcher) planFolds() error {
	own, classifies := r.Untuned.Profile.Cohort.(cases)
	if !classifies {
		if r.Features {
			return settings.Problemf("search.features", "applies only to the task classify")
		}
		return nil
	}
	given := func(key string) bool { entries, err := r.document.Entries(key); return err != nil || len(entries) > 0 }
	timed := slices.IndexFunc(r.Untuned.Damage, func(entry damage.Entry) bool { return entry.IsTimed() })
	switch r.outer = own.OuterFolds(r.Untuned.Seed); {
	case given("task.split.nearest") || given("task.split.nested"):
		return settings.Problemf("task.split", "nearest and nested do not go with a search")
	case len(r.outer) == 0:
		return settings.Problemf("search", "needs folds, so that it is judged on cases it has not seen")
	case len(r.outer) > maxOuterFolds:
		return settings.Problemf("task.split", "a search in each of %d outer folds is more than the limit of %d; use folds", len(r.outer), maxOuterFolds)
	case cmp.Or(r.document.Text("task.split.permutations"), "0") != "0":
		return settings.Problemf("task.split.permutations", "do not go with a search, which every shuffle would have to repeat")
	case r.Untuned.Attribution != nil:
		return settings.Problemf("attribution", "does not go with a nested search, whose folds have different networks; run it on the recommended settings")
	case timed >= 0:
		return settings.Problemf(settings.Item("damage", timed), "damage over time does not go with a nested search; run it on the recommended settings")
	}
	if r.Features {
		if r.Columns = own.Choices(); len(r.Columns) < 2 {
			return settings.Problemf("search.features", "there is only one feature to choose from")
		}
	}
	for _, variant := range r.study.Variants {
		if !variant.Prepares {
			continue
		}
		if arm, err := newArm(variant, variant.tables(r.prepared)); err == nil && !r.sharesCases(arm) {
			return settings.Problemf("search.parameters", "%s changes the cases or their labels, so its scores could not be compared with the others'", variant.Name[len("inputs/"):])
		}
	}
	if r.Scopes = nil; len(r.outer) > 1 { // the only fold of a test cohort already has every training case
		r.Scopes = []int{Overall}
	}
	for fold := range slices.Backward(r.outer) {
		r.Scopes = slices.Insert(r.Scopes, 0, fold)
	}
	return nil
}

// sharesCases reports whether an unnested arm has the cases, labels and outer folds of the study as written.
func (r *Searcher) sharesCases(arm *Arm) bool {
	other, classifies := arm.Profile.Cohort.(cases)
	return classifies && r.sharesAnswers(other) && reflect.DeepEqual(other.OuterFolds(r.Untuned.Seed), r.outer)
}

func (r *Searcher) sharesAnswers(other cases) bool {
	classes, targets := r.Untuned.Profile.Cohort.(cases).Answers()
	otherClasses, otherTargets := other.Answers()
	return slices.Equal(classes, otherClasses) && slices.Equal(targets, otherTargets)
}

func (r *Searcher) planObjective() error {
	healthy, objective := &r.Untuned.Conditions[0].Shape, r.Objective
	var names []string
	for _, metric := range healthy.Metrics {
		if !r.Nested() || metric.OverUnits {
			names = append(names, metric.Name)
		}
	}
	name, err := settings.OneOf("search.objective", cmp.Or(objective.Metric, r.Untuned.Profile.Metrics[r.Untuned.Profile.Headline()].Name), names)
	if err != nil {
		return err
	}
	r.Metric, r.Lowest = healthy.Metrics[healthy.Find(name)], objective.Direction == "lowest"
	if objective.Direction == "" && r.Metric.Chance == nil {
		return settings.Problemf("search.objective", "say which is better, as in {metric: %s, direction: lowest}", name)
	}
	hasCurve := slices.ContainsFunc(r.Untuned.Description.Damage, func(d results.Damage) bool {
		return !d.TwoSided && d.UntilError == 0 && d.Levels[len(d.Levels)-1] != d.Harmless
	})
	if objective.Area && !hasCurve {
		return settings.Problemf("search.objective.area", "needs a damage entry whose levels make a curve")
	}
	return nil
}

func (r *Searcher) planBudget() error {
	const mostChosen = 20_000_000
	for _, scope := range r.Scopes {
		optimiser, err := r.Optimiser(scope)
		if err != nil {
			return err
		}
		r.Budget = optimiser.Budget()
	}
	switch total := r.Budget * len(r.Scopes); {
	case total > search.MostCandidates:
		return settings.Problemf("search", "%d searches of %d candidates each are more than the limit of %d candidates", len(r.Scopes), r.Budget, search.MostCandidates)
	case total*len(r.Columns) > mostChosen:
		return settings.Problemf("search", "%d candidates times %d features is more than the limit of %d", total, len(r.Columns), mostChosen)
	case min(r.Population, r.Budget)*len(r.Scopes) > maxVariants:
		return settings.Problemf("search.population", "%d searches of %d candidates at once are more than the limit of %d", len(r.Scopes), r.Population, maxVariants)
	}
	return nil
}

// Optimiser starts the search of one scope. Nothing that it is given comes from held-out cases.
func (r *Searcher) Optimiser(scope int) (search.Optimiser, error) {
	space := search.Space{Features: len(r.Columns)}
	for i := range r.Parameters {
		space.Parameters = append(space.Parameters, r.Parameters[i].axis())
	}
	if r.Nested() {
		variant, err := r.vary(mainVariant, r.confine(scope, true)...)
		if err != nil {
			return nil, err
		}
		arm, err := r.build(variant)
		if err != nil {
			return nil, err
		}
		if r.Features {
			space.Relevance = arm.Profile.Cohort.(cases).Relevance()
		}
	}
	optimiser, err := search.New(r.Method, space, r.Population, r.Generations, random.Replicate(r.Untuned.Seed, 0).Part(scope+1).Stream(forSearch))
	if err != nil {
		return nil, settings.Problemf("search", "%v", err)
	}
	return optimiser, nil
}

// confine returns the keys that keep a variant to an outer fold's training cases, or that score it
// on those held out.
func (r *Searcher) confine(scope int, inner bool) []string {
	if !r.Nested() {
		return nil
	}
	pairs := []string{"task.split.permutations", "0"}
	if scope == Overall {
		return pairs
	}
	return append(pairs, "task.split.nested", fmt.Sprintf("{seed: %d, fold: %d, inner: %t}", r.Untuned.Seed, scope, inner))
}
