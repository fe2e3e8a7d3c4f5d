package dynamics

import (
	"fmt"
	"math"
)

// The rules of online learning.
const (
	Hebb = "hebb"
	Oja  = "oja"
)

// Learning changes weights after every step, by the present outputs of the cells that they join,
// each less its running mean. A weight keeps the sign that its source cell gives it.
type Learning struct {
	Rule string
	// Rate is per ms, Cap bounds a weight's magnitude, and MeanMS is the running mean's time constant.
	Rate, Cap, MeanMS float64
	// Mask says which links may learn, and nil allows all. Whatever it says, a link that the circuit
	// does not mark as adapting, or whose cell is lost, never changes.
	Mask []bool
}

type learner struct {
	links             []plasticLink
	means, deviations []float64
	meanGain          float64
}

type plasticLink struct {
	term
	sign float64
}

func (s *Simulator) beginLearning(l *Learning) error {
	switch {
	case l.Rule != Hebb && l.Rule != Oja:
		return fmt.Errorf("there is no online rule %q; choose hebb or oja", l.Rule)
	case !(l.Cap > 0 && l.MeanMS > 0):
		return fmt.Errorf("learning needs a cap and a time for its running mean above 0, not %g and %g ms", l.Cap, l.MeanMS)
	case l.Mask != nil && len(l.Mask) != len(s.circuit.Links):
		return fmt.Errorf("the mask has %d items, but the circuit has %d links", len(l.Mask), len(s.circuit.Links))
	}
	s.pooling.isLevel = false
	s.learner.links, s.learner.meanGain = s.learner.links[:0], holdGain(1/l.MeanMS, s.settings.StepMS)
	for i, link := range s.circuit.Links {
		if !link.Adapts || l.Mask != nil && !l.Mask[i] || s.lost[link.From] || s.lost[link.To] {
			continue
		}
		sign := 1.0
		if s.circuit.Cells[link.From].Inhibitory {
			sign = -1
		}
		s.learner.links = append(s.learner.links, plasticLink{term{link.From, link.To, s.coupling.places[i]}, sign})
	}
	return nil
}

func (s *Simulator) learn(l *Learning) {
	means, y, weights := s.learner.means, s.learner.deviations, s.coupling.weights
	for i := range means {
		means[i] += float64(s.learner.meanGain * (s.outputs[i] - means[i]))
		y[i] = s.outputs[i] - means[i]
	}
	rate, normalises := l.Rate*s.settings.StepMS, l.Rule == Oja
	for _, link := range s.learner.links {
		magnitude := adapt(float64(link.sign*weights[link.place]), rate, y[link.target], y[link.source], normalises)
		weights[link.place] = math.Copysign(min(max(magnitude, 0), l.Cap), link.sign)
	}
}

// adapt applies Hebb's rule or, if it normalises, Oja's.
func adapt(weight, rate, target, source float64, normalises bool) float64 {
	if normalises {
		source -= float64(target * weight)
	}
	return weight + float64(rate*target*source)
}
