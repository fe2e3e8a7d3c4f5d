package damage_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/expect"
)

// sigmas returns each step's σ, by comparing one factor's changes with those of the same draws at
// a constant σ.
func sigmas(entry, constant damage.Entry, level, constantLevel float64, slowing damage.Slowing) []float64 {
	changes := func(entry damage.Entry, level float64, slowing damage.Slowing) (list []float64) {
		course := start(entry, make(weights, 1), 0)
		lesion := course.Begin(level, slowing)
		for range 8 {
			before := lesion.Factors[0]
			course.Step()
			list = append(list, lesion.Factors[0]/before-1)
		}
		return list
	}
	list := changes(entry, level, slowing)
	for i, change := range changes(constant, constantLevel, damage.Untreated) {
		list[i] *= 0.5 / change
	}
	return list
}

func TestAgeingFollowsItsSchedule(t *testing.T) {
	ageing, constant := damage.Entry{Kind: "ageing", Sigma: 0.1, Growth: 0.01, Onset: 2}, damage.Entry{Kind: "ageing", Sigma: 0.5}
	for name, c := range map[string]struct {
		level   float64
		slowing damage.Slowing
		want    []float64
	}{
		"health":    {0, damage.Untreated, []float64{0.11, 0.12, 0.13, 0.14, 0.15, 0.16, 0.17, 0.18}},
		"disease":   {0.2, damage.Untreated, []float64{0.11, 0.12, 0.33, 0.54, 0.75, 0.96, 1, 1}},
		"slowed":    {0.2, damage.Slowing{From: 4, Pace: 0.5}, []float64{0.11, 0.12, 0.33, 0.54, 0.65, 0.76, 0.87, 0.98}},
		"stopped":   {0.2, damage.Slowing{From: 4}, []float64{0.11, 0.12, 0.33, 0.54, 0.55, 0.56, 0.57, 0.58}},
		"prevented": {0.2, damage.Slowing{}, []float64{0.11, 0.12, 0.13, 0.14, 0.15, 0.16, 0.17, 0.18}},
	} {
		expect.AllNear(t, name, sigmas(ageing, constant, c.level, 0, c.slowing), c.want, 1e-9)
	}
}

func TestSlowingScalesTheDoseOfEachStep(t *testing.T) {
	scramble := damage.Entry{Kind: "scramble"}
	for pace, sigma := range map[float64]float64{0.25: 0.2, 0: 0} {
		slowing := damage.Slowing{From: 3, Pace: pace}
		expect.AllNear(t, "σ", sigmas(scramble, scramble, 0.4, 0.5, slowing), []float64{0.4, 0.4, 0.4, sigma, sigma, sigma, sigma, sigma}, 1e-9)

		course := start(damage.Entry{Kind: "decay"}, make(weights, 1), 0)
		lesion := course.Begin(0.9, slowing)
		for range 8 {
			course.Step()
		}
		left := math.Pow(0.9, 3+5*pace)
		expect.AllNear(t, "decay", []float64{lesion.Scale, lesion.Decayed}, []float64{left, left}, 1e-12)
	}
}

func TestRandomisingNestsItsSynapsesAndTheirValues(t *testing.T) {
	entry, w := damage.Entry{Kind: "randomise"}, make(weights, 5000)
	all, course := start(entry, w, 0).At(5000), start(entry, w, 0)
	for _, count := range []int{7, 300, 0, 20, 5000} {
		if got := course.At(float64(count)); !slices.Equal(got.Redrawn, all.Redrawn[:count]) || !slices.Equal(got.Draws, all.Draws[:count]) {
			t.Errorf("level %d is not the start of the whole", count)
		}
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(all.Redrawn))); len(distinct) != 5000 {
		t.Errorf("%d distinct synapses", len(distinct))
	}
	expect.Near(t, "mean quantile", stat.Mean(all.Draws, nil), 0.5, 4/math.Sqrt(12*5000))
}

func TestCombinedKindsActAsEachDoesAlone(t *testing.T) {
	w := make(weights, 100)
	entry := damage.Entry{Kind: "prune", Levels: levels{0.5, 0.1, 0.3}, Steps: 3, With: []damage.Entry{
		{Kind: "neuron-loss", Levels: levels{0.2, 0.6, 0.4}}, {Kind: "scramble", Levels: levels{0.25}},
		{Kind: "decay", Levels: levels{0.5}}, {Kind: "sensitivity", Levels: levels{2, 3, 4}},
	}}
	expect.Must(t, entry.Resolve())
	if want := "prune+neuron-loss+scramble@0.25+decay@0.5+sensitivity"; entry.Name != want {
		t.Errorf("it is called %q, want %q", entry.Name, want)
	}
	course := start(entry, w, 0)
	for _, c := range []struct{ pruned, lost, sensitivity float64 }{{0.1, 0.6, 3}, {0.3, 0.4, 4}, {0.5, 0.2, 2}} {
		want := start(damage.Entry{Kind: "scramble", Steps: 3}, w, 0).At(0.25)
		want.Cut, want.Lost = start(damage.Entry{Kind: "prune"}, w, 0).At(c.pruned).Cut, start(damage.Entry{Kind: "neuron-loss"}, w, 0).At(c.lost).Lost
		want.Scale, want.Decayed, want.Sensitivity = 0.125, 0.125, c.sensitivity
		if got := course.At(c.pruned); !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: got %+v, want %+v", c, got, want)
		}
	}
}
