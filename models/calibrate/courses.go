package calibrate

import (
	"cmp"
	"math"
	"slices"
)

// course is a simulated network, with damage timed so that it is where the subject last was.
type course struct {
	path int
	schedule
}

// matching returns the surviving states whose score is nearest the visit's, about one a network.
// They are the posterior of the subject's network and dose.
func (l *library) matching(visit Visit) ([]state, error) {
	if asBad, _ := l.rank([]Visit{visit}, 0); asBad >= tail || visit.Time == 0 {
		return nil, errNoDecline
	}
	states, count := l.states(), len(l.paths)
	if len(states) < count || visit.Score > last(states).score {
		return nil, errBeyond
	}
	if shareOf(l.paths, func(p path) bool { return !p.fails() && last(p.scores) < visit.Score }) > tail {
		return nil, errBeyond
	}
	nearest, _ := slices.BinarySearchFunc(states, visit.Score, func(s state, score float64) int { return cmp.Compare(s.score, score) })
	matched, seen, networks := make([]state, count), make([]bool, count), 0
	for i, s := range states[min(max(nearest-count/2, 0), len(states)-count):][:count] {
		if matched[i] = s.slidTo(visit.Score); !seen[s.path] {
			seen[s.path] = true
			networks++
		}
	}
	if networks < min(fewestNetworks, count/4) {
		return nil, errFewSurvivors
	}
	return matched, nil
}

// failing returns each network at its moment of failure.
func (l *library) failing() ([]state, error) {
	if shareOf(l.paths, path.fails) < 1-tail {
		return nil, errOutlasted
	}
	var states []state
	for i, p := range l.paths {
		if p.fails() {
			states = append(states, state{path: i, dose: p.failure})
		}
	}
	return states, nil
}

// steadyCourses gives each state the constant rate that reaches it at the time.
func steadyCourses(states []state, time float64) []course {
	courses := make([]course, len(states))
	for i, s := range states {
		courses[i] = course{s.path, schedule{base: math.Sqrt(s.dose / time)}}
	}
	return courses
}

// remaining follows each course to its own network's failure at its own rate, so that the
// uncertainty of both is in the interval. Where steps have a known length, failure ends one.
func (l *library) remaining(courses []course, now, stepsPerUnit float64) (span, error) {
	times := make([]float64, len(courses))
	for i, c := range courses {
		times[i] = max(c.timeOf(l.paths[c.path].failure, now)-now, 0)
		if stepsPerUnit > 0 {
			times[i] = max(math.Ceil(times[i]*stepsPerUnit), 1) / stepsPerUnit
		}
	}
	if left := spanOf(times); !math.IsInf(left.estimate, 1) {
		return left, nil
	}
	return span{}, errOutlasted
}

// shapeP returns the share of courses that stray from their mean as far as the subject's visits do.
func (l *library) shapeP(courses []course, visits []Visit) float64 {
	scores, distances, observed := make([]float64, len(courses)), make([]float64, len(courses)), 0.0
	for j, visit := range visits {
		mean := 0.0
		for i, c := range courses {
			scores[i] = l.observe(c.path, c.dose(visit.Time), j)
			mean += scores[i] / float64(len(courses))
		}
		for i, score := range scores {
			distances[i] += (score - mean) * (score - mean)
		}
		observed += (visit.Score - mean) * (visit.Score - mean)
	}
	asFar := 1
	for _, distance := range distances {
		if distance >= observed {
			asFar++
		}
	}
	return float64(asFar) / float64(len(courses)+1)
}

// band summarises the courses from time 0 to the horizon, on the scale of the metric.
func (l *library) band(courses []course, now, horizon float64, metric string) []BandPoint {
	const pointsEachSide = 20
	var band []BandPoint
	scores := make([]float64, len(courses))
	for point := range 2*pointsEachSide + 1 {
		time := now * float64(point) / pointsEachSide
		if point > pointsEachSide {
			time = now + (horizon-now)*float64(point-pointsEachSide)/pointsEachSide
		}
		for i, c := range courses {
			scores[i] = asError(metric, l.observe(c.path, c.dose(time), point))
		}
		s := spanOf(scores)
		band = append(band, BandPoint{time, s.estimate, s.low, s.high})
	}
	return band
}
