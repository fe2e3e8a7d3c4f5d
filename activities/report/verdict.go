package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/activities/report/internal/markup"
	"github.com/lesionlab/lesionlab/models/results"
)

// Verdict returns the lines that open a classifier's report, as plain text: whether it beats chance
// and its baselines. Other studies have none.
func Verdict(f *results.Findings) []string {
	lines := newStudy(f).verdict()
	for i, line := range lines {
		lines[i] = markup.Printable(line)
	}
	return lines
}

// verdict counts a sweep's variants, and gives the evidence for the one that scores highest.
func (s *study) verdict() []string {
	var lines []string
	for _, alike := range groupBy(s.classifiers(), func(v *results.Variant) string { return headline(v).Name }) {
		v := s.highest(healthyConditions(alike), headline(alike[0]))
		if v == nil {
			continue
		}
		opening := overall(modelName(v), s.contests(v))
		if len(alike) > 1 {
			lines = append(lines, s.sweepVerdict(alike))
			opening = overall("The highest-scoring variant, "+brief(v.Name)+",", s.contests(v))
		} else if s.swept() {
			opening = overall("The variant "+brief(v.Name), s.contests(v))
		}
		lines = append(append(lines, opening), s.evidence(v)...)
	}
	return lines
}

func modelName(v *results.Variant) string {
	if v.Kind == "reservoir" {
		return "The spiking model"
	}
	return "The model"
}

// overall is one sentence. A model earns its place by beating chance and every baseline.
func overall(subject string, contests []contest) string {
	chance, baselines := contests[0].standing, contests[1:]
	ahead, open := rivalsWhere(baselines, worse), rivalsWhere(baselines, undecided)
	againstChance := [...]string{undecided: "is not shown to beat chance", better: "beats chance", worse: "is worse than chance"}[chance]
	joint := " and"
	if chance == better {
		joint = ", but"
	}
	switch {
	case len(baselines) == 0:
		return fmt.Sprintf("%s %s; no baseline ran beside it.", subject, againstChance)
	case len(ahead) > 0:
		return fmt.Sprintf("%s has not earned its place: it %s%s is worse than %s.", subject, againstChance, joint, listed(ahead))
	case chance != better:
		return fmt.Sprintf("%s has not earned its place: it %s.", subject, againstChance)
	case len(open) > 1 && len(open) == len(baselines):
		return subject + " has not earned its place: it beats chance, but is not shown to beat any baseline."
	case len(open) > 0:
		last := len(open) - 1
		names := strings.TrimPrefix(strings.Join(open[:last], ", ")+" or "+open[last], " or ")
		return fmt.Sprintf("%s has not earned its place: it beats chance, but is not shown to beat %s.", subject, names)
	}
	return subject + " earned its place on these data: it beats chance and every baseline."
}

func (s *study) sweepVerdict(variants []*results.Variant) string {
	var aboveChance, compared, earned, behind int
	for _, v := range variants {
		all := s.contests(v)
		if all[0].standing == better {
			aboveChance++
		}
		if len(all) == 1 {
			continue
		}
		if compared++; len(rivalsWhere(all, better)) == len(all) {
			earned++
		} else if len(rivalsWhere(all[1:], worse)) > 0 {
			behind++
		}
	}
	text := fmt.Sprintf("Of %d variants, %d beat chance", len(variants), aboveChance)
	if compared > 0 {
		text += fmt.Sprintf(", %d also beat every baseline, and %d did worse than a baseline", earned, behind)
	}
	return text + ". No test allows for trying several, so the highest score flatters its variant."
}

func (s *study) evidence(v *results.Variant) []string {
	m, review := headline(v), s.review(v)
	u := unitOf(m)
	lines := []string{fmt.Sprintf("%s when healthy is %s, %s", brief(m.Label), u.estimate(s.score(healthy(v, results.None), m)), scopeText(review))}
	for _, c := range s.contests(v) {
		lines = append(lines, c.sentence(u))
	}
	lines = slices.Insert(lines, 2, s.permutationSentence(review.Permutation, u))
	if review.Units < fewestUnits {
		lines = append(lines, fmt.Sprintf("With only %s to resample, the intervals are too narrow and decide nothing.", counted(review.Units, review.Unit)))
	}
	if people := len(review.Neighbourhoods); people > 0 && len(review.Classes) > 0 {
		alike := slices.DeleteFunc(slices.Clone(review.Neighbourhoods), func(n results.Neighbourhood) bool { return !n.OneClass })
		line := "Every person’s nearest cohort had more than one class"
		if len(alike) > 0 {
			line = fmt.Sprintf("For %d of %d people the nearest cohort had one class only, which was then the prediction", len(alike), people)
		}
		lines = append(lines, line+"; neighbours.csv lists the cohorts.")
	}
	return lines
}

// scopeText ends a sentence with whom the score is of.
func scopeText(r *results.Review) string {
	scored := counted(r.Units, r.Unit)
	if r.Cases != r.Units {
		scored = counted(r.Cases, "case") + " from " + scored
	}
	switch r.Scope {
	case results.WithinSubject:
		return "on " + scored + ". The same people were trained on and tested, so this tells nothing of new people."
	case results.External:
		return "on an external cohort of " + scored + " that training never saw."
	case results.Untrained:
		return "on " + scored + ". The network was trained elsewhere, and may have seen them."
	}
	return "cross-validated on " + scored + "."
}

func (p *page) writeVerdict() {
	lines := p.verdict()
	if len(lines) == 0 {
		return
	}
	p.Printf("<p><b>%s</b></p><ul>\n", lines[0])
	for _, line := range lines[1:] {
		p.Printf("<li>%s</li>\n", line)
	}
	p.Printf("</ul>\n")
}
