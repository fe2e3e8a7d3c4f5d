package dynamics

import (
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
	"github.com/lesionlab/lesionlab/models/random"
)

func build(t testing.TB, name, set string, cells int) *circuit.Circuit {
	t.Helper()
	s := circuit.Settings{Circuit: name, Cells: cells, Weights: circuit.Weights{Set: set}}
	if err := s.Resolve(); err != nil {
		t.Fatal(err)
	}
	c, err := s.Build(0)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// wire returns standard cells with these links and an input and output at the first.
func wire(cells int, links ...circuit.Link) *circuit.Circuit {
	return &circuit.Circuit{
		Cells: slices.Repeat([]circuit.Cell{{Name: "cell", A: 0.22, B: 0.72, Q: 5}}, cells),
		Links: links, Inputs: []circuit.Port{{}}, Outputs: []circuit.Port{{}},
	}
}

func seeded(replicate int) random.Stream { return random.Replicate(1, replicate).Stream(0) }

func start(t testing.TB, c *circuit.Circuit, settings Settings) *Simulator {
	t.Helper()
	s, err := New(c, settings)
	if err != nil {
		t.Fatal(err)
	}
	s.Reset(seeded(0))
	return s
}

func outputCells(c *circuit.Circuit) (cells []int32) {
	for _, port := range c.Outputs {
		cells = append(cells, port.Cell)
	}
	return cells
}

// play returns the traces of the outputs, one after another.
func play(t testing.TB, s *Simulator, segment Segment) []float64 {
	t.Helper()
	traces, err := s.Run(segment, outputCells(s.circuit))
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(traces...)
}

// hold gives every input one level, and returns the trace of the first output.
func hold(t testing.TB, s *Simulator, level, durationMS float64) []float64 {
	t.Helper()
	traces := play(t, s, Segment{DurationMS: durationMS, Input: slices.Repeat([]float64{level}, len(s.circuit.Inputs))})
	return traces[:len(traces)/len(s.circuit.Outputs)]
}

// settled returns the last half of a second at one level.
func settled(t testing.TB, s *Simulator, level float64) []float64 {
	t.Helper()
	hold(t, s, level, 500)
	return hold(t, s, level, 500)
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

func rms(a, b []float64) float64 { return math.Sqrt(squaredDistance(a, b) / float64(len(a))) }

func deviation(values []float64) float64 {
	return rms(values, slices.Repeat([]float64{mean(values)}, len(values)))
}

// hertz counts the upward crossings of the mean, whose times it interpolates.
func hertz(trace []float64, stepMS float64) float64 {
	var times []float64
	level := mean(trace)
	for i := 1; i < len(trace); i++ {
		if trace[i-1] < level && trace[i] >= level {
			times = append(times, float64(i)-(trace[i]-level)/(trace[i]-trace[i-1]))
		}
	}
	if len(times) < 2 {
		return 0
	}
	return 1000 * float64(len(times)-1) / ((times[len(times)-1] - times[0]) * stepMS)
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.8g, want %g ± %g", what, got, want, tolerance)
	}
}

var everyMethod = []Settings{
	{Integrator: Extrapolated}, {Integrator: Delta}, {Integrator: ZOH}, {Integrator: RK4}, {Firing: Async}, {Integrator: Adaptive},
}

// fixedMethods can follow delays.
var fixedMethods = everyMethod[:len(everyMethod)-1]
