package engine

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/encode"
)

type synapse struct {
	source, target int
	weight         float32
}

// wire takes synapses in the order of their sources. A neuron whose first weight is negative is inhibitory.
func wire(neurons, inputs int, synapses ...synapse) *Wiring {
	w := &Wiring{Neurons: neurons, Inputs: inputs, Starts: make([]uint32, neurons+inputs+1), Inhibitory: make([]bool, neurons)}
	for _, s := range synapses {
		if w.Starts[s.source+1]++; w.Starts[s.source+1] == 1 && s.source < neurons {
			w.Inhibitory[s.source] = s.weight < 0
		}
		w.Targets, w.Weights = append(w.Targets, uint32(s.target)), append(w.Weights, s.weight)
	}
	for source := range neurons + inputs {
		w.Starts[source+1] += w.Starts[source]
	}
	return w
}

// cube returns a network like the default for EEG: 1,524 neurons, and 8 inputs at each of 19 places.
func cube() *Wiring {
	r := rand.New(rand.NewPCG(1, 0))
	var points, surface [][3]float64
	for i := range 21 * 21 * 21 {
		x, y, z := float64(i/441-10), float64(i/21%21-10), float64(i%21-10)
		if radius := math.Hypot(math.Hypot(x/6.8, (y+1.7)/8.7), (z-1)/6.2); radius <= 1 {
			if points = append(points, [3]float64{x, y, z}); radius > 0.9 && z > 0 {
				surface = append(surface, [3]float64{x, y, z})
			}
		}
	}
	sources := slices.Clone(points)
	for line := range 152 {
		sources = append(sources, surface[line/8*len(surface)/19])
	}
	var synapses []synapse
	for source, from := range sources {
		gain := 0.1
		if source >= len(points) {
			gain = 0.5
		} else if r.Float64() < 0.2 {
			gain = -gain
		}
		for target, to := range points {
			x, y, z := from[0]-to[0], from[1]-to[1], from[2]-to[2]
			if d := math.Sqrt(x*x + y*y + z*z); d > 0 && d <= 2.5 && r.Float64() < 0.5 {
				synapses = append(synapses, synapse{source, target, float32(gain * r.Float64() / d)})
			}
		}
	}
	return wire(len(points), 152, synapses...)
}

func noise(seed uint64, lines, steps int, rate float64) encode.Trains {
	r, trains := rand.New(rand.NewPCG(seed, 1)), encode.NewTrains(lines, steps)
	for i := range lines * steps {
		if r.Float64() < rate {
			trains.Set(i/lines, i%lines)
		}
	}
	return trains
}

// spikesAt returns trains with the steps at which each line spikes.
func spikesAt(steps int, lines ...[]int) encode.Trains {
	trains := encode.NewTrains(len(lines), steps)
	for line, times := range lines {
		for _, step := range times {
			trains.Set(step, line)
		}
	}
	return trains
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func build(t testing.TB, w *Wiring, c Config) *Engine {
	t.Helper()
	e, err := New(w, c)
	must(t, err)
	return e
}

func run(t testing.TB, e *Engine, input encode.Trains, options RunOptions) *Activity {
	t.Helper()
	a, err := e.Run(input, options)
	must(t, err)
	return a
}

func weightsOf(e *Engine) []float32 {
	weights := make([]float32, len(e.weights))
	e.Weights(weights)
	return weights
}

func timesOf(a *Activity, neuron uint32) (steps []int) {
	for step := range a.Steps() {
		if slices.Contains(a.At(step), neuron) {
			steps = append(steps, step)
		}
	}
	return steps
}

func same(a, b *Activity) bool { return slices.Equal(a.Fired, b.Fired) && slices.Equal(a.Ends, b.Ends) }

func near[T float32 | float64](t *testing.T, what string, got T, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Errorf("%s is %.8g, want %.8g ± %g", what, got, want, tolerance)
	}
}

// steady is a modulator whose factors never change. It keeps the rates that it is told.
type steady struct {
	of      []uint16
	factors []Factors
	told    [][]float64
}

func (s *steady) Groups() ([]uint16, int)             { return s.of, len(s.factors) }
func (s *steady) Every() int                          { return 10 }
func (s *steady) Reset(factors []Factors)             { copy(factors, s.factors) }
func (s *steady) Update(rates []float64, _ []Factors) { s.told = append(s.told, slices.Clone(rates)) }
