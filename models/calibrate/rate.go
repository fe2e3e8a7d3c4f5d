package calibrate

import (
	"math"
	"slices"
)

// rateFromFailure divides each network's fatal dose by the subject's time. Where steps have a known
// length, the threshold was passed at any moment of the last.
func (l *library) rateFromFailure(time, stepsPerUnit float64) (span, error) {
	rates, step := make([]float64, len(l.paths)), 0.0
	if stepsPerUnit > 0 {
		step = min(1/stepsPerUnit, time)
	}
	for i, p := range l.paths {
		rates[i] = p.failure / (time - step*(float64(i)+0.5)/float64(len(rates)))
	}
	if rate := spanOf(rates); !math.IsInf(rate.high, 1) {
		return rate, nil
	}
	return span{}, errOutlasted
}

// rateFromDecline returns the doses per unit of time at which the subject's total score is within
// the central 95% of the networks'. Whole paths are ranked, so correlated visits count for no more
// than they are worth.
func (l *library) rateFromDecline(visits []Visit) (span, error) {
	later := afterStart(visits)
	if asBad, _ := l.rank(visits, 0); asBad >= tail || len(later) == 0 {
		return span{}, errNoDecline
	}
	slowest, fastest := l.lastDose/(nodes*nodes)/last(later).Time, l.lastDose/last(later).Time
	if shareOf(l.paths, func(p path) bool { return !p.stopped }) <= tail {
		fastest = l.lastDose / later[0].Time // stopped paths are known at any dose
	}
	if _, asGood := l.rank(visits, fastest); asGood >= tail {
		return span{}, errBeyond
	}
	where := func(from, to float64, halvings int, holds func(asBad, asGood float64) bool) float64 {
		return math.Exp(bisect(math.Log(from), math.Log(to), halvings, func(logRate float64) bool { return holds(l.rank(visits, math.Exp(logRate))) }))
	}
	low := where(slowest, fastest, 13, func(asBad, _ float64) bool { return asBad >= tail })
	high := where(low, fastest, 12, func(_, asGood float64) bool { return asGood < tail })
	return span{where(low, high, 9, func(asBad, asGood float64) bool { return asBad >= asGood }), low, high}, nil
}

// staysAtBaseline reports whether a subject seen at time 0 has since worsened by less than
// undamaged networks differ. One who merely starts worse than they do has not declined.
func (l *library) staysAtBaseline(visits []Visit) bool {
	if visits[0].Time > 0 {
		return false
	}
	undamaged := make([]float64, len(l.paths))
	for i := range undamaged {
		undamaged[i] = l.observe(i, 0, 0)
	}
	spread := spanOf(undamaged)
	return !slices.ContainsFunc(visits, func(v Visit) bool { return v.Score-visits[0].Score > spread.high-spread.estimate })
}

// afterStart leaves out a visit at time 0, which no rate can change.
func afterStart(visits []Visit) []Visit {
	if len(visits) > 0 && visits[0].Time == 0 {
		return visits[1:]
	}
	return visits
}

func last[T any](items []T) T { return items[len(items)-1] }
