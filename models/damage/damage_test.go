package damage_test

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/random"
)

type weights []float32

func (w weights) Weights(int) []float32 { return w }

func subject(w weights, replicate int) damage.Subject {
	return damage.Subject{Among: w, Source: random.Replicate(1, replicate)}
}

// start damages a paired network with as many neurons as synapses, and two biases.
func start(entry damage.Entry, w weights, replicate int) *damage.Course {
	course := damage.NewCourse(&entry, damage.Layout{Synapses: len(w), Paired: true, Biases: 2, Neurons: len(w)})
	course.Start(subject(w, replicate))
	return course
}

func removed(lesion *damage.Lesion) []uint32 {
	return slices.Concat(lesion.Cut, lesion.CutOneWay, lesion.Lost)
}

var removals = []damage.Entry{
	{Kind: "prune"}, {Kind: "prune", Directed: true}, {Kind: "neuron-loss"},
	{Kind: "prune", Order: "weakest"}, {Kind: "prune", Order: "strongest", Directed: true},
}

func TestCountsRoundHalfUp(t *testing.T) {
	for _, c := range []struct {
		entry damage.Entry
		want  [3]int
	}{
		{damage.Entry{Kind: "prune"}, [3]int{221, 0, 0}}, // 220.5
		{damage.Entry{Kind: "prune", Directed: true}, [3]int{0, 441, 0}},
		{damage.Entry{Kind: "neuron-loss"}, [3]int{0, 0, 221}},
	} {
		lesion := start(c.entry, make(weights, 630), 0).At(0.35)
		if got := [3]int{len(lesion.Cut), len(lesion.CutOneWay), len(lesion.Lost)}; got != c.want {
			t.Errorf("%+v removes %v pairs, halves and neurons, want %v", c.entry, got, c.want)
		}
	}
}

func drawWeights(t *rapid.T) weights {
	weight := rapid.OneOf(rapid.Float32(), rapid.SampledFrom([]float32{0, float32(math.Copysign(0, -1)), 1, -1, 3}))
	return rapid.SliceOfN(weight, 1, 300).Draw(t, "weights")
}

func TestLevelsNestInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entry, w := rapid.SampledFrom(removals).Draw(t, "entry"), drawWeights(t)
		whole := removed(start(entry, w, 0).At(1))
		for i, element := range slices.Sorted(slices.Values(whole)) {
			if int(element) != i {
				t.Fatalf("level 1 removes %v, which is not each element once", whole)
			}
		}
		course := start(entry, w, 1)
		course.At(0.5)
		course.Start(subject(w, 0))
		previous := math.MaxInt
		for _, level := range rapid.SliceOfN(rapid.Float64Range(0, 1), 1, 6).Draw(t, "levels") {
			lesion := course.At(level)
			got := removed(lesion)
			if !slices.Equal(got, whole[:len(got)]) || math.Abs(float64(len(got))-level*float64(len(whole))) > 0.5001 {
				t.Fatalf("level %g removes %v of %v", level, got, whole)
			}
			if lesion.Deepens && len(got) < previous {
				t.Fatalf("level %g claims to deepen a lesion that it does not contain", level)
			}
			previous = len(got)
		}
	})
}

func TestOrderedPruningFollowsAbsoluteWeight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWeights(t)
		entry := damage.Entry{Kind: "prune", Order: rapid.SampledFrom([]string{"weakest", "strongest"}).Draw(t, "order"), Directed: rapid.Bool().Draw(t, "directed")}
		order := removed(start(entry, w, 0).At(1))
		if entry.Order == "strongest" {
			slices.Reverse(order)
		}
		strength := func(element uint32) float64 { return math.Abs(float64(w[int(element)*len(w)/len(order)])) }
		if !slices.IsSortedFunc(order, func(a, b uint32) int { return cmp.Compare(strength(a), strength(b)) }) {
			t.Fatalf("%v is not in order", order)
		}
	})
}

func TestEqualElementsAreEquallyLikelyToGo(t *testing.T) {
	const replicates = 4000
	for _, entry := range removals {
		w := weights{2, -2, 2, 2, -2, -2, 2, -2}
		shares := make([]float64, len(removed(start(entry, w, 0).At(1))))
		for replicate := range replicates {
			for _, element := range removed(start(entry, w, replicate).At(0.25)) {
				shares[element] += 1.0 / replicates
			}
		}
		expect.AllNear(t, fmt.Sprintf("%+v", entry), shares, slices.Repeat([]float64{0.25}, len(shares)), 4*math.Sqrt(0.25*0.75/replicates))
	}
}

func TestScramblingAccumulatesVariance(t *testing.T) {
	for _, steps := range []int{1, 10} {
		lesion := start(damage.Entry{Kind: "scramble", Steps: steps}, make(weights, 400_000), 0).At(0.3)
		mean, variance := stat.MeanVariance(lesion.Factors, nil)
		want := math.Pow(1+0.2911*0.3*0.3, float64(steps)) - 1
		expect.Near(t, "mean factor", mean*lesion.Scale, 1, 4*math.Sqrt(want/400_000))
		expect.Near(t, "variance", variance, want, 0.02*want)
		if len(lesion.Factors) != 400_002 || len(lesion.Cut)+len(lesion.CutOneWay)+len(lesion.Lost) > 0 {
			t.Errorf("want a factor for each synapse and bias, and no removal; got %d factors", len(lesion.Factors))
		}
	}
}

func TestLongScramblingKeepsItsDriftInTheScale(t *testing.T) {
	const steps, sigma = 2000, 0.5
	drift, mass := 0.0, 0.0
	for z := -0.9995; z < 1; z += 0.001 {
		drift, mass = drift+math.Log1p(sigma*z)*math.Exp(-z*z/2), mass+math.Exp(-z*z/2)
	}
	lesion := start(damage.Entry{Kind: "scramble", Steps: steps}, make(weights, 2000), 0).At(sigma)
	logs := make([]float64, len(lesion.Factors))
	for i, factor := range lesion.Factors {
		logs[i] = math.Log(factor) + math.Log(lesion.Scale)
	}
	mean, deviation := stat.MeanStdDev(logs, nil)
	expect.Near(t, "mean log factor", mean, steps*drift/mass, 4*deviation/math.Sqrt(float64(len(logs))))
}

func TestScalingStartsFromHealthAtEachLevel(t *testing.T) {
	for _, entry := range []damage.Entry{{Kind: "scramble", Steps: 300}, {Kind: "decay", Steps: 3}} {
		used := start(entry, make(weights, 20), 0)
		used.At(0.2)
		if got, want := used.At(0.5), start(entry, make(weights, 20), 0).At(0.5); !reflect.DeepEqual(got, want) {
			t.Errorf("%s after another level gives %+v, but alone %+v", entry.Kind, got, want)
		}
	}
	if scale := start(damage.Entry{Kind: "decay", Steps: 3}, nil, 0).At(0.5).Scale; scale != 0.125 {
		t.Errorf("three halvings scale by %g", scale)
	}
}
