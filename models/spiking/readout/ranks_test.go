package readout

import (
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

func TestRankOrderOfFourInputs(t *testing.T) {
	forward, reversed := sample(4, []uint32{0}, []uint32{0, 1}, []uint32{2, 3}), []uint32{3, 2, 1, 0}
	r := respond(t, Settings{Kind: ESNN, Mod: 0.8}, forward)
	expectClose(t, "weights", r.vectors.Row(0), 1, 0.8, 0.64, 0.512)
	expectClose(t, "PSPmax", r.peaks, 2.311744)
	potential := []float64{0}
	newRace(r.evolve(first(1), []int{0}), 1).runRanks(potential, reversed, r.ranker.powers)
	expectClose(t, "reversed", []float64{potential[0] * r.peaks[0]}, 2.048)
}

func TestDriftOfThreeSynapses(t *testing.T) {
	a := sample(3, []uint32{0}, []uint32{0, 1}, []uint32{0}, nil)
	expectClose(t, "both ways", respond(t, Settings{Kind: DeSNN, DriftDown: 0.005}, a).Vectors().Values, 1.005, 0.79, 0)
	expectClose(t, "upward", respond(t, Settings{Kind: DeSNN}, a).Vectors().Values, 1.01, 0.8, 0)
	expectClose(t, "PSPmax", respond(t, Settings{Kind: DeSNNm}, a).peaks, 3*1.01+0.8)
}

// plainWeights visits every synapse at every step.
func plainWeights(a *engine.Activity, mod, up, down float64) []float64 {
	weights, started, rank := make([]float64, a.Neurons), make([]bool, a.Neurons), 0.0
	for step := range a.Steps() {
		for neuron := range weights {
			switch fires := slices.Contains(a.At(step), uint32(neuron)); {
			case fires && !started[neuron]:
				weights[neuron], started[neuron] = math.Pow(mod, rank), true
				rank++
			case fires:
				weights[neuron] = min(weights[neuron]+up, 2)
			case started[neuron]:
				weights[neuron] = max(weights[neuron]-down, 0)
			}
		}
	}
	return weights
}

func TestDriftEqualsItsStepByStepDefinition(t *testing.T) {
	stream := newStream()
	for _, drift := range [][2]float64{{0.005, 0}, {0.2, 0}, {0.005, 0.005}, {0.3, 0.1}, {0, 0.01}} {
		rate := func(neuron int) float64 { return float64(neuron) / 40 }
		a := noise(&stream, 30, 60, rate)
		r := respond(t, Settings{Kind: DeSNN, Mod: 0.9, Drift: &drift[0], DriftDown: drift[1]}, noise(&stream, 30, 80, rate), a)
		expectClose(t, "weights", r.Vectors().Row(1), plainWeights(a, 0.9, drift[0], drift[1])...)
	}
}

// plainRace runs each stored neuron alone, and returns the one that is first to fire.
func plainRace(kind string, stored []*engine.Activity, a *engine.Activity, fraction float64) (winner int) {
	const mod = 0.95
	drift := map[string]float64{DeSNNm: 0.005}[kind]
	course := func(weights []float64, a *engine.Activity) (potentials []float64) {
		var potential float64
		var seen []uint32
		for step := range a.Steps() {
			for _, neuron := range a.At(step) {
				if kind == DeSNNm {
					potential += weights[neuron]
				} else if !slices.Contains(seen, neuron) {
					potential += weights[neuron] * math.Pow(mod, float64(len(seen)))
					seen, potentials = append(seen, neuron), append(potentials, potential)
				}
			}
			if kind == DeSNNm {
				potentials = append(potentials, potential)
			}
		}
		return potentials
	}
	earliest, greatest := math.MaxInt, 0.0
	for i, own := range stored {
		weights := plainWeights(own, mod, drift, 0)
		threshold, potentials := fraction*slices.Max(course(weights, own)), course(weights, a)
		when := slices.IndexFunc(potentials, func(p float64) bool { return p >= threshold })
		if when < 0 {
			when = len(potentials) - 1
		}
		if ratio := potentials[when] / threshold; when < earliest || when == earliest && ratio > greatest {
			winner, earliest, greatest = i, when, ratio
		}
	}
	return winner
}

func TestTheFirstNeuronToFireWins(t *testing.T) {
	stream := newStream()
	var samples []*engine.Activity
	for range 60 {
		samples = append(samples, noise(&stream, 70, 20, func(int) float64 { return 0.1 }))
	}
	for _, kind := range []string{ESNN, DeSNNm} {
		for _, fraction := range []float64{0.3, 0.7, 1} {
			r := respond(t, Settings{Kind: kind, Mod: 0.95, Fraction: fraction}, samples...)
			c := r.Fit(first(20), first(60), 20, stream)
			for which := 20; which < 60; which++ {
				if got, want := decision(probabilities(t, c, r, which, 20)), plainRace(kind, samples[:20], samples[which], fraction); got != want {
					t.Errorf("%s at %g: case %d went to %d, not %d", kind, fraction, which, got, want)
				}
			}
		}
	}
}

func TestNearNeuronsOfOneClassMerge(t *testing.T) {
	one, near, far := sample(3, []uint32{0, 1, 2}), sample(3, []uint32{0, 1}), sample(3, []uint32{2, 1, 0})
	r := respond(t, Settings{Kind: ESNN, Mod: 0.5}, one, far, one, one, near)
	classes := []int{0, 0, 1, 0, 0}
	outputs := r.evolve(first(5), classes)
	if len(outputs) != 3 || outputs[0].merged != 3 {
		t.Fatalf("stored %v", outputs)
	}
	expectClose(t, "weights", outputs[0].weights, 1, 0.5, 0.5/3)
	expectClose(t, "PSPmax", []float64{outputs[0].peak}, (2*1.3125+1.25)/3)
	if outputs := respond(t, Settings{Kind: DeSNN}, one, one).evolve(first(2), classes); len(outputs) != 2 {
		t.Errorf("deSNN merged unasked: %v", outputs)
	}
}

func TestVotesWeighDistanceAndClassSize(t *testing.T) {
	vote := func(classes []int, places ...float32) []float64 {
		r := empty(t, Settings{Kind: DeSNN}, Shape{Cases: len(places) + 1, Neurons: 1})
		copy(r.vectors.Values, places) // the last case stays at 0
		return probabilities(t, r.Fit(first(len(places)), classes, 2, newStream()), r, len(places), 2)
	}
	expectClose(t, "balanced", vote([]int{0, 1, 1, 0}, 1, 2, 4, 9), 4./7, 3./7)
	expectClose(t, "unbalanced", vote([]int{0, 0, 1, 0, 0}, 1, 1, 1, 9, 9), 1./3, 2./3)
	expectClose(t, "exact match", vote([]int{0, 0, 1}, 0.01, 0.01, 0), 0, 1)
	near, far := vote([]int{0, 0, 0, 1}, 1, 1, 1, 1.01), vote([]int{0, 0, 0, 1}, 1, 1, 1, 2)
	if !(0.5 < near[0] && near[0] < far[0] && far[0] < 1) {
		t.Errorf("unanimous votes gave %v and %v", near, far)
	}
}
