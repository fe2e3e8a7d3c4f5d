package engine

import (
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/random"
)

var stream = random.Replicate(1, 0).Stream(random.For("test"))

func TestPeriodUnderConstantCurrent(t *testing.T) {
	for tau, want := range map[float64]float64{10: 8.93, 20: 15.86} {
		for _, dt := range []float64{1, 0.1, 0.01} {
			e := build(t, wire(1, 0), Config{Neuron: NeuronSettings{TauMS: tau, StepMS: dt, Current: 1, Refractory: new(int(math.Round(2 / dt)))}})
			times := timesOf(run(t, e, encode.Trains{}, RunOptions{Steps: int(50 / dt)}), 0)
			near(t, "the period", float64(times[1]-times[0])*dt, want, dt*1.0001)
		}
	}
}

func TestSlowLeakIsNotSwallowed(t *testing.T) {
	for _, weight := range []float32{0.25, -0.25} {
		e := build(t, wire(1, 1, synapse{1, 0, weight}), Config{Neuron: NeuronSettings{TauMS: 50000}})
		run(t, e, spikesAt(1, []int{0}), RunOptions{Steps: 50002, Probes: []int{0}})
		near(t, "the potential after a time constant", e.Traces()[0][50001], float64(weight)/math.E, 1e-5)
	}
}

func TestEndlessInhibitionDoesNotWrap(t *testing.T) {
	e := build(t, wire(1, 1, synapse{1, 0, -7000}), Config{Neuron: NeuronSettings{Decay: new(1.0)}})
	for _, options := range []RunOptions{{}, {Modulator: &steady{factors: []Factors{baseline}}}} {
		if a := run(t, e, noise(1, 1, 100, 1), options); len(a.Fired) > 0 {
			t.Errorf("an inhibited neuron fired %d times", len(a.Fired))
		}
	}
}

func TestTracesAreTheSameWithAndWithoutVectors(t *testing.T) {
	w, input, probes := cube(), noise(1, 152, 100, 0.1), make([]int, 300)
	for i := range probes {
		probes[i] = i
	}
	for _, n := range []NeuronSettings{{}, {Refractory: new(0), Current: 0.2}} {
		e := build(t, w, Config{Neuron: n})
		must(t, e.SetWeights(w.Weights, []uint32{7, 90}))
		run(t, e, input, RunOptions{Probes: probes})
		got := slices.Concat(e.Traces()...)
		run(t, e, input, RunOptions{Probes: probes, Modulator: &steady{factors: []Factors{baseline}}})
		if slices.Max(got) == 0 || !slices.Equal(got, slices.Concat(e.Traces()...)) {
			t.Errorf("the traces of %+v differ", n)
		}
	}
}

func TestCertainNeuronsAreLIFAndDrawNothing(t *testing.T) {
	w, input := cube(), noise(1, 152, 100, 0.1)
	want := run(t, build(t, w, Config{}), input, RunOptions{})
	e := build(t, w, Config{Neuron: NeuronSettings{Kind: Probabilistic, PC: new(1.0), PS: new(1.0), PI: new(1.0)}})
	if len(want.Fired) == 0 || !same(run(t, e, input, RunOptions{Stream: stream}), want) {
		t.Error("the spikes differ from those of LIF")
	}
	options := RunOptions{Stream: stream}
	must(t, e.reset(&options, false, false, false))
	for step := range 5 {
		e.send(step, []uint32{1524, 1525, 1526}, &options.Stream)
		must(t, e.stepCells(step, &options))
	}
	if options.Stream != stream {
		t.Error("a number was drawn")
	}
}

func TestProbabilities(t *testing.T) {
	const steps = 20000
	w, input := wire(1, 1, synapse{1, 0, 1}), noise(1, 1, steps, 1)
	for want, n := range map[float64]NeuronSettings{0.3: {PC: new(0.6), PS: new(0.5)}, 0.7: {PI: new(0.7)}} {
		n.Kind, n.Refractory = Probabilistic, new(0)
		a := run(t, build(t, w, Config{Neuron: n}), input, RunOptions{Steps: steps + 1, Stream: stream})
		near(t, "the share of spikes passed on", float64(len(a.Fired))/steps, want, 4*math.Sqrt(want*(1-want)/steps))
	}
	for want, n := range map[float64]NeuronSettings{1: {PI: new(0.0)}, 0.25: {PI: new(0.25), Multiplier: true}} {
		n.Kind, n.Decay = Probabilistic, new(1.0)
		e := build(t, w, Config{Neuron: n})
		run(t, e, spikesAt(5, []int{0}), RunOptions{Probes: []int{0}})
		near(t, "the potential that is kept", e.Traces()[0][4], want, 0)
	}
}

