package engine

import (
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/encode"
)

func force(t *testing.T, e *Engine, spikes encode.Trains) {
	t.Helper()
	run(t, e, encode.Trains{}, RunOptions{Steps: spikes.Steps, Learn: true, Forced: &spikes, OnlyForced: true})
}

func TestOnePair(t *testing.T) {
	for _, rate := range []float64{0.001, 0.00001} {
		for lag := -20; lag <= 20; lag += 4 {
			c := Config{STDP: &STDPSettings{Potentiation: &rate, Normalise: new(false)}}
			e := build(t, wire(4, 0, synapse{0, 1, 0.25}, synapse{2, 1, -0.25}, synapse{3, 1, 0}), c)
			force(t, e, spikesAt(50, []int{20}, []int{20 + lag}, []int{20}, []int{20}))
			want := 0.0
			if lag > 0 {
				want = rate * math.Exp(-float64(lag)/10)
			} else if lag < 0 {
				want = -1.5 * rate * math.Exp(float64(lag)/10)
			}
			weights := weightsOf(e)
			near(t, "the change", weights[0]-0.25, want, 2e-4*rate+3e-8)
			near(t, "the inhibitory weight", weights[1], -0.25, 0)
			near(t, "the cut weight", weights[2], 0, 0)
		}
	}
}

func TestRewardScalesTheEligibility(t *testing.T) {
	c := Config{STDP: &STDPSettings{Kind: Rewarded, Potentiation: new(0.01), EligibilityMS: 50, Normalise: new(false)}}
	for _, reward := range []float64{2, -1, 0} {
		e := build(t, wire(2, 0, synapse{0, 1, 0.25}, synapse{1, 0, 0.25}), c)
		force(t, e, spikesAt(31, []int{0}, []int{5}))
		near(t, "the weight before the reward", weightsOf(e)[0], 0.25, 0)
		e.Reward(reward)
		e.Reward(reward)
		change := reward * 0.01 * math.Exp(-5.0/10) * math.Exp(-25.0/50)
		near(t, "the causal weight", weightsOf(e)[0], 0.25+change, 1e-6)
		near(t, "the other weight", weightsOf(e)[1], 0.25-1.5*change, 1e-6)
	}
}

func TestFrozenRunsUseTheRewardedWeights(t *testing.T) {
	w, input := cube(), noise(1, 152, 100, 0.1)
	e, fresh := build(t, w, Config{STDP: &STDPSettings{Kind: Rewarded}}), build(t, w, Config{})
	before := run(t, e, input, RunOptions{Learn: true}).Clone()
	if !same(before, run(t, fresh, input, RunOptions{})) {
		t.Error("gathering eligibility changed the spikes")
	}
	e.Reward(50)
	must(t, fresh.SetWeights(weightsOf(e), nil))
	if after := run(t, e, input, RunOptions{}); same(after, before) || !same(after, run(t, fresh, input, RunOptions{})) {
		t.Error("the spikes are not those of the rewarded weights")
	}
}

func TestNormalisationKeepsTheIncomingSum(t *testing.T) {
	e := build(t, wire(3, 1, synapse{0, 2, 0.1}, synapse{1, 2, 0.3}, synapse{3, 2, 0.25}), Config{STDP: &STDPSettings{Potentiation: new(0.1)}})
	force(t, e, spikesAt(5, []int{0}, nil, []int{1}))
	gain := 0.1 * math.Exp(-0.1)
	for i, want := range []float64{(0.1 + gain) * 0.4 / (0.4 + gain), 0.3 * 0.4 / (0.4 + gain), 0.25} {
		near(t, "the weight", weightsOf(e)[i], want, 2e-6)
	}
}

func TestLongLearningNeitherSaturatesNorSilences(t *testing.T) {
	// A tenfold rate stands for ten times as many samples.
	e := build(t, cube(), Config{STDP: &STDPSettings{Potentiation: new(0.001)}})
	firing := func(sample uint64, learn bool) float64 {
		return float64(len(run(t, e, noise(sample, 152, 400, 0.1), RunOptions{Learn: learn}).Fired))
	}
	untrained := firing(0, false)
	for sample := range uint64(300) {
		if ratio := firing(sample, true) / untrained; ratio < 0.5 || ratio > 2 {
			t.Fatalf("by sample %d, learning had multiplied the firing by %.2f", sample, ratio)
		}
	}
	if firing(0, false) == untrained {
		t.Error("nothing was learnt")
	}
}

func TestSequenceIsReplayedCompressed(t *testing.T) {
	var synapses []synapse
	sequence, cue := encode.NewTrains(100, 20), encode.NewTrains(100, 1)
	for source := range 100 {
		sequence.Set(source/5, source)
		cue.Set(0, source%5)
		for target := range 100 {
			if target != source {
				synapses = append(synapses, synapse{source, target, 0.01})
			}
		}
	}
	e := build(t, wire(100, 0, synapses...), Config{STDP: &STDPSettings{TauMS: 1, Potentiation: new(0.01), Depression: new(0.01), Normalise: new(false)}})
	recall := RunOptions{Steps: 40, Forced: &cue}
	if a := run(t, e, encode.Trains{}, recall); len(a.Fired) != 5 {
		t.Errorf("untrained, there are %d spikes, want the cue's 5", len(a.Fired))
	}
	for range 30 {
		force(t, e, sequence)
	}
	a := run(t, e, encode.Trains{}, recall)
	var firsts []int
	for neuron := range uint32(100) {
		firsts = append(firsts, append(timesOf(a, neuron), -1)[0])
	}
	if !slices.IsSorted(firsts) || firsts[0] != 0 || firsts[99] != 8 {
		t.Errorf("the first spikes are at %v, want them in order and the last at 8", firsts)
	}
}

// The index of learning packs the links of a large network, unless a row is as long as the second hub's.
func TestHubsInALargeNetworkLearn(t *testing.T) {
	const neurons, hub = 1 << 20, 1<<20 - 1
	for _, reach := range []int{2047, 5000} {
		var synapses []synapse
		for source := range hub {
			synapses = append(synapses, synapse{source, source + 1, 0.25})
		}
		for target := range reach {
			synapses = append(synapses, synapse{hub, target, 0.25})
		}
		c := Config{STDP: &STDPSettings{Potentiation: new(0.001), Normalise: new(false)}}
		e, spikes := build(t, wire(neurons, 0, synapses...), c), encode.NewTrains(neurons, 6)
		spikes.Set(0, hub)
		spikes.Set(5, reach-1)
		force(t, e, spikes)
		if isPacked := e.learning.incoming.Sources == nil; isPacked != (reach < 2048) {
			t.Errorf("with a row of %d, packing is %t", reach, isPacked)
		}
		near(t, "the paired weight", weightsOf(e)[hub+reach-1], 0.25+0.001*math.Exp(-0.5), 1e-6)
		near(t, "another weight", weightsOf(e)[hub], 0.25, 0)
	}
}
