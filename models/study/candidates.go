package study

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/search"
	"github.com/lesionlab/lesionlab/models/settings"
)

// FreshSeedOffset puts the seed of fresh replicates far from any that a person would choose.
const FreshSeedOffset = 1_000_000_007

// The variants that a search leaves beside main.
const (
	untunedVariant     = "untuned"
	recommendedVariant = "recommended"
)

// Spell returns a candidate as people read it, and the keys that it sets.
func (r *Searcher) Spell(c search.Candidate) (spelt results.Candidate, pairs []string) {
	for i, value := range c.Values {
		choice := r.Parameters[i].at(value)
		spelt.Values, pairs = append(spelt.Values, choice.Name), append(pairs, r.Parameters[i].Key, choice.YAML)
	}
	for i, kept := range c.Mask {
		if kept {
			spelt.Features = append(spelt.Features, r.Columns[i])
		}
	}
	if r.Features {
		names, _ := json.Marshal(spelt.Features) // text always can be
		pairs = append(pairs, "task.data.use", string(names))
	}
	return spelt, pairs
}

func (r *Searcher) replicates() int {
	if r.Nested() {
		return cmp.Or(r.Replicates, 1)
	}
	return cmp.Or(r.Replicates, r.Untuned.Replicates)
}

// Candidate returns the arm that scores a candidate within a scope, or why it cannot be run.
func (r *Searcher) Candidate(name string, scope int, c search.Candidate) (*Arm, error) {
	_, pairs := r.Spell(c)
	whole, err := r.vary(name, append(pairs, r.confine(scope, true)...)...)
	if err != nil {
		return nil, err
	}
	arm, err := r.build(whole) // a winner must be fit for the damage and repairs that follow
	if err != nil {
		return nil, err
	}
	own, _ := arm.Profile.Cohort.(cases)
	if arm.Conditions[0].Shape.Find(r.Metric.Name) < 0 || r.Nested() && (own == nil || !r.sharesAnswers(own) || !r.sharesReadouts(arm)) {
		return nil, settings.Problemf("search.parameters", "these values change what is measured")
	}
	scored := *whole
	scored.Candidate, scored.Replicates, scored.Repair, scored.Attribution = true, r.replicates(), nil, nil
	if !r.Objective.Area {
		scored.Damage = nil
	}
	return armOf(&scored, arm.Built, arm.Recorded)
}

// sharesReadouts reports whether an arm's predictions give the metrics that the study's do.
func (r *Searcher) sharesReadouts(arm *Arm) bool {
	return !slices.ContainsFunc(r.Untuned.Profile.Metrics, func(metric results.Metric) bool {
		return metric.OverUnits && !slices.ContainsFunc(arm.Profile.Metrics, func(own results.Metric) bool { return own.Name == metric.Name })
	})
}

// Round returns the plan that scores some candidates.
func (r *Searcher) Round(candidates []*Arm) (*Plan, error) {
	plan := &Plan{Study: &Study{Name: r.study.Name}}
	for _, arm := range candidates {
		plan.Variants = append(plan.Variants, arm.Variant)
	}
	return plan, plan.divide(candidates)
}

// Final returns the study that reports a search, given the winner of each scope.
func (r *Searcher) Final(winners []search.Candidate, found *results.Search) (*Study, error) {
	final, over := *r.study, *r.Search
	over.Found, over.Digest = found, hash(found)
	final.Search, final.Variants = &over, nil
	keysOf := func(place int) []string {
		_, pairs := r.Spell(winners[place])
		return pairs
	}
	var err error
	add := func(role Role, from *settings.Document, pairs ...string) {
		var variant *Variant
		if err == nil {
			variant, err = r.varyFrom(from, role.Name, pairs...)
		}
		if err == nil {
			variant.Role, final.Variants = role, append(final.Variants, variant)
			_, err = r.build(variant)
		}
	}
	fresh := []string{"seed", fmt.Sprint(r.Untuned.Seed + FreshSeedOffset)}
	if r.Nested() {
		err = r.addComposites(add, keysOf)
		add(Role{Name: recommendedVariant, Deploy: true}, r.document, keysOf(len(winners)-1)...)
	} else {
		add(Role{Name: mainVariant}, r.document, append(keysOf(0), fresh...)...)
		add(Role{Name: untunedVariant}, r.document, append(fresh, "attribution", "")...)
	}
	for _, variant := range r.study.Variants {
		if variant.Prepares {
			final.Variants = append(final.Variants, variant)
		}
	}
	return &final, err
}

