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

// highlight is a finding about one variant of a sweep or, without a variant, about the study.
type highlight struct{ variant, text string }

// Highlights returns the findings that open the report, as lines of plain text.
func Highlights(f *results.Findings) []string {
	var lines []string
	for _, h := range newStudy(f).highlights() {
		if h.variant != "" {
			h.text = brief(h.variant) + ": " + h.text
		}
		lines = append(lines, markup.Printable(h.text))
	}
	return lines
}

func (s *study) highlights() []highlight {
	var all []highlight
	add := func(variant string, texts ...string) {
		for _, text := range texts {
			all = append(all, highlight{variant, text})
		}
	}
	for i := range s.Variants {
		v := &s.Variants[i]
		add(s.variantLabel(v), s.variantHighlights(v)...)
	}
	if s.swept() && len(all) > maxHighlights {
		all = nil
		add("", s.sweepHighlights()...)
	}
	if left := len(all) - maxHighlights; left > 1 {
		all = all[:maxHighlights]
		add("", fmt.Sprintf("The report’s tables hold %d more such results.", left))
	}
	if slices.ContainsFunc(s.Variants, func(v results.Variant) bool { return v.Replicates == 1 }) {
		add("", "Results from one replicate have no intervals, so their differences may be chance.")
	}
	for _, model := range s.publishedModels() {
		add("", model.verdict())
	}
	return all
}

func (s *study) variantHighlights(v *results.Variant) []string {
	m := headline(v)
	u := unitOf(m)
	start := s.score(healthy(v, results.None), m)
	if !known(start.Estimate) {
		return nil
	}
	var lines []string
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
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
	p.Printf("<div class=\"findings\">\n")
	for _, related := range groupBy(p.highlights(), func(h highlight) string { return h.variant }) {
		if variant := related[0].variant; variant != "" {
			p.Printf("<h3>%s</h3>", brief(variant))
		}
		p.Printf("<ul>\n")
		for _, h := range related {
			p.Printf("<li>%s</li>\n", h.text)
		}
		p.Printf("</ul>\n")
	}
	p.Printf("</div>\n")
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
