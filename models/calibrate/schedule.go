package calibrate

import "math"

// schedule is σ(t) = base + growth·t + slope·max(0, t − onset), in the subject's unit of time.
// Its dose is the integral of σ². A steady rate of any mechanism is a base alone.
type schedule struct{ base, growth, onset, slope float64 }

// ageingSchedule converts a study's σ₀ and a. Step n lasts from time n−1 to n, so its σ is that
// of the middle of that time.
func ageingSchedule(sigma, growth, stepsPerUnit float64) schedule {
	scale := math.Sqrt(stepsPerUnit)
	return schedule{base: (sigma + growth/2) * scale, growth: growth * stepsPerUnit * scale}
}

// terms returns the dose by a time as a polynomial in the slope.
func (s schedule) terms(time float64) (constant, linear, square float64) {
	const third = 1.0 / 3
	constant = time * (s.base*s.base + time*s.growth*(s.base+time*s.growth*third))
	if ill := time - s.onset; ill > 0 {
		linear = ill * ill * (s.base + s.growth*(s.onset+2*third*ill))
		square = ill * ill * ill * third
	}
	return constant, linear, square
}

func (s schedule) dose(time float64) float64 {
	constant, linear, square := s.terms(time)
	return constant + s.slope*(linear+s.slope*square)
}

// reaching returns the schedule whose disease, begun at the onset, brings the dose by the time.
// There is no disease if ageing alone brings more.
func (s schedule) reaching(dose, time, onset float64) schedule {
	s.onset, s.slope = onset, 0
	if constant, linear, square := s.terms(time); dose > constant {
		s.slope = 2 * (dose - constant) / (linear + math.Sqrt(linear*linear+4*square*(dose-constant)))
	}
	return s
}

// timeOf returns when the dose is reached, or the given time if that was earlier.
func (s schedule) timeOf(dose, from float64) float64 {
	if math.IsInf(dose, 1) {
		return dose
	}
	// σ never falls, so the present rate gives the latest time, and Newton's steps descend from it.
	rate := func(time float64) float64 {
		sigma := s.base + s.growth*time + s.slope*max(time-s.onset, 0)
		return sigma * sigma
	}
	time := from
	for range 100 {
		step := (dose - s.dose(time)) / rate(time)
		if time += step; time <= from || math.IsInf(time, 1) || math.Abs(step) < 1e-6*time {
			break
		}
	}
	return max(time, from)
}
