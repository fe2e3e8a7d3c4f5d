package engine

import "github.com/lesionlab/lesionlab/models/internal/kernel"

// kinetics are those of AMPAR, NMDAR, GABRA and GABRB, with times in milliseconds.
var kinetics = [4]struct{ rise, decay, peak float64 }{{0.5, 2.4, 1}, {4, 40, 0.75}, {1, 7, 3.3}, {60, 200, 0.132}}

// receptorState is the two exponentials of each receptor. They are floats, but each neuron's input
// is summed as integers first, so the order of delivery still cannot matter.
type receptorState struct{ rising, decaying [4]float64 }

func (s *NeuronSettings) peaks() (peaks [4]float64) {
	for r, scale := range [...]*float64{s.AMPAR, s.NMDAR, s.GABRA, s.GABRB} {
		peaks[r] = kinetics[r].peak * orOne(scale)
	}
	return peaks
}

// amplitudes returns what makes each difference of exponentials reach its peak.
func (s *NeuronSettings) amplitudes(f Factors, scale float64) [4]float64 {
	amplitudes := s.peaks()
	for r, factor := range [...]float64{f.AMPAR, f.NMDAR, f.GABRA, f.GABRB} {
		k := kinetics[r]
		peakTime := kernel.Log(k.decay/k.rise) * k.decay * k.rise / (k.decay - k.rise)
		amplitudes[r] *= factor * scale / (kernel.Exp(-peakTime/k.decay) - kernel.Exp(-peakTime/k.rise))
	}
	return amplitudes
}

func (e *Engine) integrateReceptors(step int, arriving []int32) {
	// The trickle keeps idle sums from the subnormal numbers, which are slow.
	const trickle, most = 1e-30, 1 << 62
	c := &e.cells
	var left receptorState
	for r, k := range kinetics {
		left.rising[r], left.decaying[r] = kernel.Exp(-min(e.config.Neuron.StepMS/k.rise, 300)), kernel.Exp(-min(e.config.Neuron.StepMS/k.decay, 300))
	}
	for neuron := range c.receptors {
		if int32(step) < c.wakes[neuron] {
			continue
		}
		m, state, v := &c.membranes[c.group(neuron)], &c.receptors[neuron], 0.0
		for r := range 4 {
			input := float64(float64(arriving[2*neuron+r/2])*m.amplitudes[r]) + trickle
			state.rising[r] = float64((state.rising[r] + input) * left.rising[r])
			state.decaying[r] = float64((state.decaying[r] + input) * left.decaying[r])
			v += state.decaying[r] - state.rising[r]
		}
		if v > most {
			v = most
		} else if v < -most {
			v = -most
		}
		if c.potentials[neuron] = int64(v); int64(v) >= m.threshold {
			e.crossed[neuron/64] |= 1 << (neuron % 64)
		}
	}
}
