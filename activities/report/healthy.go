package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

// baselineOf returns the classical method that ran beside a network, or nil. Where a sweep changes
// the task there are several, each named with the settings that it shares with its networks.
func (s *study) baselineOf(v *results.Variant) *results.Variant {
	own := settings(v.Name)
	for _, baseline := range s.baselines {
		shared := settings(baseline.Name)[1:]
		if len(s.baselines) == 1 || len(shared) > 0 && !slices.ContainsFunc(shared, func(setting string) bool { return !slices.Contains(own, setting) }) {
			return baseline
		}
	}
	return nil
}

// healthySentences gives a network's headline score and, for a classifier, what to read it against.
func (s *study) healthySentences(v *results.Variant) string {
	m, start := headline(v), healthy(v, results.None)
	u := unitOf(m)
	text := fmt.Sprintf("%s when healthy is %s.", brief(m.Label), u.estimate(s.score(start, m)))
	if len(s.baselines) == 0 {
		return text
	}
	text += chanceSentence(m)
	if baseline := s.baselineOf(v); baseline != nil && s.measured(healthy(baseline, results.None), m) {
		text += fmt.Sprintf(" The classical method, %s, scores %s.", brief(baseline.Name), u.estimate(s.score(healthy(baseline, results.None), m)))
	}
	if d := s.difference(start, m, results.VersusBaseline); known(d.Estimate) {
		text += " Against the baseline on the same folds, the network’s score " + u.word(d.Interval, asContrast) + "."
	}
	return text
}

func chanceSentence(m results.Metric) string {
	if !known(m.Chance) {
		return ""
	}
	return " Chance is " + unitOf(m).score(m.Chance) + "."
}

// sweepBaseline is what healthySentences adds for a classifier, across many variants.
func (s *study) sweepBaseline(start []results.Condition, m results.Metric) string {
	if len(s.baselines) == 0 {
		return ""
	}
	text := ""
	chances := groupBy(start, func(c results.Condition) string { return chanceSentence(headline(s.variant(c.Variant))) })
	if len(chances) == 1 {
		text = chanceSentence(m)
	}
	return text + fmt.Sprintf(" The baseline’s score %s.", s.extremes(healthyConditions(s.baselines), m)) +
		s.tally("From the baseline to the network", start, m, results.VersusBaseline)
}

// writeHealthy sets the undamaged variants side by side, on their headline and their time to learn.
func (p *page) writeHealthy() {
	var metrics []results.Metric
	for _, alike := range groupBy(p.networks, func(v *results.Variant) string { return headline(v).Name }) {
		metrics = append(metrics, headline(alike[0]))
	}
	if p.swept() {
		metrics = append(metrics, p.learningTimes()...)
	} else if len(p.networks) == 1 {
		// A lone classifier is compared on everything that its baseline reports.
		v := p.networks[0]
		metrics = slices.DeleteFunc(outcomes(v), func(m results.Metric) bool { return !p.measured(healthy(p.baselines[0], results.None), m) })
	}
	p.writeGallery(func() {
		for _, m := range metrics {
			rows, rules := p.healthyDots(m)
			p.writeDots(m, rows, rules, brief(m.Label)+" without damage, with 95% intervals where the data give them.", "healthy")
		}
	})
}

func (s *study) healthyDots(m results.Metric) (rows []figure.Dot, rules []figure.Rule) {
	for _, v := range slices.Concat(s.networks, s.baselines) {
		start := healthy(v, results.None)
		if !s.measured(start, m) {
			continue
		}
		row := figure.Dot{Label: cmp.Or(s.variantLabel(v), "network")}
		var ok bool
		if row.Point, ok = s.point(0, start, m); !ok {
			row.Absent = unitOf(m).score(nil)
		}
		if v.Baseline {
			row.Style.Hue = figure.Neutral
		}
		rows = append(rows, row)
		for _, rule := range s.references(v, metricOf(v, m.Name), figure.Neutral) {
			if !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
		}
	}
	return rows, rules
}