func TestReceptorPeaks(t *testing.T) {
	const dt = 0.01
	for r, want := range []struct{ peak, time float64 }{{1, 0.991}, {0.75, 10.234}, {-3.3, 2.270}, {-0.132, 103.198}} {
		var on [4]float64
		on[r] = 1
		n := NeuronSettings{Kind: Receptors, Threshold: 8, StepMS: dt, AMPAR: &on[0], NMDAR: &on[1], GABRA: &on[2], GABRB: &on[3]}
		e := build(t, wire(1, 1, synapse{1, 0, float32(math.Copysign(1, want.peak))}), Config{Neuron: n})
		run(t, e, spikesAt(1, []int{0}), RunOptions{Steps: 12000, Probes: []int{0}})
		trace := e.Traces()[0]
		peak := slices.Max(trace) + slices.Min(trace)
		near(t, "the peak", peak, want.peak, 1e-3)
		// A slow peak is flat for some steps in float32, so its middle is taken.
		first := slices.Index(trace, peak)
		flat := slices.IndexFunc(trace[first:], func(v float32) bool { return v != peak })
		near(t, "its time", dt*(float64(first)+float64(flat-1)/2), want.time, dt)

		doubled := &steady{factors: []Factors{{1, 1, 1 + on[0], 1 + on[1], 1 + on[2], 1 + on[3]}}}
		run(t, e, spikesAt(1, []int{0}), RunOptions{Steps: 12000, Probes: []int{0}, Modulator: doubled})
		near(t, "the doubled peak", e.Traces()[0][first], 2*want.peak, 2e-3)
	}
}

func TestFiringClearsReceptors(t *testing.T) {
	e := build(t, wire(1, 1, synapse{1, 0, 2}), Config{Neuron: NeuronSettings{Kind: Receptors}})
	if times := timesOf(run(t, e, spikesAt(60, []int{0, 1, 3}), RunOptions{}), 0); !slices.Equal(times, []int{1}) {
		t.Errorf("the neuron fired at %v", times)
	}
}

func TestModulatorActsOnGroups(t *testing.T) {
	var synapses []synapse
	for i := range 10 {
		synapses = append(synapses, synapse{5 + i/5, i % 5, []float32{0.25, -0.125}[i/5]})
	}
	m := &steady{of: []uint16{0, 1, 2, 3, 4}, factors: []Factors{baseline, {2, 1, 1, 1, 1, 1}, {1, 0.25, 1, 1, 1, 1}, {1, 1, 1.5, 1, 1, 1}, {1, 1, 1, 1, 3, 1}}}
	e := build(t, wire(5, 2, synapses...), Config{})
	run(t, e, spikesAt(21, []int{0}, []int{0}), RunOptions{Modulator: m, Probes: []int{0, 1, 2, 3, 4}})
	left := math.Exp(-0.5)
	for neuron, want := range []float64{0.125 * left, 0.125 * math.Sqrt(left), 0, 0.25 * left, -0.125 * left} {
		near(t, "the potential", e.Traces()[neuron][11], want, 2e-4)
	}
	if len(m.told) != 2 || !slices.Equal(m.told[0], []float64{0, 0, 0.1, 0, 0}) || slices.Max(m.told[1]) != 0 {
		t.Errorf("the modulator was told %v", m.told)
	}
}

func TestDelays(t *testing.T) {
	w := wire(3, 1, synapse{0, 1, 1}, synapse{0, 2, 1}, synapse{3, 0, 1})
	w.Delays = []uint8{7, 255, 1}
	a := run(t, build(t, w, Config{}), spikesAt(3, []int{2}), RunOptions{Steps: 600})
	for neuron, want := range []int{3, 10, 258} {
		if times := timesOf(a, uint32(neuron)); !slices.Equal(times, []int{want}) {
			t.Errorf("neuron %d fired at %v, want %d", neuron, times, want)
		}
	}
}

func TestShortTermSteadyStates(t *testing.T) {
	const u, interval = 0.2, 20
	var times []int
	for i := range 100 {
		times = append(times, i*interval)
	}
	for _, taus := range [][2]float64{{100, 0}, {0, 200}, {100, 200}} {
		c := Config{Neuron: NeuronSettings{Threshold: 8, Decay: new(0.0)}, ShortTerm: &ShortTermSettings{u, &taus[0], &taus[1]}}
		e := build(t, wire(1, 1, synapse{1, 0, 1}), c)
		run(t, e, spikesAt(2000, times), RunOptions{Probes: []int{0}})
		d, f := math.Exp(-interval/taus[0]), math.Exp(-interval/taus[1])
		release := u / (1 - (1-u)*f)
		near(t, "the first response", e.Traces()[0][1], 1, 0)
		near(t, "the second response", e.Traces()[0][interval+1], (1+(1-u)*f)*(1-u*d), 2e-4)
		near(t, "the steady response", e.Traces()[0][99*interval+1], release/u*(1-d)/(1-(1-release)*d), 2e-4)
	}
}
