package span

import "math"

// state is the neuron between ticks. Each input's alpha-shaped current is the second of two stages
// that decay alike, of which rise is the first.
type state struct{ rise, current, voltage float64 }

// ticked returns the state a tick later, were there no threshold.
func (s state) ticked() state {
	gain := (1 - membraneDecay) * resistance
	return state{
		rise:    float64(s.rise * synapseDecay),
		current: float64(synapseDecay * (s.current + float64(math.E*tick/synapseTime*s.rise))),
		voltage: float64(membraneDecay*s.voltage) + float64(gain*s.current),
	}
}

// leap is the effect of a millisecond's ticks, which is linear between spikes.
type leap struct {
	// ofRise, ofCurrent and ofVoltage are what a unit of each becomes.
	ofRise, ofCurrent, ofVoltage state
	// bulge is how far a unit of each takes the voltage from the straight line between the ends.
	bulge state
}

var millisecond = func() (l leap) {
	l.ofRise, l.bulge.rise = follow(state{rise: 1})
	l.ofCurrent, l.bulge.current = follow(state{current: 1})
	l.ofVoltage, l.bulge.voltage = follow(state{voltage: 1})
	return l
}()

func follow(start state) (end state, bulge float64) {
	var voltages [TicksPerMillisecond]float64
	end = start
	for i := range voltages {
		end = end.ticked()
		voltages[i] = end.voltage
	}
	for i, voltage := range voltages {
		line := start.voltage + float64((end.voltage-start.voltage)*float64(i+1))/TicksPerMillisecond
		bulge = max(bulge, math.Abs(voltage-line))
	}
	return end, bulge
}

// across takes the neuron through steps of a millisecond, from first, until it could fire in one or
// its refractory period ends within one. It returns that step, and the state before it.
func (l *leap) across(s state, drives []float64, first, ready int) (state, int) {
	for step := first; step < len(drives); step++ {
		rise, voltage, now := s.rise+drives[step], 0.0, step*TicksPerMillisecond
		if now >= ready {
			voltage = float64(l.ofRise.voltage*rise) + float64(l.ofCurrent.voltage*s.current) + float64(l.ofVoltage.voltage*s.voltage)
			safe := Threshold - float64(l.bulge.rise*math.Abs(rise)) - float64(l.bulge.current*math.Abs(s.current)) - float64(l.bulge.voltage*math.Abs(s.voltage))
			if voltage >= safe || s.voltage >= safe {
				return s, step
			}
		} else if now+TicksPerMillisecond > ready {
			return s, step
		}
		s = state{float64(l.ofRise.rise * rise), float64(l.ofRise.current*rise) + float64(l.ofCurrent.current*s.current), voltage}
	}
	return s, len(drives)
}