// addComposites adds main, the baselines and the study as written, each scored on the outer folds.
func (r *Searcher) addComposites(add func(Role, *settings.Document, ...string), keysOf func(fold int) []string) error {
	main := *r.Untuned.Variant
	plain := &Study{Variants: []*Variant{&main}}
	if err := plain.addBaselines(r.families); err != nil {
		return err
	}
	isDropped := func(name string) bool { // as unsuited to the recordings
		return !slices.ContainsFunc(r.study.Variants, func(v *Variant) bool { return v.Name == name })
	}
	plain.Variants = slices.DeleteFunc(plain.Variants, func(v *Variant) bool { return isDropped(v.Name) })
	main.Against = slices.DeleteFunc(main.Against, isDropped)
	undamaged, err := with(r.document, "damage", "", "repair", "")
	if err != nil {
		return err
	}
	untuned := &Variant{Role: Role{Name: results.UntunedBaseline, Baseline: true}, document: undamaged}
	main.Against = append(main.Against, untuned.Name)
	for _, whole := range append(plain.Variants, untuned) {
		whole.Composite = true
		add(whole.Role, whole.document, r.confine(Overall, false)...)
		for fold := range r.outer {
			pairs := r.confine(fold, false)
			if whole == &main {
				pairs = append(keysOf(fold), pairs...)
			}
			add(Role{Name: fmt.Sprintf("%s/fold-%d", whole.Name, fold), PartOf: whole.Name}, whole.document, pairs...)
		}
	}
	return nil
}

// Untuned returns the arm that reports the study as written, once a search is over.
func (p *Plan) Untuned() *Arm {
	return p.Arms[slices.IndexFunc(p.Arms, func(arm *Arm) bool { return arm.Name == untunedVariant || arm.Name == results.UntunedBaseline })]
}

var methodNames = map[string]string{
	search.Grid: "A grid search", search.Random: "A random search",
	search.QEA: "A quantum-inspired evolutionary algorithm", search.DQiPSO: "A dynamic quantum-inspired particle swarm (DQiPSO)",
}

// Describe returns sentences on the search and its budget.
func (r *Searcher) Describe() string {
	var varied []string
	for _, p := range r.Parameters {
		var names []string
		for _, choice := range p.extremes() {
			names = append(names, choice.Name)
		}
		values := strings.Join(names, ", ")
		if p.Range != nil {
			if values = strings.Join(names, " to "); p.Range.Log {
				values += ", on a log scale"
			}
		}
		varied = append(varied, fmt.Sprintf("%s (%.200s)", p.Key, values))
	}
	if r.Features {
		varied = append(varied, fmt.Sprintf("the choice among %d features", len(r.Columns)))
	}
	objective := "undamaged " + r.Metric.Name
	if r.Objective.Area {
		objective = "mean " + r.Metric.Name + " over the damage curves"
	}
	text := fmt.Sprintf("%s varied %s. It tried %d candidates, %d in a generation, for the %s %s (replicates for each: %d).",
		methodNames[r.Method], strings.Join(varied, ", "), r.Budget, min(r.Population, r.Budget), cmp.Or(r.Objective.Direction, "highest"), objective, r.replicates())
	switch {
	case !r.Nested():
		return text + " The winner, main, and the untuned study were then run on fresh replicates, which are all that the results show."
	case len(r.outer) == 1:
		return text + " Candidates were cross-validated within the training cases, and only the winner was scored on the test cohort."
	}
	return text + fmt.Sprintf(" Each of %d outer folds had a search of its own, cross-validated within that fold's training cases, and was then predicted by its own winner. "+
		"The baselines and the untuned study were scored on the same folds. A further search on all cases gave the recommended settings, which were not scored.", len(r.outer))
}
