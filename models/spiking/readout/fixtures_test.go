package readout

import (
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

var kinds = []string{Ridge, ESNN, DeSNN, DeSNNm, SPAN}

func newStream() random.Stream { return random.Replicate(1, 0).Stream(random.For("readout")) }

// sample takes the neurons that fire at each step.
func sample(neurons int, steps ...[]uint32) *engine.Activity {
	a := &engine.Activity{Neurons: neurons}
	for _, fired := range steps {
		a.Fired = append(a.Fired, fired...)
		a.Ends = append(a.Ends, uint32(len(a.Fired)))
	}
	return a
}

func noise(stream *random.Stream, neurons, steps int, rate func(neuron int) float64) *engine.Activity {
	fired := make([][]uint32, steps)
	for step := range fired {
		for neuron := range neurons {
			if stream.Float64() < rate(neuron) {
				fired[step] = append(fired[step], uint32(neuron))
			}
		}
	}
	return sample(neurons, fired...)
}

func empty(t testing.TB, s Settings, shape Shape) *Responses {
	t.Helper()
	if err := s.Resolve(); err != nil {
		t.Fatal(err)
	}
	r, err := NewResponses(&s, shape)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// respond makes a case of each sample.
func respond(t testing.TB, s Settings, samples ...*engine.Activity) *Responses {
	t.Helper()
	shape := Shape{Cases: len(samples), Neurons: samples[0].Neurons, SamplesPerCase: 1}
	for _, a := range samples {
		shape.Steps = max(shape.Steps, a.Steps())
	}
	r := empty(t, s, shape)
	for which, a := range samples {
		r.Add(which, a)
	}
	return r
}

func first(n int) []int {
	cases := make([]int, n)
	for i := range cases {
		cases[i] = i
	}
	return cases
}

func probabilities(t testing.TB, c Classifier, r *Responses, which, classCount int) []float64 {
	t.Helper()
	into, total := slices.Repeat([]float64{math.NaN()}, classCount), 0.0
	c.Probabilities(r, which, into)
	for _, probability := range into {
		total += probability
	}
	if !(math.Abs(total-1) < 1e-12) || slices.Min(into) < 0 {
		t.Fatalf("%s: %v are not probabilities", r.settings.Kind, into)
	}
	return into
}

func decision(probabilities []float64) int {
	return slices.Index(probabilities, slices.Max(probabilities))
}

func expectClose[T float32 | float64](t *testing.T, what string, got []T, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a T, b float64) bool { return math.Abs(float64(a)-b) < 1e-6 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
