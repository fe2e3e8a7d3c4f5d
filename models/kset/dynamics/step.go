package dynamics

import (
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
)

// The gains of RK4 are the rates times these parts of a step.
const (
	whole = iota
	half
	third
	sixth
)

var stepParts = [...]float64{whole: 1, half: 2, third: 3, sixth: 6}

func (s *Simulator) chooseMethod() {
	gains, stages := 1, 0
	switch {
	case s.settings.Firing == Async:
		s.step = (*Simulator).stepAsync
	case s.settings.Integrator == Extrapolated:
		s.step = (*Simulator).stepExtrapolated
	case s.settings.Integrator == RK4:
		s.step, gains, stages = (*Simulator).stepRK4, len(stepParts), 2
	case s.settings.Integrator == Adaptive:
		s.step, gains, stages = (*Simulator).stepAdaptive, 0, len(errorWeights)+2
	default:
		s.step = (*Simulator).stepHeld
	}
	for range gains {
		s.gains = append(s.gains, kernel.Make[float64](len(s.modes)))
	}
	for range stages {
		s.stages = append(s.stages, kernel.Make[float64](len(s.modes)))
	}
}

// holdGain is how far a mode gets towards a constant input in a step.
func holdGain(rate, step float64) float64 { return 1 - kernel.Exp(-rate*step) }

func (s *Simulator) setGains() {
	holds := s.settings.Integrator == ZOH || s.settings.Integrator == Extrapolated
	for part, gains := range s.gains {
		for i, rate := range s.rates {
			switch {
			case i > 0 && rate == s.rates[i-1]:
				gains[i] = gains[i-1]
			case holds:
				gains[i] = holdGain(rate, s.settings.StepMS)
			default:
				gains[i] = rate * s.settings.StepMS / stepParts[part]
			}
		}
	}
}

// gather sets each cell's drive to its input and its synaptic sum.
func (s *Simulator) gather() {
	copy(s.drive, s.input)
	s.addSynaptic(s.drive)
}

func (s *Simulator) addSynaptic(sums []float64) {
	if s.pooling.isLevel {
		s.pooling.add(sums, s.outputs)
	} else {
		s.coupling.add(sums, s.outputs)
	}
}

// approach sets dst to base + gains·(drive - from), for both modes of every cell.
func (s *Simulator) approach(dst, base, gains, from []float64) {
	n := len(s.x)
	kernel.Approach(dst[:n], base, gains, s.drive, from)
	kernel.Approach(dst[n:], base[n:], gains[n:], s.drive, from[n:])
}

func (s *Simulator) evaluate(modes []float64) {
	s.publish(modes)
	s.evaluations++
}

// stepHeld serves the delta operator and the zero-order hold, which differ only in their gains.
func (s *Simulator) stepHeld() {
	s.gather()
	s.approach(s.modes, s.modes, s.gains[whole], s.modes)
	s.evaluate(s.modes)
}

func (s *Simulator) stepExtrapolated() {
	clear(s.sums)
	s.addSynaptic(s.sums)
	kernel.Approach(s.drive, s.sums, s.halves, s.sums, s.previousSums)
	kernel.Approach(s.drive, s.drive, s.ones, s.input, s.coupling.zeros)
	copy(s.previousSums, s.sums)
	s.approach(s.modes, s.modes, s.gains[whole], s.modes)
	s.evaluate(s.modes)
}

// stepRK4 works on the modes. They are linear in x and x′, so it equals RK4 on those.
func (s *Simulator) stepRK4() {
	stage, total := s.stages[0], s.stages[1]
	s.gather()
	s.approach(total, s.modes, s.gains[sixth], s.modes)
	s.approach(stage, s.modes, s.gains[half], s.modes)
	s.readTaps(1)
	for _, reach := range [...]int{half, whole} {
		s.evaluate(stage)
		s.gather()
		s.approach(total, total, s.gains[third], stage)
		s.approach(stage, s.modes, s.gains[reach], stage)
	}
	s.readTaps(2)
	s.evaluate(stage)
	s.gather()
	s.approach(s.modes, total, s.gains[sixth], stage)
	s.evaluate(s.modes)
}

func (s *Simulator) stepAsync() {
	n, gains := uint32(len(s.x)), s.gains[whole]
	random.Ascending(s.order)
	s.stream.Shuffle(s.order, 0, len(s.order))
	for _, i := range s.order {
		drive := s.input[i] + s.coupling.sumInto(i, s.outputs)
		s.modes[i] += float64(gains[i] * (drive - s.modes[i]))
		s.modes[n+i] += float64(gains[n+i] * (drive - s.modes[n+i]))
		s.populations.EmitOne(int(i), s.outputs, s.x, s.modes)
	}
	s.evaluations++
}
