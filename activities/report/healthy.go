package report

import (
	"cmp"
	"slices"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

// writeHealthy sets the undamaged variants side by side, on their headline and their time to learn.
func (p *page) writeHealthy() {
	var metrics []results.Metric
	for _, alike := range groupBy(p.networks, func(v *results.Variant) string { return headline(v).Name }) {
		metrics = append(metrics, headline(alike[0]))
	}
	if p.swept() {
		metrics = slices.Concat(metrics, p.tieBreakers(), p.learningTimes())
	} else if len(p.networks) == 1 {
		// A lone classifier is compared on the first few metrics that its baseline reports.
		const shown = 3
		v := p.networks[0]
		metrics = slices.DeleteFunc(outcomes(v), func(m results.Metric) bool { return !p.measured(healthy(p.baselines[0], results.None), m) })
		metrics = metrics[:min(len(metrics), shown)]
	}
	p.writeGallery(func() {
		for _, m := range metrics {
			rows, rules := p.healthyDots(m)
			p.writeDots(m, rows, rules, brief(m.Label)+" without damage, with 95% intervals where the data give them.", "healthy")
		}
	})
}

// tieBreakers are the scores that differ between the variants of an undamaged sweep whose headline
// does not. A circuit's overlap with its healthy self, for one, is always 100%.
func (s *study) tieBreakers() []results.Metric {
	if !s.swept() || len(s.lesions) > 0 {
		return nil
	}
	first := s.networks[0]
	ties := func(m results.Metric) bool {
		return len(groupBy(s.networks, func(v *results.Variant) string {
			return unitOf(m).score(s.score(healthy(v, results.None), m).Estimate)
		})) == 1
	}
	if !ties(headline(first)) {
		return nil
	}
	return slices.DeleteFunc(outcomes(first), func(m results.Metric) bool { return m.Time || ties(m) })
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
	// The lines of several baselines would look alike, and each has its dot.
	if chance := slices.DeleteFunc(slices.Clone(rules), func(r figure.Rule) bool { return r.Style.Dash == figure.Dashed }); len(rules) > len(chance)+1 {
		return rows, chance
	}
	return rows, rules
}
