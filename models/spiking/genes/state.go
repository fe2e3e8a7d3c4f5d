package genes

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

const (
	mostSettling = 10000
	// Expression is steady once every gene is this near its target.
	steadyWithin = 1e-7
)

// State is the expression in one network, and its engine.Modulator. One goroutine uses it at a time.
type State struct {
	network *Network
	clamped []bool
	// levels has each group's genes in turn, relative to their baselines and without any rhythm.
	// A sample begins from start.
	levels, start []float64
	// expression is levels with baselines and rhythms: what genes and neurons feel.
	expression, rhythms []float64
	// settling counts the updates before a sample, and updates those within it.
	settling, updates int
	before, during    trace
}

var _ engine.Modulator = (*State)(nil)

// Start lets expression settle under the clamps, as if the neurons fired at the reference rate.
func (n *Network) Start(clamps []damage.GeneClamp) *State {
	if len(clamps) > 0 {
		return n.settled(clamps)
	}
	s := *n.undamaged
	s.levels, s.expression, s.rhythms = slices.Clone(s.levels), slices.Clone(s.expression), slices.Clone(s.rhythms)
	return &s
}

func (n *Network) settled(clamps []damage.GeneClamp) *State {
	count := len(n.genes)
	size := count * len(n.baselines)
	s := &State{network: n, clamped: make([]bool, count), levels: ones(size), expression: make([]float64, size), rhythms: ones(count)}
	for _, clamp := range clamps {
		s.clamped[clamp.Gene] = true
		for i := clamp.Gene; i < size; i += count {
			s.levels[i] = clamp.Expression * n.undamaged.start[i]
		}
	}
	s.express(&s.before)
	limit := mostSettling
	if n.settings.Settle != nil {
		limit = *n.settings.Settle
	}
	for s.settling < limit {
		if distance := s.regulate(nil); distance < steadyWithin && n.settings.Settle == nil {
			break
		}
		s.settling++
		s.express(&s.before)
	}
	s.start = slices.Clone(s.levels)
	return s
}

// regulate moves all genes at once, and returns the farthest that one was from its target.
// Nil rates stand for the reference rate.
func (s *State) regulate(rates []float64) (distance float64) {
	n := s.network
	reference := n.settings.ReferenceRate * n.stepMs / 1000
	for group := range n.baselines {
		excess, expression, levels := 0.0, s.of(group, s.expression), s.of(group, s.levels)
		if rates != nil {
			excess = rates[group]/reference - 1
		}
		for k := range n.genes {
			if s.clamped[k] {
				continue
			}
			g := &n.genes[k]
			drive := g.Bias + float64(g.Feedback*excess)
			for _, l := range g.links {
				drive += float64(l.weight * (expression[l.from] - 1))
			}
			gap := 2/(1+kernel.Exp(-drive)) - levels[k]
			levels[k] += float64(n.settings.Rate * gap)
			distance = max(distance, math.Abs(gap))
		}
	}
	return distance
}

func (s *State) of(group int, values []float64) []float64 {
	return values[group*len(s.clamped):][:len(s.clamped)]
}

// express brings expression up to date with levels, and records it.
func (s *State) express(record *trace) {
	n := s.network
	elapsedMs := float64(s.updates) * float64(n.settings.Every) * n.stepMs
	for k := range n.genes {
		if rhythm := n.genes[k].Rhythm; rhythm != nil && !s.clamped[k] {
			s.rhythms[k] = 1 + float64(rhythm.Amplitude*math.Sin(2*math.Pi*elapsedMs/rhythm.PeriodMs))
		}
	}
	for group, baselines := range n.baselines {
		expression := s.of(group, s.expression)
		for k, level := range s.of(group, s.levels) {
			expression[k] = level * baselines[k] * s.rhythms[k]
		}
	}
	record.add(s.expression, len(n.genes))
}

func (s *State) publish(factors []engine.Factors) {
	s.express(&s.during)
	for group := range s.network.baselines {
		factors[group] = s.network.factors(s.of(group, s.expression))
	}
}

// Groups returns a group for each region that holds neurons, if expression varies by region.
func (s *State) Groups() (of []uint16, count int) { return s.network.groupOf, len(s.network.baselines) }

// Every returns the number of steps between updates.
func (s *State) Every() int { return s.network.settings.Every }

// Reset returns to the settled expression, so that samples are independent.
func (s *State) Reset(factors []engine.Factors) {
	copy(s.levels, s.start)
	s.updates, s.during = 0, trace{means: s.during.means[:0]}
	s.publish(factors)
}

// Update moves the genes once, given each group's spikes per neuron and step.
func (s *State) Update(rates []float64, factors []engine.Factors) {
	s.regulate(rates)
	s.updates++
	s.publish(factors)
}
