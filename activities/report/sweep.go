package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

// sweepHighlights sums up many variants by their extremes and by counts. Only variants with the
// same headline metric and the same most severe level are set against each other.
func (s *study) sweepHighlights() []string {
	var lines []string
	for _, variants := range groupBy(s.networks, func(v *results.Variant) string { return headline(v).Name }) {
		m := headline(variants[0])
		var lesions []lesion
		for _, v := range variants {
			lesions = append(lesions, lesionsOf(v)...)
		}
		start := healthyConditions(variants)
		lines = append(lines, fmt.Sprintf("%s when healthy %s.", brief(m.Label), s.extremes(start, m)))
		if len(lesions) == 0 {
			lines = append(lines, s.sweepRepairs(start, m)...)
		}
		// Scores come first, while "it" still means the headline metric.
		for _, alike := range byEnd(scored(lesions)) {
			lines = append(lines, s.sweepDamage(alike, m)...)
		}
		for _, alike := range byEnd(slices.DeleteFunc(lesions, func(l lesion) bool { return !l.timed() })) {
			lines = append(lines, s.sweepFailure(alike)...)
		}
	}
	for _, m := range s.learningTimes() {
		lines = append(lines, fmt.Sprintf("%s: the median %s.", brief(m.Label), s.extremes(healthyConditions(s.networks), m)))
	}
	return lines
}

func healthyConditions(variants []*results.Variant) []results.Condition {
	var all []results.Condition
	for _, v := range variants {
		all = append(all, healthy(v, results.None))
	}
	return all
}

// end is a damage entry at its most severe level, or at one of two.
type end struct {
	lesion
	level float64
}

// byEnd gathers the variants that took the same damage.
func byEnd(lesions []lesion) [][]end {
	var ends []end
	for _, l := range lesions {
		for _, level := range l.ends() {
			ends = append(ends, end{l, level})
		}
	}
	return groupBy(ends, func(e end) string { return fmt.Sprint(e.Name, " ", e.level, e.Steps, e.UntilError) })
}

func untreatedAt(ends []end) []results.Condition {
	var all []results.Condition
	for _, e := range ends {
		all = append(all, e.at(e.level, results.None))
	}
	return all
}

func (s *study) sweepDamage(alike []end, m results.Metric) []string {
	worst := untreatedAt(alike)
	line := fmt.Sprintf("At %s it %s.%s%s", alike[0].dose(alike[0].level), s.extremes(worst, m),
		s.tally("Against healthy", worst, m, results.VersusUndamaged), s.ed50Range(alike, m))
	return append([]string{line}, s.sweepRepairs(worst, m)...)
}

func (s *study) sweepFailure(alike []end) []string {
	first, worst := alike[0], untreatedAt(alike)
	line := fmt.Sprintf("At %s, %s %s.", first.dose(first.level), first.failureTime(), s.extremes(worst, first.lead()))
	return append([]string{line}, s.sweepRepairs(worst, first.lead())...)
}

// sweepRepairs words what each repair makes of the same untreated condition in several variants.
func (s *study) sweepRepairs(untreated []results.Condition, m results.Metric) []string {
	var treated []results.Condition
	for _, c := range untreated {
		for _, repair := range s.variant(c.Variant).Repairs {
			if c.Repair = repair.Name; s.measured(c, m) {
				treated = append(treated, c)
			}
		}
	}
	var lines []string
	for _, alike := range groupBy(treated, func(c results.Condition) string { return c.Repair }) {
		first := alike[0]
		if m.Time {
			lines = append(lines, fmt.Sprintf("With %s, the median at %s %s.%s", brief(first.Repair), damageText(first.Damage, first.Level),
				s.extremes(alike, m), s.tally("Against no repair, in the mean cut off at the limit,", alike, m, results.VersusUntreated)))
			continue
		}
		line := fmt.Sprintf("With %s, %s gives %s.%s", brief(first.Repair), damageText(first.Damage, first.Level),
			s.scoreRange(alike, m), s.tally("Against no repair", alike, m, results.VersusUntreated))
		if first.Damage != results.None {
			var controls []results.Condition
			for _, c := range alike {
				controls = append(controls, healthy(s.variant(c.Variant), c.Repair))
			}
			line += fmt.Sprintf(" The undamaged control with this repair gives %s.", s.scoreRange(controls, m))
		}
		lines = append(lines, line)
	}
	return lines
}

// ranked sorts the conditions that have a score, lowest first. A median that was not reached is the highest.
func (s *study) ranked(all []results.Condition, m results.Metric) []results.Summary {
	var rows, unreached []results.Summary
	for _, c := range all {
		if score := s.score(c, m); known(score.Estimate) {
			rows = append(rows, results.Summary{Condition: c, Interval: score})
		} else if m.Time && s.measured(c, m) {
			unreached = append(unreached, results.Summary{Condition: c})
		}
	}
	slices.SortStableFunc(rows, func(a, b results.Summary) int { return cmp.Compare(*a.Estimate, *b.Estimate) })
	return append(rows, unreached...)
}

func (s *study) scoreRange(all []results.Condition, m results.Metric) string {
	rows := s.ranked(all, m)
	if len(rows) == 0 {
		return missing
	}
	return span(unitOf(m).score(rows[0].Estimate), unitOf(m).score(rows[len(rows)-1].Estimate))
}

// extremes is a predicate that names the lowest and the highest variant, or counts those that tie.
func (s *study) extremes(all []results.Condition, m results.Metric) string {
	ties := groupBy(s.ranked(all, m), func(row results.Summary) string { return unitOf(m).score(row.Estimate) })
	named := func(tie []results.Summary) string {
		who := brief(tie[0].Variant)
		if len(tie) > 1 {
			who = counted(len(tie), "variant")
		}
		return withNote(unitOf(m).score(tie[0].Estimate), who)
	}
	switch len(ties) {
	case 0:
		return "has no estimate"
	case 1:
		return "is " + named(ties[0])
	}
	return "runs from " + named(ties[0]) + " to " + named(ties[len(ties)-1])
}

// tally is a sentence that counts the variants by the direction of their difference.
func (s *study) tally(opening string, all []results.Condition, m results.Metric, versus results.Versus) string {
	counts := map[int]int{}
	var changes []float64
	for _, c := range all {
		if d := s.difference(c, m, versus); bounded(d.Interval) && known(d.Estimate) {
			changes = append(changes, *d.Estimate)
			counts[direction(d.Interval)]++
		}
	}
	var parts []string
	for i, word := range []string{"a fall", "no clear change", "a rise"} {
		if n := counts[i-1]; n > 0 {
			parts = append(parts, word+" in "+counted(n, "variant"))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	u := unitOf(m)
	sizes := span(u.signed(slices.Min(changes)), u.signed(slices.Max(changes))) + u.changeSuffix
	return " " + opening + " that is " + withNote(listed(parts), sizes) + "."
}

func (s *study) ed50Range(alike []end, m results.Metric) string {
	var reached []float64
	defined := 0
	for _, l := range alike {
		ed50, ok := s.ed50(l.lesion, results.None, m)
		if ok {
			defined++
		}
		if known(ed50.Estimate) {
			reached = append(reached, *ed50.Estimate)
		}
	}
	switch {
	case defined == 0:
		return ""
	case len(reached) == 0:
		return " ED50 is " + notReached + "."
	}
	return fmt.Sprintf(" ED50 is reached in %d of %d, at %s.", len(reached), defined,
		span(alike[0].interpolated(slices.Min(reached)), alike[0].interpolated(slices.Max(reached))))
}
