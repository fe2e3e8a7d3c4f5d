package calibrate

// fewestOnsetVisits is one for the level reached, and three for the bend before it.
const fewestOnsetVisits = 4

// onsetHalvings places an onset to a 500th of the follow-up.
const onsetHalvings = 9

// diseasedCourses gives each state an onset and a slope. The slope is whatever reaches the state
// by now, which takes the unknown severity out of the problem. The onset is the one at which the
// network's earlier scores add up to the subject's: the later it is, the less they have risen.
func (l *library) diseasedCourses(ageing schedule, states []state, earlier []Visit, now float64) []course {
	observed := 0.0
	for _, visit := range earlier {
		observed += visit.Score
	}
	courses := make([]course, len(states))
	for i, s := range states {
		onset := bisect(0, now, onsetHalvings, func(onset float64) bool {
			candidate, total := ageing.reaching(s.dose, now, onset), 0.0
			for j, visit := range earlier {
				total += l.observe(s.path, candidate.dose(visit.Time), j)
			}
			return total < observed
		})
		courses[i] = course{s.path, ageing.reaching(s.dose, now, onset)}
	}
	return courses
}

// onsetOf summarises the courses' onsets. One that the search pushed to an end lies at that end.
func onsetOf(courses []course, now float64) (span, error) {
	onsets, resolution := make([]float64, len(courses)), now/(1<<onsetHalvings)
	for i, c := range courses {
		switch {
		case c.onset < resolution:
			onsets[i] = 0
		case c.onset > now-resolution:
			onsets[i] = now
		default:
			onsets[i] = c.onset
		}
	}
	switch onset := spanOf(onsets); {
	case onset.high == 0 || onset.low == now:
		return span{}, errNoOnsetFits
	case onset.low == 0 && onset.high == now:
		return span{}, errAnyOnset
	default:
		return onset, nil
	}
}
