package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/activities/report/internal/markup"
	"github.com/lesionlab/lesionlab/models/results"
)

// maxHighlights bounds the statements about our own results. A sweep that needs more is summed
// up across its variants.
const maxHighlights = 8

// highlight is a finding about one variant of a sweep or, without a variant, about the study.
type highlight struct{ variant, text string }

// Highlights returns the findings that follow any Verdict, as lines of plain text.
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
	for _, v := range s.networks {
		add(s.variantLabel(v), s.variantHighlights(v)...)
	}
	if s.swept() && (len(all) > maxHighlights || s.hasRanking()) {
		all = nil
		add("", s.sweepHighlights()...)
	}
	if left := len(all) - maxHighlights; left > 1 {
		all = all[:maxHighlights]
		add("", fmt.Sprintf("The report’s tables hold %d more such results.", left))
	}
	if s.hasRanking() {
		all = slices.Insert(all, 0, highlight{text: s.rankingVerdict()})
	}
	add("", s.searchVerdicts()...)
	add("", firstFew(s.exclusions())...)
	add("", firstFew(s.protectionVerdicts())...)
	if !s.swept() {
		add("", firstFew(s.attributionHighlights())...)
	}
	// Intervals that resample a cohort need no second replicate.
	if slices.ContainsFunc(s.networks, func(v *results.Variant) bool { return v.Replicates == 1 && !headline(v).OverUnits }) {
		add("", "Results from one replicate have no intervals, so their differences may be chance.")
	}
	for _, model := range s.publishedModels() {
		add("", model.verdict())
	}
	return append(s.warnings(), all...)
}

// firstFew keeps one kind of finding from crowding out the others.
func firstFew(lines []string) []string { return lines[:min(len(lines), maxHighlights/2)] }

func (s *study) variantHighlights(v *results.Variant) []string {
	m, start := headline(v), healthy(v, results.None)
	if !s.measured(start, m) {
		return nil
	}
	var lines []string
	lesions := lesionsOf(v)
	if len(scored(lesions)) == 0 && (s.review(v) == nil || s.swept()) {
		lines = append(lines, fmt.Sprintf("%s when healthy is %s.", brief(m.Label), unitOf(m).estimate(s.score(start, m))))
		for _, other := range s.tieBreakers() {
			if s.measured(start, other) {
				lines[0] += fmt.Sprintf(" %s is %s.", brief(other.Label), unitOf(other).estimate(s.score(start, other)))
			}
		}
	}
	if len(lesions) == 0 {
		for _, repair := range v.Repairs {
			lines = append(lines, fmt.Sprintf("With %s and no damage it is %s.", brief(repair.Name),
				s.outcome(healthy(v, repair.Name), m, results.VersusUntreated)))
		}
	}
	for _, l := range lesions {
		if l.timed() {
			lines = append(lines, s.failureHighlights(l)...)
		} else {
			lines = append(lines, s.damageHighlights(l)...)
		}
	}
	return append(lines, s.learningHighlights(v)...)
}

// outcome is a condition's score and how it differs from a control.
func (s *study) outcome(c results.Condition, m results.Metric, versus results.Versus) string {
	return unitOf(m).score(s.score(c, m).Estimate) + unitOf(m).change(s.difference(c, m, versus).Interval)
}

func (s *study) damageHighlights(l lesion) []string {
	m := l.lead()
	line := fmt.Sprintf("%s is %s when healthy.", brief(m.Label), unitOf(m).score(s.score(healthy(l.variant, results.None), m).Estimate))
	for _, level := range l.ends() {
		line += fmt.Sprintf(" At %s it is %s.", l.dose(level), s.outcome(l.at(level, results.None), m, results.VersusUndamaged))
	}
	lines := []string{line + s.ed50Sentence(l, m)}
	if refit := refitOf(l.variant, m); refit.Name != "" {
		lines[0] += fmt.Sprintf(" That is with the readout frozen. Refitted, %s gives %s.",
			l.dose(l.severest()), s.outcome(l.at(l.severest(), results.None), refit, results.VersusUndamaged))
	}
	for _, repair := range s.repairsOf(l) {
		var outcomes []string
		for _, level := range l.ends() {
			outcomes = append(outcomes, l.dose(level)+" gives "+s.outcome(l.at(level, repair), m, results.VersusUntreated))
		}
		lines = append(lines, fmt.Sprintf("With %s, %s. The undamaged control with this repair gives %s.", brief(repair),
			strings.Join(outcomes, "; "), s.outcome(healthy(l.variant, repair), m, results.VersusUntreated))+
			s.rehearsalSentence(l.at(l.severest(), repair)))
	}
	return lines
}

// dose is "prune 0.5", or "scramble 0.1 for 50 steps" when the score was taken after those.
func (l lesion) dose(level float64) string {
	if l.Steps > 1 && !l.timed() {
		return damageText(l.Name, level) + " for " + counted(l.Steps, "step")
	}
	return damageText(l.Name, level)
}

// rehearsalSentence gives both sides of rehearsing some memories, which the headline averages away.
func (s *study) rehearsalSentence(c results.Condition) string {
	v := s.variant(c.Variant)
	rehearsed, others := metricOf(v, "response_rehearsed"), metricOf(v, "response_others")
	if !known(s.score(c, rehearsed).Estimate) || !known(s.score(c, others).Estimate) {
		return ""
	}
	return fmt.Sprintf(" At %s the rehearsed memories score %s and the others %s.", damageText(c.Damage, c.Level),
		unitOf(rehearsed).score(s.score(c, rehearsed).Estimate), unitOf(others).score(s.score(c, others).Estimate))
}

func (s *study) ed50Sentence(l lesion, m results.Metric) string {
	ed50 := s.ed50Cell(l, results.None, m)
	if ed50.text == missing {
		return ""
	}
	return " ED50 is " + withNote(ed50.text, ed50.note) + "."
}

func (p *page) writeFindings() {
	p.Printf("<div class=\"findings\">\n")
	p.writeVerdict()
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
	if len(scored(p.lesions)) > 0 {
		note := "Changes are paired by replicate: damage is set against the healthy network"
		if slices.ContainsFunc(p.networks, func(v *results.Variant) bool { return len(v.Repairs) > 0 }) {
			note += ", and a repair against the same network untreated"
		}
		p.writeNote(note + ".")
	}
	if len(p.ED50) > 0 {
		p.writeNote(ed50Meaning)
	}
	if len(scored(p.lesions)) > 1 {
		p.writeGroup("", p.overviewTables())
	}
}
