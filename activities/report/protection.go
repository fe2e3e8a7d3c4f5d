package report

import (
	"fmt"

	"github.com/lesionlab/lesionlab/models/results"
)

// protectionVerdicts says, for each damage entry and each protection that has a random twin,
// whether the ranking helped.
func (s *study) protectionVerdicts() []string {
	var compared []protection
	for _, l := range s.lesions {
		for _, repair := range s.repairsOf(l) {
			for _, c := range l.levelsWith(repair) {
				if d := s.difference(c, l.lead(), results.VersusRandom); known(d.Estimate) {
					compared = append(compared, protection{d, l.lead()})
				}
			}
		}
	}
	var lines []string
	for _, alike := range groupBy(compared, func(p protection) [2]string { return [2]string{p.Damage, p.Repair} }) {
		lines = append(lines, s.protectionVerdict(alike))
	}
	return lines
}

// protection is one condition's difference from its twin, in which random elements were protected.
type protection struct {
	results.Difference
	metric results.Metric
}

// advantage is +1 when the ranking clearly did better than chance, −1 when worse, and otherwise 0.
// Scores that have no chance level are errors, for which lower is better.
func (p protection) advantage() int {
	switch {
	case known(p.PHolm) && !survivesCorrection(p.Difference):
		return 0
	case known(p.metric.Chance) || p.metric.Name == results.Tau:
		return direction(p.Interval)
	}
	return -direction(p.Interval)
}

func (s *study) protectionVerdict(alike []protection) string {
	counts := map[int]int{}
	for _, p := range alike {
		counts[p.advantage()]++
	}
	among := "at %d of " + counted(len(alike), "level")
	if s.swept() {
		among = "in %d of " + counted(len(alike), "condition")
	}
	better, worse := fmt.Sprintf(among, counts[1]), fmt.Sprintf(among, counts[-1])
	verdict := "did not clearly beat protecting random ones"
	switch {
	case counts[1] > 0 && counts[-1] > 0:
		verdict = "beat protecting random ones " + better + ", and did worse " + worse
	case counts[1] > 0:
		verdict = "beat protecting random ones " + better
	case counts[-1] > 0:
		verdict = "did worse than protecting random ones " + worse
	}
	last := alike[len(alike)-1]
	text := fmt.Sprintf("Under %s, protecting the top-ranked elements with %s %s", brief(last.Damage), brief(last.Repair), verdict)
	if known(last.PHolm) {
		text += ", after Holm’s correction"
	}
	if s.swept() {
		return text + "."
	}
	subject := "its score"
	if last.metric.Time {
		subject = "its mean time to failure, cut off at the limit,"
	}
	return fmt.Sprintf("%s. At %s %s %s.", text, damageText(last.Damage, last.Level), subject, unitOf(last.metric).word(last.Interval, asContrast))
}
