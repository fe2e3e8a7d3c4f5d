package report

import (
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

var trainingError = results.Metric{Name: results.TrainingError, Label: "Training error"}

// learningTimes lists the Time metrics of healthy networks, such as epochs to criterion.
func (s *study) learningTimes() []results.Metric {
	var times []results.Metric
	for _, v := range s.networks {
		for _, m := range outcomes(v) {
			listed := slices.ContainsFunc(times, func(other results.Metric) bool { return other.Name == m.Name })
			if m.Time && !m.Headline && !listed && s.measured(healthy(v, results.None), m) {
				times = append(times, m)
			}
		}
	}
	return times
}

func (s *study) learningHighlights(v *results.Variant) []string {
	var lines []string
	start := healthy(v, results.None)
	for _, m := range s.learningTimes() {
		if s.measured(start, m) {
			lines = append(lines, fmt.Sprintf("%s: the median when healthy is %s.%s", brief(m.Label),
				unitOf(m).estimate(s.score(start, m)), s.censoredSentence([]results.Condition{start}, m)))
		}
	}
	return lines
}

func (s *study) learningPanels() []panel {
	var panels []panel
	// add gives each variant a line. Its charts share their axes.
	add := func(m results.Metric, title, caption string, points func(results.Condition) []figure.Point) {
		drawn := slices.DeleteFunc(slices.Clone(s.networks), func(v *results.Variant) bool { return len(points(healthy(v, results.None))) == 0 })
		if len(drawn) == 0 {
			return
		}
		var charts []figure.Chart
		var all []figure.Line
		for _, some := range evenChunks(drawn, figure.Hues) {
			chart := figure.Chart{Title: title, BandLabel: bandLabel, Unmarked: true, Keys: [][]figure.Key{nil}}
			for place, v := range some {
				style := figure.Style{Hue: s.hue(v, place)}
				chart.Lines = append(chart.Lines, figure.Line{Style: style, Points: points(healthy(v, results.None))})
				if s.swept() {
					chart.Keys[0] = append(chart.Keys[0], figure.Key{Style: style, Label: v.Name})
				}
			}
			charts, all = append(charts, chart), append(all, chart.Lines...)
		}
		x, y := timeAxis("Epoch", all, true), scoreAxis(m, charts...)
		for i, chart := range charts {
			if chart.X, chart.Y = x, y; len(charts) > 1 {
				chart.Subtitle = panelOf(i, len(charts))
			}
			panels = append(panels, panel{chart, caption, []string{m.Name}})
		}
	}
	add(trainingError, "Learning curve", "Mean error while the healthy networks learn.", func(c results.Condition) []figure.Point {
		return curvePoints(s.curve(c, trainingError.Name), unitOf(trainingError))
	})
	for _, m := range s.learningTimes() {
		share := results.Metric{Name: m.Name, Label: "Still learning", Rate: true}
		add(share, m.Label, "The share of healthy networks that have yet to reach the criterion"+kaplanMeier,
			func(c results.Condition) []figure.Point { return survivalPoints(s.survival(c, m)) })
	}
	return panels
}

func (p *page) writeLearning(panels []panel) {
	p.writePanels("learning", panels)
	var tables []table
	for _, m := range p.learningTimes() {
		var all []results.Condition
		for _, v := range p.networks {
			all = append(all, p.conditions(v)...)
		}
		tables = append(tables, p.timeTable(all, m))
	}
	p.writeGroup("", tables)
}
