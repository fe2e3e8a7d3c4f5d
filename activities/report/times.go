package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

func (l lesion) failureTime() string {
	return "the median time until error passes " + levelText(l.UntilError)
}

// failureHighlights words an entry that runs until failure: its first and last levels, then what
// each repair gained.
func (s *study) failureHighlights(l lesion) []string {
	m := l.lead()
	u := unitOf(m)
	var medians []string
	for _, level := range figure.Spread(l.Levels, 2) {
		medians = append(medians, u.estimate(s.score(l.at(level, results.None), m))+" at "+levelText(level))
	}
	lines := []string{fmt.Sprintf("Under %s, %s is %s.%s", brief(l.Name), l.failureTime(), listed(medians),
		s.censoredSentence(l.levelsWith(results.None), m))}
	for _, repair := range s.repairsOf(l) {
		// At the most severe level a network may fail before the repair begins.
		line, opening := "", "With "+brief(repair)+", the"
		for _, level := range figure.Spread(l.Levels, 2) {
			treated := l.at(level, repair)
			line += fmt.Sprintf("%s median at %s is %s, and untreated it is %s%s.%s", opening, l.dose(level),
				u.score(s.score(treated, m).Estimate), u.score(s.score(l.at(level, results.None), m).Estimate),
				u.change(s.difference(treated, m, results.VersusUntreated).Interval), s.censoredSentence([]results.Condition{treated}, m))
			opening = " The"
		}
		lines = append(lines, line)
	}
	return lines
}

// censoredSentence counts the runs that were stopped at the limit, which the conditions share.
func (s *study) censoredSentence(all []results.Condition, m results.Metric) string {
	censored, runs, limit := 0, 0, 0.0
	for _, c := range all {
		if survival := s.survival(c, m); survival != nil {
			censored, runs, limit = censored+survival.Censored, runs+survival.N, max(limit, survival.Limit)
		}
	}
	if censored == 0 {
		return ""
	}
	return fmt.Sprintf(" The limit of %s cut off %d of %s.", unitOf(m).score(&limit), censored, counted(runs, "run"))
}

// timeTable gives the median and the censoring of those conditions that have a survival curve.
func (s *study) timeTable(all []results.Condition, m results.Metric) table {
	u := unitOf(m)
	t := table{
		title: brief(m.Label), labels: 3,
		header: []string{"Variant", "Damage", "Repair", withNote("Median", u.tick+"s"), "Runs", "Censored", "Limit", withNote("Mean against no repair", u.tick+"s")},
	}
	for _, c := range all {
		if survival := s.survival(c, m); survival != nil {
			if survival.Censored > 0 {
				t.footnote = "Censored runs were still going at the limit. They count towards the median, and enter a mean as the limit."
			}
			t.rows = append(t.rows, slices.Concat([]cell{{text: brief(c.Variant)}}, conditionCells(c), []cell{
				s.scoreCell(c, m),
				{text: strconv.Itoa(survival.N)},
				{text: strconv.Itoa(survival.Censored)},
				{text: limitText(u, survival)},
				intervalCell(s.difference(c, m, results.VersusUntreated).Interval, u.signed),
			}))
		}
	}
	return s.withoutLoneVariant(t.withoutEmptyColumns()).withoutIdleLabels()
}

// limitText is a dash where no run was censored, since no run then shows where the limit lay.
func limitText(u unit, survival *results.Survival) string {
	if survival.Censored == 0 {
		return "–"
	}
	return u.number(survival.Limit)
}
