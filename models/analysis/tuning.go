package analysis

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lesionlab/lesionlab/models/results"
	optimisers "github.com/lesionlab/lesionlab/models/search"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/stats"
	"github.com/lesionlab/lesionlab/models/study"
)

// tuning replays a study's search from its stored trials, a generation of every scope in a round.
type tuning struct {
	*study.Searcher
	found  results.Search
	scopes []*scope
	// rounds counts those that have been scored, and pending is the candidates of the next.
	rounds  int
	pending []pending
}

// scope is one of the independent searches.
type scope struct {
	optimisers.Optimiser
	fold  int
	trail results.Trail
	// seen holds every candidate so far, by the keys that it sets.
	seen map[string]*results.Candidate
}

type pending struct {
	arm       *study.Arm
	candidate *results.Candidate
}

func newTuning(searcher *study.Searcher) (*tuning, error) {
	t := &tuning{Searcher: searcher}
	t.found = results.Search{Methods: t.Describe(), Objective: t.Metric, Area: t.Objective.Area, Lowest: t.Lowest, Features: t.Columns}
	for _, parameter := range t.Parameters {
		t.found.Keys = append(t.found.Keys, parameter.Key)
	}
	for _, fold := range t.Scopes {
		optimiser, err := t.Optimiser(fold)
		if err != nil {
			return nil, err
		}
		t.scopes = append(t.scopes, &scope{Optimiser: optimiser, fold: fold, seen: map[string]*results.Candidate{}})
	}
	t.advance()
	return t, nil
}

// advance goes on to the next generation that has something new to run, if any has.
func (t *tuning) advance() {
	for t.pending = nil; t.scopes[0].Ask() != nil; t.tell() {
		for _, s := range t.scopes {
			for _, asked := range s.Ask() {
				candidate, keys := t.Spell(asked)
				if s.seen[fmt.Sprintf("%q", keys)] != nil {
					continue
				}
				s.seen[fmt.Sprintf("%q", keys)] = &candidate
				if arm, err := t.Candidate(fmt.Sprint("candidate/", len(t.pending)), s.fold, asked); err != nil {
					candidate.Problem = err.Error()
				} else {
					t.pending = append(t.pending, pending{arm, &candidate})
				}
			}
		}
		if len(t.pending) > 0 {
			return
		}
	}
}

// tell closes a generation whose candidates all have their outcomes.
func (t *tuning) tell() {
	for _, s := range t.scopes {
		var generation []results.Candidate
		var scores []float64
		for _, asked := range s.Ask() {
			_, keys := t.Spell(asked)
			candidate, score := *s.seen[fmt.Sprintf("%q", keys)], math.NaN()
			if candidate.Score != nil {
				if score = *candidate.Score; t.Lowest {
					score = -score
				}
			}
			if t.found.Beats(candidate, s.trail.Winner) {
				s.trail.Winner = candidate
			}
			generation, scores = append(generation, candidate), append(scores, score)
		}
		s.trail.Generations = append(s.trail.Generations, generation)
		s.Tell(scores)
	}
}

// replay scores rounds until that many are finished, or the search is over. After an error it can
// be called again.
func (t *tuning) replay(finished int, load Loader) error {
	for ; t.rounds < finished && len(t.pending) > 0; t.rounds++ {
		for _, p := range t.pending {
			values, err := objectiveOf(&t.found, p.arm, load)
			if err != nil {
				return err
			}
			if mean := stat.Mean(values, nil); math.IsNaN(mean) {
				p.candidate.Problem = "it diverged, or failed while it ran"
			} else {
				// Rounding keeps the choice between equals from turning on the order of a sum.
				p.candidate.Score = new(math.Round(mean*1e9) / 1e9)
			}
		}
		t.tell()
		t.advance()
	}
	return nil
}

// objectiveOf returns each replicate's objective. A censored time counts as its limit.
func objectiveOf(found *results.Search, arm *study.Arm, load Loader) ([]float64, error) {
	if found.Area {
		curves, err := curvesOf(arm, load)
		return curves.area.means(), err
	}
	healthy := &arm.Conditions[0]
	trials, err := load(arm, healthy)
	if err != nil {
		return nil, err
	}
	values := trials.Values[healthy.Shape.Find(found.Objective.Name)]
	for i := 0; found.Objective.Time && i < len(values); i++ {
		values[i] = math.Abs(values[i])
	}
	return values, nil
}

func (t *tuning) round() (*study.Plan, error) {
	arms := make([]*study.Arm, len(t.pending))
	for i, p := range t.pending {
		arms[i] = p.arm
	}
	return t.Round(arms)
}

func (t *tuning) final() (*study.Study, error) {
	found := t.found
	var winners []optimisers.Candidate
	for _, s := range t.scopes {
		if s.trail.Winner.Score == nil {
			return nil, settings.Problemf("search", "every candidate was invalid or diverged; try one of them with --set and without the search, to see why")
		}
		best, _ := s.Best()
		if winners = append(winners, best); s.fold == study.Overall {
			found.Overall = &s.trail
		} else {
			found.Folds = append(found.Folds, s.trail)
		}
	}
	return t.Final(winners, &found)
}

// addSearch sets what a search found beside its worth on cases or replicates that it never saw.
func (a *analysis) addSearch() error {
	found, main := *a.plan.Search.Found, a.plan.Arms[0]
	a.findings.Search, a.arm, a.held = &found, main, map[results.Condition]*measured{}
	a.resampler = stats.NewResampler(main.Seed, main.Replicates)
	var values [][]float64
	var samples []stats.Sample
	for _, arm := range []*study.Arm{main, a.plan.Untuned()} {
		own, err := objectiveOf(&found, arm, a.load)
		if err != nil {
			return err
		} else if own == nil { // baselines are not damaged, so they have no area
			break
		}
		sample := a.resampler.Samples([][]float64{own})[0]
		if healthy := &arm.Conditions[0]; !found.Area {
			m, err := a.measure(healthy.Names)
			if err != nil {
				return err
			}
			sample = m.samples[healthy.Shape.Find(found.Objective.Name)]
		}
		values, samples = append(values, own), append(samples, sample)
	}
	if found.Tuned = intervalOf(samples[0], found.Objective); len(samples) < 2 {
		return nil
	}
	found.Untuned = intervalOf(samples[1], found.Objective)
	if slices.ContainsFunc(samples, stats.Sample.IsOverUnits) {
		found.Gain = samples[0].Minus(samples[1]).Interval()
	} else {
		found.Gain = a.resampler.Differences(values[:1], values[1:])[0].Interval()
	}
	return nil
}
