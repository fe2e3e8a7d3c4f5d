package dynamics

import (
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/kset/circuit"
	"github.com/lesionlab/lesionlab/models/settings"
)

// A mode of rate k decays only while k times the step is below these.
const (
	deltaLimit = 2
	rk4Limit   = 2.785293563405282
)

// mostHistory keeps the delayed outputs to 512 MB.
const mostHistory = 1 << 26

// Check refuses a circuit that the resolved settings cannot simulate.
func (s *Settings) Check(c *circuit.Circuit) error {
	for _, cell := range c.Cells {
		if !(cell.A > 0 && cell.B > 0 && cell.Q > 0) || cell.A == cell.B {
			return settings.Problemf("model", "cell %s needs a, b and q above 0, and a different from b", cell.Name)
		}
	}
	if err := s.checkStability(c); err != nil {
		return err
	}
	return s.checkDelays(c)
}

func (s *Settings) checkStability(c *circuit.Circuit) error {
	gains, slopes := make([]float64, len(c.Cells)), make([]float64, len(c.Cells))
	for i, cell := range c.Cells {
		slopes[i] = steepestSlope(cell.Q)
	}
	for _, link := range c.Links {
		gains[link.To] += float64(math.Abs(link.Weight) * slopes[link.From])
	}
	limit, worst := math.Inf(1), circuit.Cell{}
	for i, cell := range c.Cells {
		own := limit
		switch s.Integrator {
		case Delta:
			own = deltaLimit / max(cell.A, cell.B)
		case RK4:
			own = rk4Limit / max(cell.A, cell.B)
		case Extrapolated:
			own = extrapolationLimit(cell, gains[i], s.StepMS)
		}
		if own < limit {
			limit, worst = own, cell
		}
	}
	switch {
	case s.StepMS < limit:
		return nil
	case s.Integrator == Extrapolated:
		return settings.Problemf("model.step_ms", "a step of %g ms is too coarse for %s to be stable: the links into cell %s are strong enough to amplify an error that alternates from step to step; use at most %.3g ms",
			s.StepMS, integratorNames[s.Integrator], worst.Name, justBelow(limit))
	default:
		return settings.Problemf("model.step_ms", "a step of %g ms is too coarse for %s to be stable: cell %s, with a rate of %g per ms, would diverge; use at most %.3g ms",
			s.StepMS, integratorNames[s.Integrator], worst.Name, max(worst.A, worst.B), justBelow(limit))
	}
}

// steepestSlope bounds Q'. It peaks at ln q, unless a small q has met the floor by then.
func steepestSlope(q float64) float64 {
	peak := q * kernel.Exp(1/q-1)
	if q < 1 {
		return min(peak, 1+1/q)
	}
	return peak
}

// extrapolationLimit returns the step from which a cell can amplify a signal that alternates at
// every step, which extrapolation doubles, or infinity if the given step is below that.
func extrapolationLimit(cell circuit.Cell, gain, step float64) float64 {
	amplifies := func(step float64) bool {
		response := func(rate float64) float64 { g := holdGain(rate, step); return g / (2 - g) }
		return 2*gain*math.Abs((float64(cell.B*response(cell.A))-float64(cell.A*response(cell.B)))/(cell.B-cell.A)) >= 1
	}
	if !amplifies(step) {
		return math.Inf(1)
	}
	low, high := 0.0, step
	for range 40 {
		if middle := (low + high) / 2; amplifies(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

// justBelow returns the largest number of three digits that is under a limit.
func justBelow(limit float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(limit))) - 2)
	return (math.Ceil(limit/unit-1e-9) - 1) * unit
}

func (s *Settings) checkDelays(c *circuit.Circuit) error {
	var shortest, longest circuit.Link
	delayed := map[int32]bool{}
	for _, link := range c.Links {
		if link.DelayMS == 0 {
			continue
		}
		delayed[link.From] = true
		if shortest.DelayMS == 0 || link.DelayMS < shortest.DelayMS {
			shortest = link
		}
		if link.DelayMS > longest.DelayMS {
			longest = link
		}
	}
	switch {
	case len(delayed) == 0:
		return nil
	case s.Integrator == Adaptive:
		return settings.Problemf("model.integrator", "the adaptive method cannot follow delays, and the link from %s to %s has one of %g ms; use rk4 with a small step",
			c.Cells[longest.From].Name, c.Cells[longest.To].Name, longest.DelayMS)
	case !(s.stepsIn(shortest.DelayMS) >= 1):
		return settings.Problemf("model.step_ms", "the delay of %g ms from %s to %s rounds to no step of %g ms; use at most %g ms, or %g ms to keep it exact",
			shortest.DelayMS, c.Cells[shortest.From].Name, c.Cells[shortest.To].Name, s.StepMS, 2*shortest.DelayMS, shortest.DelayMS)
	case (s.stepsIn(longest.DelayMS)+1)*float64(len(delayed)) > mostHistory:
		return settings.Problemf("model.step_ms", "delays of up to %g ms from %d cells need more than %d stored values at a step of %g ms; use a longer step or shorter delays",
			longest.DelayMS, len(delayed), mostHistory, s.StepMS)
	}
	return nil
}
