package engine

import (
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/encode"
)

// reference runs a sample as the manual says, a neuron and a synapse at a time. Its threshold is
// 40,000, so the unit of potential is 1. It changes the weights if it learns.
func reference(w *Wiring, weights []float64, plastic []bool, lost []uint32, c Config, input encode.Trains, learns bool) *Activity {
	a, decay := &Activity{Neurons: w.Neurons}, *c.Neuron.Decay
	v, traces, rest := make([]float64, w.Neurons), make([]float64, w.Neurons), make([]int, w.Neurons)
	arriving := make([]float64, (input.Steps+5)*w.Neurons)
	for step := range input.Steps {
		fired := make([]bool, w.Neurons+w.Inputs)
		for i := range v {
			if rest[i] > 0 {
				rest[i]--
				continue
			}
			v[i] = math.Floor(v[i]*decay) + math.Round((1-decay)*c.Neuron.Current) + arriving[step*w.Neurons+i]
			if v[i] >= c.Neuron.Threshold && !slices.Contains(lost, uint32(i)) {
				v[i], rest[i], fired[i], a.Fired = 0, *c.Neuron.Refractory, true, append(a.Fired, uint32(i))
			}
		}
		a.Ends = append(a.Ends, uint32(len(a.Fired)))
		for i := range traces {
			traces[i] = math.Floor(traces[i] * 0.875)
		}
		for source := range fired {
			fired[source] = fired[source] || source >= w.Neurons && input.Has(step, source-w.Neurons)
			for s := w.Starts[source]; s < w.Starts[source+1]; s++ {
				target, delay := int(w.Targets[s]), 1
				if w.Delays != nil {
					delay = int(w.Delays[s])
				}
				if fired[source] {
					arriving[(step+delay)*w.Neurons+target] += math.Floor(weights[s] + 0.5)
				}
				if learns && plastic[s] && fired[source] {
					weights[s] = max(weights[s]-math.Round(*c.STDP.Depression*traces[target]/128)/512, 0)
				}
				if learns && plastic[s] && fired[target] {
					weights[s] = min(weights[s]+math.Round(*c.STDP.Potentiation*traces[source]/128)/512, c.STDP.MaxWeight)
				}
			}
		}
		for _, i := range a.At(step) {
			traces[i] += 65536
		}
	}
	return a
}

func randomNetwork(r *rand.Rand, neurons, inputs, fanOut int, heaviest float64) *Wiring {
	var synapses []synapse
	for source := range neurons + inputs {
		mean := 3000.0
		if source >= neurons {
			mean = heaviest
		} else if r.IntN(5) == 0 {
			mean = -9000
		}
		for target := r.IntN(1 + neurons/fanOut); target < neurons && source%17 != 3; target += 1 + r.IntN(1+2*neurons/fanOut) {
			// Some are cut, and some have the other sign.
			weight := math.Round(mean*(2*r.Float64()-0.1)*4) / 4 * float64(min(1, r.IntN(10)))
			synapses = append(synapses, synapse{source, target, float32(weight)})
		}
	}
	return wire(neurons, inputs, synapses...)
}

func TestEveryPathEqualsTheReference(t *testing.T) {
	spikes, bundled := 0, map[bool]int{}
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 2))
		neurons, steps := 1+r.IntN(200), 40
		if seed == 0 {
			neurons, steps = 66000, 6
		}
		// The heaviest inputs are split in bundles, or too heavy for them.
		w := randomNetwork(r, neurons, 1+r.IntN(70), 1+r.IntN(min(90, 400000/neurons)), []float64{30000, 9000, 4e6}[seed%3])
		for i := 0; seed%4 == 3 && i < len(w.Targets); i++ {
			w.Delays = append(w.Delays, uint8(1+r.IntN(5)))
		}
		c := Config{Neuron: NeuronSettings{Threshold: 40000, Decay: new(float64(r.IntN(65)) / 64), Refractory: new(r.IntN(4))}}
		if *c.Neuron.Decay < 1 {
			c.Neuron.Current = float64(r.IntN(3) * 21000)
		}
		if seed%5 < 3 {
			c.STDP = &STDPSettings{TauMS: -1 / math.Log(0.875), Potentiation: new(300.0), Depression: new(417.0), MaxWeight: 6000, Normalise: new(false)}
		}
		weights, plastic, lost := make([]float64, len(w.Weights)), make([]bool, len(w.Weights)), []uint32{uint32(r.IntN(neurons))}
		for source := range w.Neurons + w.Inputs {
			for s := w.Starts[source]; s < w.Starts[source+1]; s++ {
				weights[s], plastic[s] = float64(w.Weights[s]), source < neurons && !w.Inhibitory[source] && w.Weights[s] > 0
			}
		}
		e := build(t, w, c)
		run(t, e, noise(seed, w.Inputs, steps, 0.3), RunOptions{Learn: true})
		must(t, e.SetWeights(w.Weights, lost))
		unchanged := &steady{factors: []Factors{baseline}}
		for i, options := range []RunOptions{{}, {Learn: true}, {}, {Modulator: unchanged}, {Learn: true, Modulator: unchanged}, {}} {
			input := noise(seed+uint64(i), w.Inputs, steps, 0.15)
			want := reference(w, weights, plastic, lost, c, input, options.Learn && c.STDP != nil)
			if !same(run(t, e, input, options), want) {
				t.Fatalf("seed %d, sample %d: the spikes differ", seed, i)
			}
			spikes += len(want.Fired)
		}
		bundled[e.isBundled]++
		for s, weight := range weightsOf(e) {
			if math.Abs(float64(weight)-weights[s]) > 0.5 || c.STDP != nil && plastic[s] && float64(weight) != weights[s] {
				t.Fatalf("seed %d: weight %d is %g, want %g", seed, s, weight, weights[s])
			}
		}
	}
	if spikes < 100000 || bundled[true] < 10 || bundled[false] < 10 {
		t.Errorf("the networks are too tame: %d spikes, and by whether they were bundled, %v", spikes, bundled)
	}
}

func TestPortableKernelsEqualTheReference(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("only amd64 has other kernels than the portable ones")
	}
	again := exec.Command(os.Args[0], "-test.run=^TestEveryPathEqualsTheReference$")
	again.Env = append(os.Environ(), "GODEBUG=cpu.avx2=off")
	if output, err := again.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
