package search_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/search"
)

func start(t *testing.T, method string, space search.Space, population, generations, seed int) search.Optimiser {
	t.Helper()
	o, err := search.New(method, space, population, generations, random.Replicate(1, seed).Stream(random.For("search")))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// step scores one generation, and returns it.
func step(o search.Optimiser, score func(search.Candidate) float64) []search.Candidate {
	asked := o.Ask()
	if asked != nil {
		scores := make([]float64, len(asked))
		for i, candidate := range asked {
			scores[i] = score(candidate)
		}
		o.Tell(scores)
	}
	return asked
}

func finish(o search.Optimiser, score func(search.Candidate) float64) (all []search.Candidate) {
	for asked := step(o, score); asked != nil; asked = step(o, score) {
		all = append(all, asked...)
	}
	return all
}

func ones(c search.Candidate) (count float64) {
	for _, kept := range c.Mask {
		if kept {
			count++
		}
	}
	return count
}

func TestQEASolvesOneMax(t *testing.T) {
	var needed []int
	for seed := range 20 {
		o, generations := start(t, search.QEA, search.Space{Features: 100}, 10, 500, seed), 0
		for best := 0.0; best < 100; _, best = o.Best() {
			if generations++; step(o, ones) == nil {
				t.Fatalf("seed %d reached only %g in 500 generations", seed, best)
			}
		}
		needed = append(needed, generations)
	}
	slices.Sort(needed)
	t.Log("generations:", needed)
}

var mixed = []search.Parameter{{Choices: 3}, {Low: -1, High: 0.12345}, {Low: 1e-4, High: 10, Log: true}, {Low: 1, High: 4, Whole: true}}

func TestSearchesKeepTheirBoundsAndTheirBestAndReplay(t *testing.T) {
	rugged := func(c search.Candidate) float64 {
		if c.Values[0] == 1 {
			return math.NaN()
		}
		return math.Mod(1000*c.Values[2], 1) - ones(c)
	}
	for _, method := range []string{search.Grid, search.Random, search.QEA, search.DQiPSO} {
		for _, features := range []int{0, 1, 3} {
			if method == search.Grid && features > 0 {
				continue
			}
			space := search.Space{Parameters: mixed, Features: features, Relevance: make([]float64, features)}
			o, highest := start(t, method, space, 7, 30, 0), math.Inf(-1)
			var all []search.Candidate
			for peeked := o.Ask(); peeked != nil; peeked = o.Ask() {
				for _, c := range step(o, rugged) {
					if all = append(all, c); rugged(c) > highest {
						highest = rugged(c)
					}
					v := c.Values
					if !slices.Contains([]float64{0, 1, 2}, v[0]) || v[1] < -1 || v[1] > 0.12345 || v[2] < 1e-4 || v[2] > 10 ||
						!slices.Contains([]float64{1, 2, 3, 4}, v[3]) || len(c.Mask) != features || features > 0 && ones(c) == 0 {
						t.Fatalf("%s asked for %v", method, c)
					}
				}
				if best, score := o.Best(); score != highest || rugged(best) != highest {
					t.Fatalf("%s holds %v at %g as best, after a score of %g", method, best, score, highest)
				}
			}
			if again := finish(start(t, method, space, 7, 30, 0), rugged); len(all) != o.Budget() || !reflect.DeepEqual(all, again) {
				t.Errorf("%s asked for %d candidates of %d, or for others when replayed", method, len(all), o.Budget())
			}
		}
	}
}

func TestGridVisitsEveryPointOnce(t *testing.T) {
	space := search.Space{Parameters: []search.Parameter{{Low: 1, High: 2, Whole: true}, {Low: 0.01, High: 1, Log: true}}}
	var got, want [][]float64
	for _, c := range finish(start(t, search.Grid, space, 4, 0, 0), ones) {
		got = append(got, c.Values)
	}
	for _, whole := range []float64{1, 2} {
		for _, ratio := range []float64{0.01, 0.0316, 0.1, 0.316, 1} {
			want = append(want, []float64{whole, ratio})
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLearningMethodsFindTheTopOfAHill(t *testing.T) {
	space := search.Space{Parameters: slices.Repeat([]search.Parameter{{High: 1}}, 5)}
	meanBest := func(method string) (mean float64) {
		for seed := range 10 {
			o := start(t, method, space, 10, 100, seed)
			finish(o, func(c search.Candidate) (height float64) {
				for _, value := range c.Values {
					height -= math.Abs(value - 0.3)
				}
				return height
			})
			_, best := o.Best()
			mean += best / 10
		}
		return mean
	}
	for _, method := range []string{search.QEA, search.DQiPSO} {
		if got, blind := meanBest(method), meanBest(search.Random); got <= blind {
			t.Errorf("%s reached %g, and random search %g", method, got, blind)
		}
	}
}

func TestEmbeddingParticlesTakeOneStepInEachGeneration(t *testing.T) {
	o := start(t, search.DQiPSO, search.Space{Features: 4, Relevance: []float64{4, 3, 2, 1}}, 5, 4, 0)
	text := func(c search.Candidate) (bits string) {
		for _, kept := range c.Mask {
			bits += map[bool]string{false: "0", true: "1"}[kept]
		}
		return bits
	}
	var adding, removing []string
	for range 4 {
		asked := step(o, func(c search.Candidate) float64 { // the first and third features help
			return 2*ones(search.Candidate{Mask: []bool{c.Mask[0], c.Mask[2]}}) - ones(c)
		})
		adding, removing = append(adding, text(asked[2])), append(removing, text(asked[3]))
	}
	if got := strings.Join(append(adding, removing...), " "); got != "1000 1100 1010 1011 1111 1110 1100 1010" {
		t.Errorf("the walks were %s", got)
	}
}

func TestImpossibleSearchesAreRefused(t *testing.T) {
	one := func(p search.Parameter) search.Space { return search.Space{Parameters: []search.Parameter{p}} }
	for phrase, c := range map[string]struct {
		method     string
		space      search.Space
		population int
	}{
		"not a method":           {"anneal", search.Space{Features: 2}, 1},
		"needs a parameter":      {search.QEA, search.Space{}, 1},
		"population must":        {search.QEA, search.Space{Features: 2}, 0},
		"1 to 100 generations":   {search.QEA, search.Space{Features: 2}, 1000},
		"cannot select features": {search.Grid, search.Space{Features: 2}, 1},
		"more than the limit":    {search.Grid, search.Space{Parameters: slices.Repeat(mixed, 40)}, 1},
		"must rise":              {search.Random, one(search.Parameter{Low: 1, High: 1}), 1},
		"above 0":                {search.Random, one(search.Parameter{High: 1, Log: true}), 1},
		"whole ends":             {search.Random, one(search.Parameter{High: 1.5, Whole: true}), 1},
	} {
		if _, err := search.New(c.method, c.space, c.population, 101, random.Stream{}); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want an error with %q", err, phrase)
		}
	}
}
