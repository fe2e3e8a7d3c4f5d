package dynamics

import (
	"math"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
)

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestDefaults(t *testing.T) {
	for given, want := range map[Settings]Settings{{}: {Extrapolated, 0.1, Sync}, {Firing: Async}: {ZOH, 0.1, Async}} {
		for range 2 {
			if err := given.Resolve(); err != nil || given != want {
				t.Errorf("got %v (%v), want %v", given, err, want)
			}
		}
		if text := given.Describe(); !strings.Contains(text, "hold in steps of 0.1 ms") || strings.Contains(text, "random") != (want.Firing == Async) {
			t.Errorf("%v is described as %q", given, text)
		}
	}
}

func TestSettingsThatAreRefused(t *testing.T) {
	gate, chaotic := build(t, "kii", "gate", 0), build(t, "kiii", "chaotic", 0)
	for _, test := range []struct {
		circuit  *circuit.Circuit
		settings Settings
		want     string
	}{
		{gate, Settings{Integrator: "euler"}, `model.integrator: there is no integrator "euler"`},
		{gate, Settings{Firing: "both"}, `model.firing: there is no firing "both"`},
		{gate, Settings{Integrator: RK4, Firing: Async}, "cannot use rk4"},
		{gate, Settings{StepMS: math.NaN()}, "model.step_ms: the step must be"},
		{gate, Settings{Integrator: Delta, StepMS: 2.78}, "would diverge; use at most 2.77 ms"},
		{gate, Settings{Integrator: RK4, StepMS: 3.87}, "would diverge; use at most 3.86 ms"},
		{gate, Settings{StepMS: 5}, "alternates from step to step; use at most"},
		{chaotic, Settings{Integrator: Adaptive}, "model.integrator: the adaptive method cannot follow delays"},
		{chaotic, Settings{Integrator: ZOH, StepMS: 2.1}, "rounds to no step of 2.1 ms; use at most 2 ms"},
		{wire(1, circuit.Link{DelayMS: 1e300}), Settings{}, "stored values"},
	} {
		_, err := New(test.circuit, test.settings)
		refused(t, err, test.want)
	}
}

// pastTheCheck returns a simulator whose step is a multiple of its limit.
func pastTheCheck(t *testing.T, c *circuit.Circuit, integrator string, limit, factor float64) *Simulator {
	t.Helper()
	s := start(t, c, Settings{Integrator: integrator, StepMS: justBelow(limit)})
	s.settings.StepMS = factor * limit
	s.setGains()
	return s
}

func TestTheLimitsOfStabilityAreReal(t *testing.T) {
	for integrator, limit := range map[string]float64{Delta: deltaLimit / 0.72, RK4: rk4Limit / 0.72} {
		for factor, grows := range map[float64]bool{0.98: false, 1.02: true} {
			s := pastTheCheck(t, wire(1), integrator, limit, factor)
			hold(t, s, 1e-9, s.settings.StepMS)
			trace := hold(t, s, 0, 100*s.settings.StepMS)
			if (math.Abs(trace[99]) > math.Abs(trace[49])) != grows {
				t.Errorf("%s at %g of its limit went from %g to %g", integrator, factor, trace[49], trace[99])
			}
		}
	}
}

func TestExtrapolationAmplifiesAlternationFromItsLimit(t *testing.T) {
	const gain = 20
	c := wire(2, circuit.Link{From: 1, Weight: gain})
	c.Cells[1].Q = 1 // its steepest slope is then 1
	for factor, amplifies := range map[float64]bool{0.98: false, 1.02: true} {
		s := pastTheCheck(t, c, Extrapolated, extrapolationLimit(c.Cells[0], gain, 10), factor)
		for step := range 200 {
			s.outputs[1] = float64(1 - step%2*2)
			s.step(s)
		}
		if (math.Abs(s.x[0]) > 1) != amplifies {
			t.Errorf("at %g of its limit, an alternation of 1 became %g", factor, s.x[0])
		}
	}
}

func TestSegmentsThatAreRefused(t *testing.T) {
	s := start(t, wire(1), Settings{})
	for want, segment := range map[string]Segment{
		"rounds to no step":       {DurationMS: 0.04},
		"is not between":          {DurationMS: -1},
		"exceeds the limit":       {DurationMS: 1e8},
		"the input has 2 values":  {DurationMS: 1, Input: []float64{1, 2}},
		"there is no online rule": {DurationMS: 1, Learning: &Learning{}},
		"needs a cap":             {DurationMS: 1, Learning: &Learning{Rule: Oja}},
	} {
		_, err := s.Run(segment, []int32{0})
		refused(t, err, want)
	}
	for _, method := range everyMethod {
		s, huge := start(t, wire(1, circuit.Link{}), method), Segment{DurationMS: 10, Input: []float64{1e308}}
		s.SetWeights([]float64{1e308}, nil, 1)
		_, err := s.Run(huge, nil)
		refused(t, err, "diverged")
		_, err = s.Lyapunov(huge)
		refused(t, err, "diverged")
	}
}
