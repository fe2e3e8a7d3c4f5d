package readout

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

func TestStretchesEndWhereSingleStepsWould(t *testing.T) {
	const inputs, steps = 150, 400
	ended := map[bool]int{}
	for seed := range uint64(100) {
		r, outputs := rand.New(rand.NewPCG(seed, 0)), make([]output, 20)
		for i := range outputs {
			outputs[i].peak = 1500
			for range inputs {
				outputs[i].weights = append(outputs[i].weights, r.Float32())
			}
		}
		c, sample, want := newRace(outputs, 1), &engine.Activity{Neurons: inputs}, make([]float64, len(outputs))
		// A silence or a burst misleads any estimate of when a neuron will fire.
		rates := []float64{0, 0.01, 0.05, 0.3}
		r.Shuffle(len(rates), func(i, j int) { rates[i], rates[j] = rates[j], rates[i] })
		for step := range steps {
			racing := slices.Max(want) < 1
			for input := range uint32(inputs) {
				if r.Float64() < rates[step/100]*float64(seed)/60 {
					sample.Fired = append(sample.Fired, input)
					for i := 0; racing && i < len(want); i++ {
						want[i] += float64(outputs[i].weights[input])
					}
				}
			}
			sample.Ends = append(sample.Ends, uint32(len(sample.Fired)))
		}
		got := make([]float64, c.synapses.Columns)
		c.runSteps(got, raster(sample, inputs), c.newReplay())
		if !slices.EqualFunc(got[:len(want)], want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
		ended[slices.Max(want) >= 1]++
	}
	if ended[true] < 10 || ended[false] < 10 {
		t.Errorf("by whether a neuron fired, the races were %v", ended)
	}
}

func TestCountsDoNotCarryIntoTheirNeighbours(t *testing.T) {
	got, want := make([]float32, 128), make([]float32, 128)
	want[0], want[63], want[64+9] = mostCounted, mostCounted, mostCounted
	if countSpikes(got, slices.Repeat([]uint64{1<<63 | 1, 1 << 9}, mostCounted), 2); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
