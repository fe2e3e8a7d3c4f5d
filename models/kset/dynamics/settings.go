package dynamics

import (
	"cmp"
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
	"github.com/lesionlab/lesionlab/models/settings"
)

// The integrators.
const (
	Extrapolated = "extrapolated"
	Delta        = "delta"
	ZOH          = "zoh"
	RK4          = "rk4"
	Adaptive     = "adaptive"
)

// The firing regimes.
const (
	Sync  = "sync"
	Async = "async"
)

// Settings choose how a circuit is advanced.
type Settings struct {
	Integrator string  `json:"integrator,omitempty" oneof:"extrapolated delta zoh rk4 adaptive" help:"How the equations are advanced. The default is extrapolated, or zoh with async firing."`
	StepMS     float64 `json:"step_ms,omitempty" min:"0.0001" max:"100" help:"The time step in ms; 0.1 by default. The adaptive method reports at this interval."`
	Firing     string  `json:"firing,omitempty" oneof:"sync async" help:"Whether cells advance together (the default) or one at a time in a fresh random order."`
}

var integratorNames = map[string]string{
	Extrapolated: "the extrapolated hold",
	Delta:        "the delta operator",
	ZOH:          "the zero-order hold",
	RK4:          "fourth-order Runge–Kutta",
	Adaptive:     "the adaptive Dormand–Prince 5(4) method",
}

// Resolve fills in the defaults and checks what does not depend on the circuit.
func (s *Settings) Resolve() error {
	s.Firing, s.StepMS = cmp.Or(s.Firing, Sync), cmp.Or(s.StepMS, 0.1)
	if s.Firing == Async {
		s.Integrator = cmp.Or(s.Integrator, ZOH)
	}
	s.Integrator = cmp.Or(s.Integrator, Extrapolated)
	switch {
	case integratorNames[s.Integrator] == "":
		return settings.Problemf("model.integrator", "there is no integrator %q; choose extrapolated, delta, zoh, rk4 or adaptive", s.Integrator)
	case s.Firing != Sync && s.Firing != Async:
		return settings.Problemf("model.firing", "there is no firing %q; choose sync or async", s.Firing)
	case s.Firing == Async && s.Integrator != ZOH:
		return settings.Problemf("model.integrator", "async firing advances each cell by the zero-order hold, so it cannot use %s; remove integrator or set it to zoh", s.Integrator)
	case !(s.StepMS > 0) || math.IsInf(s.StepMS, 0):
		return settings.Problemf("model.step_ms", "the step must be a time above 0, not %g", s.StepMS)
	}
	return nil
}

// Describe returns a sentence for a methods paragraph. The settings must be resolved.
func (s *Settings) Describe() string {
	name := integratorNames[s.Integrator]
	switch {
	case s.Integrator == Adaptive:
		return fmt.Sprintf("The equations were integrated by %s (relative tolerance %g, absolute %g) and sampled every %g ms.",
			name, relativeTolerance, absoluteTolerance, s.StepMS)
	case s.Firing == Async:
		return fmt.Sprintf("The equations were integrated by %s in steps of %g ms, with cells updated one at a time in a fresh random order at each step.", name, s.StepMS)
	default:
		return fmt.Sprintf("The equations were integrated by %s in steps of %g ms, with all cells updated together.", name, s.StepMS)
	}
}

// stepsIn rounds a time to whole steps. It is a float so that limits can be checked first.
func (s *Settings) stepsIn(timeMS float64) float64 { return math.Round(timeMS / s.StepMS) }

// Seconds estimates the processor time that simulating a circuit for so long takes.
func Seconds(c *circuit.Circuit, s Settings, durationMS float64) float64 {
	if s.Resolve() != nil {
		return 0
	}
	cells, links, passes := float64(len(c.Cells)), float64(len(c.Links)), s.stepsIn(durationMS)
	nanoseconds := 80 + 4*cells + 0.1*links
	switch {
	case s.Firing == Async:
		nanoseconds = 40*cells + links
	case s.Integrator == RK4:
		passes *= 4
	case s.Integrator == Adaptive:
		passes, nanoseconds = 6*max(passes, durationMS/0.05), nanoseconds+8*cells
	}
	return passes * nanoseconds / 1e9
}
