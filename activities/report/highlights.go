package report

import (
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/activities/report/internal/markup"
	"github.com/lesionlab/lesionlab/models/results"
)

// maxHighlights bounds the statements about our own results. A sweep that needs more is summed
// up across its variants.
const maxHighlights = 8

// Highlights returns the findings that open the report, as lines of plain text.
func Highlights(f *results.Findings) []string { return newStudy(f).highlights() }

func (s *study) highlights() []string {
	var lines []string
	for i := range s.Variants {
		lines = append(lines, s.variantHighlights(&s.Variants[i])...)
	}
	if s.swept() && len(lines) > maxHighlights {
		lines = s.sweepHighlights()
	}
	if left := len(lines) - maxHighlights; left > 1 {
		lines = append(lines[:maxHighlights], fmt.Sprintf("The report's tables hold %d more such results.", left))
	}
	if slices.ContainsFunc(s.Variants, func(v results.Variant) bool { return v.Replicates == 1 }) {
		lines = append(lines, "Results from one replicate have no intervals, so their differences may be chance.")
	}
	for _, model := range s.publishedModels() {
		lines = append(lines, model.verdict())
	}
	for i, line := range lines {
		lines[i] = markup.Printable(line)
	}
	return lines
}

func (s *study) variantHighlights(v *results.Variant) []string {
	m := headline(v)
	u := unitOf(m)
	start := s.score(healthy(v, results.None), m)
	if !known(start.Estimate) {
		return nil
	}
	var lines []string
	say := func(format string, args ...any) {
		line := fmt.Sprintf(format, args...)
		if s.swept() {
			line = brief(v.Name) + ": " + line
		}
		lines = append(lines, line)
	}
	// outcome is a condition's score and how it differs from a control.
	outcome := func(c results.Condition, versus results.Versus) string {
		return u.score(s.score(c, m).Estimate) + u.change(s.difference(c, m, versus).Interval)
	}

	lesions := lesionsOf(v)
	if len(lesions) == 0 {
		say("%s when healthy is %s.", brief(m.Label), withNote(u.score(start.Estimate), bounds(start, u.number)))
		for _, repair := range v.Repairs {
			say("With %s and no damage it is %s.", brief(repair.Name), outcome(healthy(v, repair.Name), results.VersusUntreated))
		}
	}
	for _, l := range lesions {
		worst := damageText(l.Name, l.severest())
		say("%s is %s when healthy. At %s it is %s.%s", brief(m.Label), u.score(start.Estimate), worst,
			outcome(l.at(l.severest(), results.None), results.VersusUndamaged), s.ed50Sentence(l, m))
		for _, repair := range v.Repairs {
			say("With %s, %s gives %s. The undamaged control with this repair gives %s.", brief(repair.Name), worst,
				outcome(l.at(l.severest(), repair.Name), results.VersusUntreated),
				outcome(healthy(v, repair.Name), results.VersusUntreated))
		}
	}
	return lines
}

func (s *study) ed50Sentence(l lesion, m results.Metric) string {
	ed50 := s.ed50Cell(l, results.None, m)
	if ed50.text == missing {
		return ""
	}
	return " ED50 is " + withNote(ed50.text, ed50.note) + "."
}

// direction is +1 or −1 when a difference's interval excludes zero, and otherwise 0.
func direction(d results.Interval) int {
	switch {
	case bounded(d) && *d.Low > 0:
		return 1
	case bounded(d) && *d.High < 0:
		return -1
	}
	return 0
}

// change is a clause that words a paired difference, claiming no more than its interval allows.
func (u unit) change(d results.Interval) string {
	if !known(d.Estimate) {
		return ""
	}
	signed := u.signed(*d.Estimate) + u.changeSuffix
	if !bounded(d) {
		return ", a difference of " + signed
	}
	if *d.Low == 0 && *d.High == 0 {
		return ", no change"
	}
	if direction(d) == 0 {
		return fmt.Sprintf(", no clear change (%s, 95%% interval %s)", signed, bounds(d, u.signed))
	}
	word, near, far := "rise", *d.Low, *d.High
	if direction(d) < 0 {
		word, near, far = "fall", far, near
	}
	return fmt.Sprintf(", a %s of %s%s (95%% interval %s to %s)", word, u.size(*d.Estimate), u.changeSuffix, u.size(near), u.size(far))
}

func (p *page) writeFindings() {
	p.Printf("<ul class=\"findings\">\n")
	for _, line := range p.highlights() {
		p.Printf("<li>%s</li>\n", line)
	}
	p.Printf("</ul>\n")
	if len(p.lesions) > 0 {
		p.writeNote("Changes are paired by replicate: damage is set against the healthy network, " +
			"and a repair against the same network untreated.")
	}
	if len(p.ED50) > 0 {
		p.writeNote(ed50Meaning)
	}
	if len(p.lesions) > 1 {
		p.writeGroup("", p.overviewTables())
	}
}
