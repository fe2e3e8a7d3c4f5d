package report

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

func (s *study) hasRanking() bool { return s.Ranking != nil && len(s.Ranking.Standings) > 0 }

func (s *study) rankedMetric() results.Metric {
	return metricOf(s.variant(s.Ranking.Standings[0].Variant), s.Ranking.Metric)
}

// original names a variant, or the one that it repeats on fresh replicates.
func (s *study) original(variant string) string {
	return brief(cmp.Or(s.variant(variant).Confirms, variant))
}

// criterion is one of the things that variants are ranked by.
type criterion struct {
	results.Metric
	unit unit
	of   func(results.Standing) results.Interval
}

// criteria lists those that the study can give, in the order that they count.
func (s *study) criteria() []criterion {
	m := s.rankedMetric()
	u := unitOf(m)
	return slices.DeleteFunc([]criterion{
		{results.Metric{Name: "healthy", Label: "Share healthy", Rate: true}, percent, func(s results.Standing) results.Interval { return s.Healthy }},
		{results.Metric{Name: "area", Label: "Area under the damage curve", Rate: m.Rate}, u, func(s results.Standing) results.Interval { return s.Area }},
		// A gain is no rate: it can be negative.
		{results.Metric{Name: "recovery", Label: u.changeTitle("Recovery")}, u, func(s results.Standing) results.Interval { return s.Recovery }},
	}, func(c criterion) bool {
		return !slices.ContainsFunc(s.Ranking.Standings, func(standing results.Standing) bool { return known(c.of(standing).Estimate) })
	})
}

func (s *study) rankingVerdict() string {
	r, m := s.Ranking, s.rankedMetric()
	winner, tied := r.Standings[0], 0
	for _, other := range r.Standings[1:] {
		if !slices.ContainsFunc(s.criteria(), func(c criterion) bool { return !reflect.DeepEqual(c.of(winner).Estimate, c.of(other).Estimate) }) {
			tied++
		}
	}
	place := "ranks first of " + counted(len(r.Standings), "variant")
	if tied > 0 {
		place = fmt.Sprintf("ties for first with %s, out of %d", counted(tied, "other variant"), len(r.Standings))
	}
	text := fmt.Sprintf("%s %s: %s of its networks are healthy (%s above %s)", brief(winner.Variant), place,
		percent.score(winner.Healthy.Estimate), brief(m.Name), unitOf(m).score(&r.HealthyAbove))
	if known(winner.Area.Estimate) {
		text += ", and its mean over the damage curves is " + unitOf(m).estimate(winner.Area)
	}
	switch {
	case len(r.Fresh) < 2:
		return text + "."
	case r.Confirmed:
		return fmt.Sprintf("%s. This held on fresh replicates, where it is not behind the runner-up, %s.", text, s.original(r.Fresh[1].Variant))
	}
	return fmt.Sprintf("%s. This did not hold on fresh replicates, where the runner-up, %s, is ahead.", text, s.original(r.Fresh[1].Variant))
}

func (p *page) writeRanking() {
	r := p.Ranking
	p.Printf("<p><b>%s</b></p>\n", p.rankingVerdict())
	p.writeNote(r.Methods)
	p.writeGallery(func() {
		for _, c := range p.criteria() {
			caption := c.Label + " in the order of the ranking, with 95% intervals where the data give them."
			rows := p.standingDots(r.Standings, c, figure.Style{}, "")
			rows = append(rows, p.standingDots(r.Fresh, c, figure.Style{Hue: 1}, "fresh: ")...)
			p.writeDots(c.Metric, rows, nil, caption, "ranking")
		}
	})
	p.writeGroup("", []table{p.standingsTable("Standings", r.Standings)})
	p.writeGroup("", []table{p.standingsTable("The leaders on fresh replicates", r.Fresh)})
}

func (s *study) standingDots(standings []results.Standing, c criterion, style figure.Style, prefix string) []figure.Dot {
	var rows []figure.Dot
	for _, standing := range standings {
		row := figure.Dot{Label: prefix + s.original(standing.Variant), Style: style, Absent: "not measured"}
		if value := c.of(standing); known(value.Estimate) {
			row.Point, row.Absent = c.unit.point(0, value), ""
		}
		rows = append(rows, row)
	}
	return rows
}

func (s *study) standingsTable(title string, standings []results.Standing) table {
	t := table{title: title, labels: 1, header: []string{"Variant"}}
	criteria := s.criteria()
	for _, c := range criteria {
		t.header = append(t.header, unitOf(c.Metric).title(c.Label))
	}
	for _, standing := range standings {
		row := []cell{{text: s.original(standing.Variant), strong: s.original(standing.Variant) == s.original(s.Ranking.Standings[0].Variant)}}
		for _, c := range criteria {
			row = append(row, c.unit.cell(c.of(standing)))
		}
		t.rows = append(t.rows, row)
	}
	return t
}
