// Package dynamics integrates the equations of a K-set circuit.
//
// A cell's x″ + (a+b)x′ + ab·x = ab·u is kept as two first-order modes that approach u at the
// rates a and b, and x is a fixed blend of them. A run has the same bits on every processor.
package dynamics

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/kset/circuit"
	"github.com/lesionlab/lesionlab/models/random"
)

// Simulator advances one circuit. It serves one goroutine.
type Simulator struct {
	circuit  *circuit.Circuit
	settings Settings
	step     func(*Simulator)
	coupling coupling
	pooling  pooling
	delays   delayLines
	state

	lost []bool
	// rates, and the gains of the integrator, have an item for each mode: 0 if its cell is lost.
	rates []float64
	gains [][]float64
	// These have an item for each cell.
	halves, ones []float64
	populations  kernel.Populations

	input, drive, sums []float64
	stages             [][]float64
	order              []uint32
	learner            learner
	traces             [][]float64
	recorded           []float64
	evaluations        int64
}

// state is what changes as time passes.
type state struct {
	// modes has every cell's mode of rate a, then every cell's of rate b.
	modes, x []float64
	// outputs has every cell's Q, then the taps.
	outputs      []float64
	previousSums []float64
	history      []float64
	newest       int
	// trialMS is the step that the adaptive method will try next.
	trialMS float64
	stream  random.Stream
}

// Q is Freeman's sigmoid with the asymptote q.
func Q(x, q float64) float64 { return kernel.Sigmoid(x, math.Log2E, math.Log2E/q, q) }

// New returns a healthy simulator at rest. The circuit must not change while it is in use.
func New(c *circuit.Circuit, settings Settings) (*Simulator, error) {
	if err := settings.Resolve(); err != nil {
		return nil, err
	}
	if err := settings.Check(c); err != nil {
		return nil, err
	}
	n := len(c.Cells)
	perCell := func() []float64 { return kernel.Make[float64](n + kernel.StripWidth)[:n] }
	s := &Simulator{
		circuit: c, settings: settings, lost: make([]bool, n), order: make([]uint32, n), rates: kernel.Make[float64](2 * n),
		halves: perCell(), ones: perCell(), populations: kernel.Populations{Blends: perCell(), InnerRates: perCell(), OuterRates: perCell(), Heights: perCell()},
		input: perCell(), drive: perCell(), sums: perCell(), learner: learner{means: perCell(), deviations: perCell()},
	}
	var sources []int32
	s.delays, sources = newDelayLines(c.Links, settings, n)
	s.state = state{
		modes: kernel.Make[float64](2 * n), x: perCell(), outputs: kernel.Make[float64](n + len(s.delays.taps)),
		previousSums: perCell(), history: make([]float64, s.delays.size),
	}
	s.coupling = newCoupling(c.Links, sources, n, len(s.outputs))
	s.pooling = newPooling(&s.coupling, c.Links, sources, len(s.outputs))
	for i, cell := range c.Cells {
		s.populations.Blends[i], s.halves[i], s.ones[i] = cell.A/(cell.B-cell.A), 0.5, 1
		s.populations.Heights[i], s.populations.OuterRates[i] = cell.Q, math.Log2E/cell.Q
	}
	s.chooseMethod()
	s.SetWeights(nil, nil, 1)
	s.Reset(random.Stream{})
	return s, nil
}

// SetWeights takes a weight for each link, or nil for the circuit's own. Lost cells stay at 0 and
// send nothing, and the others send Q(sensitivity·x).
func (s *Simulator) SetWeights(weights []float64, lost []int32, sensitivity float64) {
	for i, place := range s.coupling.places {
		if weights == nil {
			s.coupling.weights[place] = s.circuit.Links[i].Weight
		} else {
			s.coupling.weights[place] = weights[i]
		}
	}
	s.pooling.follow(&s.coupling)
	n := len(s.x)
	clear(s.lost)
	for i, cell := range s.circuit.Cells {
		s.rates[i], s.rates[n+i], s.populations.InnerRates[i] = cell.A, cell.B, sensitivity*math.Log2E
	}
	for _, cell := range lost {
		i := int(cell)
		s.lost[i], s.rates[i], s.rates[n+i], s.modes[i], s.modes[n+i] = true, 0, 0, 0, 0
	}
	for column, cell := range s.delays.cells {
		for k := column; s.lost[cell] && k < len(s.history); k += len(s.delays.cells) {
			s.history[k] = 0
		}
	}
	s.setGains()
	s.publish(s.modes)
}

// Weights copies out the present weight of each link.
func (s *Simulator) Weights(into []float64) {
	for i, place := range s.coupling.places {
		into[i] = s.coupling.weights[place]
	}
}

// Reset returns the state and the delay history to zero, and keeps the weights. The stream serves
// noise and the order of firing.
func (s *Simulator) Reset(stream random.Stream) {
	for _, values := range [][]float64{s.modes, s.x, s.outputs, s.previousSums, s.history, s.learner.means} {
		clear(values)
	}
	s.newest, s.trialMS, s.stream = 0, s.settings.StepMS, stream
}

// Evaluations returns how often each cell's Q has been evaluated in advancing it since New, which
// is a cost that does not depend on the machine.
func (s *Simulator) Evaluations() int64 { return s.evaluations }

// publish sets x and the outputs from some modes.
func (s *Simulator) publish(modes []float64) { s.populations.Emit(s.outputs, s.x, modes) }

func (s *state) clone() state {
	twin := *s
	for _, values := range []*[]float64{&twin.modes, &twin.x, &twin.outputs, &twin.previousSums, &twin.history} {
		*values = slices.Clone(*values)
	}
	return twin
}
