// Package search proposes parameters and feature masks, a generation at a time.
//
// What an optimiser asks depends only on its arguments and the scores it was told, with the same
// bits on every processor, so a search resumes by telling a new one the stored scores.
package search

import (
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/models/random"
)

// The methods of search.
const (
	Grid   = "grid"
	Random = "random"
	QEA    = "qea"
	DQiPSO = "dqipso"
)

// The limits of a search.
const (
	MostPopulation = 1000
	MostCandidates = 100_000
	MostFeatures   = 10_000
)

// Optimiser is a search in progress.
type Optimiser interface {
	// Ask returns the candidates of the current generation, which may repeat earlier ones, or nil
	// when the search is over. Until Tell, it returns the same ones.
	Ask() []Candidate
	// Tell takes a score for each candidate asked. Higher is better, and NaN is worst.
	Tell(scores []float64)
	// Best returns the first candidate to have reached the highest score, which is −Inf before Tell.
	Best() (Candidate, float64)
	// Budget returns the number of candidates in the whole search.
	Budget() int
}

// strategy is what differs between methods.
type strategy interface {
	propose() []Candidate
	learn(generation []scored)
}

type scored struct {
	Candidate
	score float64
}

type optimiser struct {
	strategy     strategy
	budget, told int
	asked        []Candidate
	best         scored
}

// New starts a search. A grid visits all its points, population at a time, whatever generations is.
func New(method string, space Space, population, generations int, stream random.Stream) (Optimiser, error) {
	if err := space.check(); err != nil {
		return nil, err
	}
	if population < 1 || population > MostPopulation {
		return nil, fmt.Errorf("the population must be from 1 to %d, not %d", MostPopulation, population)
	}
	if most := MostCandidates / population; method != Grid && (generations < 1 || generations > most) {
		return nil, fmt.Errorf("a population of %d can have from 1 to %d generations, not %d", population, most, generations)
	}
	o := &optimiser{budget: population * generations, best: scored{score: math.Inf(-1)}}
	switch method {
	case Grid:
		g, err := newGrid(space, population)
		if err != nil {
			return nil, err
		}
		o.strategy, o.budget = g, g.size
	case Random:
		o.strategy = &sampler{space, population, stream}
	case QEA:
		o.strategy = newEvolution(space, population, stream)
	case DQiPSO:
		o.strategy = newSwarm(space, population, stream)
	default:
		return nil, fmt.Errorf("%q is not a method of search; use %s, %s, %s or %s", method, Grid, Random, QEA, DQiPSO)
	}
	return o, nil
}

func (o *optimiser) Ask() []Candidate {
	if o.asked == nil && o.told < o.budget {
		o.asked = o.strategy.propose()
	}
	return o.asked
}

func (o *optimiser) Tell(scores []float64) {
	if len(scores) == 0 || len(scores) != len(o.asked) {
		panic(fmt.Sprintf("search: told %d scores for %d candidates", len(scores), len(o.asked)))
	}
	generation := make([]scored, len(scores))
	for i, score := range scores {
		if math.IsNaN(score) {
			score = math.Inf(-1)
		}
		generation[i] = scored{o.asked[i], score}
	}
	if best := generation[fittest(generation)]; o.told == 0 || best.score > o.best.score {
		o.best = best
	}
	o.strategy.learn(generation)
	o.asked, o.told = nil, o.told+len(scores)
}

func (o *optimiser) Best() (Candidate, float64) { return o.best.Candidate, o.best.score }

func (o *optimiser) Budget() int { return o.budget }

// fittest returns the place of the first of the highest scores.
func fittest(generation []scored) int {
	best := 0
	for i := range generation {
		if generation[i].score > generation[best].score {
			best = i
		}
	}
	return best
}
