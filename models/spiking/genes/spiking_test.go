package genes_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

const inputLines = 100

// population has a fifth of its neurons inhibitory. Each neuron receives about 20 of the others and
// 20 input lines, which spike at 20 Hz, with weights up to those given.
func population(t *testing.T, neuron engine.NeuronSettings, neurons, steps int, recurrent, input float32) func(engine.Modulator) *engine.Activity {
	t.Helper()
	draw := rand.New(rand.NewPCG(1, 2))
	w := &engine.Wiring{Neurons: neurons, Inputs: inputLines, Starts: []uint32{0}, Inhibitory: make([]bool, neurons)}
	for source := range neurons + inputLines {
		weight, among := recurrent, neurons
		if source >= neurons {
			weight, among = input, inputLines
		} else if source%5 == 0 {
			weight, w.Inhibitory[source] = -weight, true
		}
		for target := range neurons {
			if draw.IntN(among) < 20 && target != source {
				w.Targets, w.Weights = append(w.Targets, uint32(target)), append(w.Weights, weight*draw.Float32())
			}
		}
		w.Starts = append(w.Starts, uint32(len(w.Targets)))
	}
	trains := encode.NewTrains(inputLines, steps)
	for i := range inputLines * steps {
		if draw.Float64() < 0.02 {
			trains.Set(i/inputLines, i%inputLines)
		}
	}
	e, err := engine.New(w, engine.Config{Neuron: neuron})
	expect.Must(t, err)
	return func(modulator engine.Modulator) *engine.Activity {
		activity, err := e.Run(trains, engine.RunOptions{Modulator: modulator})
		expect.Must(t, err)
		return &engine.Activity{Neurons: neurons, Fired: slices.Clone(activity.Fired), Ends: slices.Clone(activity.Ends)}
	}
}

func same(a, b *engine.Activity) bool {
	return slices.Equal(a.Fired, b.Fired) && slices.Equal(a.Ends, b.Ends)
}

func TestBaselineGenesLeaveSpikingUnchanged(t *testing.T) {
	for kind, name := range map[string]string{engine.LIF: "alzheimers", engine.Receptors: "receptors"} {
		run := population(t, engine.NeuronSettings{Kind: kind}, 200, 1000, 0.03, 0.1)
		if plain, regulated := run(nil), run(build(t, name).Start(nil)); len(plain.Fired) < 1000 || !same(plain, regulated) {
			t.Errorf("%s neurons fire %d spikes, and with %s %d", kind, len(plain.Fired), name, len(regulated.Fired))
		}
	}
}

func TestLongerTauRaisesFiringUnderSpikesAndLowersItUnderCurrent(t *testing.T) {
	for _, c := range []struct {
		current     float64
		input       float32
		correlation float64
	}{{0, 0.1, 1}, {1, 0, -1}} {
		activity := population(t, engine.NeuronSettings{Current: c.current}, 1000, 5000, 0, c.input)(build(t, "tau-oscillator").Start(nil))
		taus, spikes := make([]float64, 50), make([]float64, 50)
		for step := range activity.Steps() {
			taus[step/100] = 20 * (1 + 0.75*math.Sin(2*math.Pi*float64(step/100)/25))
			spikes[step/100] += float64(len(activity.At(step)))
		}
		expect.Near(t, "the correlation of τ with firing", stat.Correlation(taus, spikes, nil), c.correlation, 0.2)
	}
}

func TestEachReceptorGeneMovesFiringItsOwnWay(t *testing.T) {
	network, run := build(t, "receptors"), population(t, engine.NeuronSettings{Kind: engine.Receptors}, 200, 1000, 0.03, 0.1)
	healthy := len(run(nil).Fired)
	for name, sign := range map[string]int{"AMPAR": 1, "NMDAR": 1, "SCN": 1, "GABRA": -1, "GABRB": -1, "PV": -1, "KCN": -1, "CLC": -1} {
		without, doubled := len(run(clamp(t, network, name, 0)).Fired), len(run(clamp(t, network, name, 2)).Fired)
		if sign*without >= sign*healthy || sign*doubled <= sign*healthy {
			t.Errorf("without %s there are %d spikes, in health %d, and with twice as much %d", name, without, healthy, doubled)
		}
	}
}

func TestFeedbackCalmsFiringAndSamplesStayIndependent(t *testing.T) {
	run := population(t, engine.NeuronSettings{}, 200, 1000, 0.03, 0.1)
	state := build(t, "{reference_rate: 1, list: [{name: g, feedback: 1, controls: threshold}]}").Start(nil)
	if free, first, second := run(nil), run(state), run(state); len(first.Fired) >= len(free.Fired) || !same(first, second) {
		t.Errorf("%d spikes without feedback, and %d and then %d with it", len(free.Fired), len(first.Fired), len(second.Fired))
	}
}
