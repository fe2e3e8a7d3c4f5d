package cube

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/random"
)

func TestTheDefaultWiringFollowsItsRule(t *testing.T) {
	c := build(t, "", nil, electrodes(clinical))
	near := func(neuron int) (count int) {
		for other := range c.Neurons {
			if other != neuron && c.distance(neuron, other) <= 2.5 {
				count++
			}
		}
		return count
	}
	var pairs, inputPairs int
	for neuron := range c.Neurons {
		pairs += near(neuron)
	}
	for _, site := range c.Sites {
		inputPairs += 2 * near(site)
	}
	for replicate := range 3 {
		w := wire(t, c, replicate)
		if local := int(w.Starts[c.Neurons]); local != pairs/2 || c.Synapses-local != inputPairs/2 || w.Delays != nil {
			t.Fatalf("%d and %d links among %d and %d pairs", local, c.Synapses-local, pairs, inputPairs)
		}
		if inhibitory := len(slices.DeleteFunc(slices.Clone(w.Inhibitory), func(is bool) bool { return !is })); inhibitory != 305 {
			t.Errorf("%d of 1524 neurons inhibit", inhibitory)
		}
		var sums, counts [2]float64
		eachSynapse(w, func(source, target, k int) {
			sort, gain := 0, 0.1
			if source >= c.Neurons {
				sort, gain, source = 1, 0.5, c.Sites[(source-c.Neurons)/2]
			}
			distance := c.distance(source, target)
			uniform := math.Abs(float64(w.Weights[k])) * distance / gain
			if distance > 2.5 || uniform <= 0 || uniform > 1+1e-6 {
				t.Fatalf("weight %g at distance %g", w.Weights[k], distance)
			}
			sums[sort], counts[sort] = sums[sort]+uniform, counts[sort]+1
		})
		for sort, count := range counts {
			if mean := sums[sort] / count; math.Abs(mean-0.5) > 4/math.Sqrt(12*count) {
				t.Errorf("the mean of %g uniform draws is %g", count, mean)
			}
		}
	}
}

func TestEveryPairIsEquallyLikely(t *testing.T) {
	const replicates = 4000
	c := build(t, "cube: {kind: grid, size: [2, 2, 2]}, wiring: {probability: 0.25, inhibitory: 0.25}", nil, Feed{})
	var counts [8][8]float64 // with inhibition on the diagonal
	for replicate := range replicates {
		w := wire(t, c, replicate)
		eachSynapse(w, func(source, target, _ int) { counts[source][target]++ })
		for neuron, inhibits := range w.Inhibitory {
			if inhibits {
				counts[neuron][neuron]++
			}
		}
	}
	for source, row := range counts {
		for target, count := range row {
			if math.Abs(count-replicates*0.25) > 4*math.Sqrt(replicates*0.25*0.75) {
				t.Errorf("%d to %d was drawn %g times", source, target, count)
			}
		}
	}
}

func TestRecurrentWiringDependsOnlyOnTheReplicate(t *testing.T) {
	c := build(t, "", nil, electrodes(clinical))
	first, bare := wire(t, c, 0), wire(t, build(t, "", nil, Feed{}), 0)
	if n := len(bare.Targets); !slices.Equal(first.Targets[:n], bare.Targets) || !slices.Equal(first.Weights[:n], bare.Weights) {
		t.Error("the inputs changed the recurrent links")
	}
	if !c.Random || !reflect.DeepEqual(first, wire(t, c, 0)) || slices.Equal(first.Targets, wire(t, c, 1).Targets) {
		t.Error("a replicate must repeat itself and differ from the next")
	}
}

func TestScatteredPointsAreWiredAsTheLatticeIs(t *testing.T) {
	brain := build(t, "cube: {spacing_mm: 12.3}, wiring: {radius: 2}", nil, Feed{Lines: 5})
	var table strings.Builder
	for _, p := range brain.Positions {
		fmt.Fprintf(&table, "%g,%g,%g\n", p[0], p[1], p[2])
	}
	points := build(t, "cube: {kind: coordinates, file: p.csv}, wiring: {radius: 2}", folder{"p.csv": table.String()}, Feed{Lines: 5})
	if !slices.Equal(wire(t, brain, 0).Targets, wire(t, points, 0).Targets) {
		t.Errorf("%s\n%s", brain.Describe(), points.Describe())
	}
}

func TestDelaysFollowDistance(t *testing.T) {
	c := build(t, "cube: {kind: grid, size: [7, 1, 1]}, wiring: {radius: 5, probability: 1, speed: 2}", nil, Feed{})
	if w := wire(t, c, 0); !slices.Equal(w.Delays[:w.Starts[1]], []uint8{1, 1, 2, 2, 3}) {
		t.Errorf("delays %v", w.Delays)
	}
}

func TestNoCubeHasOnlyInputs(t *testing.T) {
	c := build(t, "cube: none", nil, Feed{Lines: 6})
	if w := wire(t, c, 0); w.Neurons != 0 || w.Inputs != 6 || c.Random {
		t.Errorf("%+v", w)
	}
}

func BenchmarkBrain(b *testing.B) {
	for _, spacing := range []string{"10", "1"} {
		model := "cube: {spacing_mm: " + spacing + "}"
		b.Run("build/"+spacing+"mm", func(b *testing.B) {
			for b.Loop() {
				build(b, model, nil, electrodes(clinical))
			}
		})
		b.Run("wire/"+spacing+"mm", func(b *testing.B) {
			c := build(b, model, nil, electrodes(clinical))
			for b.Loop() {
				c.Wire(random.Replicate(1, 0))
			}
			b.ReportMetric(float64(c.Synapses), "synapses")
		})
	}
}
