package attribution_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/attribution"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
)

// gloves is the glove game: element 0 pairs with 1 or 2 for a worth of 1. The last element is
// worth 0.25 on its own, the others nothing, and 0.125 is there with no elements at all.
type gloves struct {
	family.Networks
	count int
}

func (g gloves) Evaluate(_ context.Context, lesions []*damage.Lesion, _ *repair.Entry, scores []float64) error {
	for r, lesion := range lesions {
		has := func(element int) bool {
			return !slices.Contains(slices.Concat(lesion.Cut, lesion.Lost), uint32(element))
		}
		worth := 0.125
		if has(0) && (has(1) || has(2)) {
			worth++
		}
		if has(g.count - 1) {
			worth += 0.25
		}
		scores[2*r+1] = worth
	}
	return nil
}

func (gloves) Weights(int) []float32 { return []float32{1, -4, 0, 2, 3, 100} }

func game(count, replicates int) attribution.Subjects {
	return attribution.Subjects{Networks: gloves{count: count}, Seed: 1, Replicates: family.Span{End: replicates}, Profile: &family.Profile{
		Metrics: []results.Metric{{}, {Headline: true}}, Networks: 1,
		Layout: damage.Layout{Synapses: count, Biases: 1, Neurons: count},
		Atlas:  family.Atlas{Ends: func(synapse int) (from, to int) { return synapse - 1, synapse }},
	}}
}

func shapleyValues(count int) []float64 {
	return slices.Concat([]float64{2.0 / 3, 1.0 / 6, 1.0 / 6}, make([]float64, count-4), []float64{0.25})
}

func TestExactValuesOfTheGloveGame(t *testing.T) {
	for _, c := range []struct {
		method, elements string
		want             []float64
	}{
		{"shapley", "synapses", shapleyValues(5)},
		{"shapley", "neurons", shapleyValues(16)},
		{"single-lesion", "neurons", []float64{1, 0, 0, 0, 0.25}},
		{"saliency", "synapses", []float64{0.1, 0.4, 0, 0.2, 0.3}},
		{"saliency", "neurons", []float64{5.0 / 19, 4.0 / 19, 2.0 / 19, 5.0 / 19, 3.0 / 19}},
	} {
		computed, err := attribution.Compute(t.Context(), game(len(c.want), 2), attribution.NewRequest(c.method, c.elements, 0))
		expect.Must(t, err)
		got := computed[1]
		expect.AllNear(t, c.method+" of "+c.elements, got.Values, c.want, 1e-12)
		expect.AllNear(t, "intact, empty, largest error", []float64{got.Intact, got.Empty, slices.Max(got.StandardErrors)}, []float64{1.375, 0.125, 0}, 0)
	}
}

func TestSampledValuesLieWithinTheirStandardErrors(t *testing.T) {
	const count, replicates, orders = 17, 400, 200
	computed, err := attribution.Compute(t.Context(), game(count, replicates), attribution.NewRequest("shapley", "synapses", orders))
	expect.Must(t, err)
	want, coverage, meanError := shapleyValues(count), make([]float64, 3), 0.0
	for _, got := range computed {
		if math.Abs(got.Values[0]+got.Values[1]+got.Values[2]-1) > 1e-12 || !slices.Equal(got.Values[3:], want[3:]) || slices.Max(got.StandardErrors[3:]) > 0 {
			t.Fatalf("the gloves should share 1, and the rest be exact: %+v", got)
		}
		for element := range coverage {
			if math.Abs(got.Values[element]-want[element]) <= 1.96*got.StandardErrors[element] {
				coverage[element] += 1.0 / replicates
			}
		}
		meanError += got.StandardErrors[0] / replicates
	}
	expect.AllNear(t, "coverage", coverage, []float64{0.95, 0.95, 0.95}, 4*math.Sqrt(0.95*0.05/replicates))
	expect.Near(t, "standard error", meanError, math.Sqrt(2.0/9/orders), 0.0005)
}

func TestProtectionTakesTheTopOfItsRanking(t *testing.T) {
	const replicates = 1000
	for by, want := range map[string][]float64{
		"saliency":      {0, 1, 0, 1, 1},
		"single-lesion": {1, 1.0 / 3, 1.0 / 3, 1.0 / 3, 1}, // ties go at random
		"shapley":       {1, 0.5, 0.5, 0, 1},
		"random":        {0.6, 0.6, 0.6, 0.6, 0.6},
	} {
		protected, err := attribution.Protected(t.Context(), game(5, replicates), &repair.Entry{Kind: repair.Protect, Share: 0.6, By: by, Elements: repair.Synapses})
		expect.Must(t, err)
		shares := make([]float64, 5)
		for _, network := range protected {
			for element, spared := range network {
				if spared {
					shares[element] += 1.0 / replicates
				}
			}
		}
		expect.AllNear(t, by, shares, want, 4*math.Sqrt(0.25/replicates))
	}
}

func TestSaliencyFollowsEachReplicatesWiring(t *testing.T) {
	subjects := game(5, 0)
	subjects.Replicates = family.Span{First: 2, End: 4}
	hubs := map[random.Source]int{random.Replicate(1, 2): 4, random.Replicate(1, 3): 1}
	subjects.Profile.Atlas, subjects.Profile.Rewired = family.Atlas{}, func(source random.Source) family.Atlas {
		return family.Atlas{Ends: func(int) (from, to int) { return -1, hubs[source] }}
	}
	request := attribution.NewRequest("saliency", "neurons", 0)
	expect.Must(t, request.Check(subjects.Profile))
	computed, err := attribution.Compute(t.Context(), subjects, request)
	expect.Must(t, err)
	protected, err := attribution.Protected(t.Context(), subjects, &repair.Entry{Kind: repair.Protect, Share: 0.2, By: "saliency", Elements: repair.Neurons})
	expect.Must(t, err)
	for r, hub := range []int{4, 1} {
		if computed[r].Values[hub] != 1 || !protected[r][hub] {
			t.Errorf("replicate %d has saliency %v and protects %v, but its hub is %d", r, computed[r].Values, protected[r], hub)
		}
	}
}
