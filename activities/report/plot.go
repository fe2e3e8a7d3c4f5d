package report

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

const (
	bandLabel = "95% interval"
	logScale  = "log scale"
	// kaplanMeier ends the caption of a survival curve, where readers expect marks to mean censoring.
	kaplanMeier = " (Kaplan–Meier; censoring is not marked)."
	// maxLinePoints is about as many as a chart's width can tell apart.
	maxLinePoints = 150
	maxDots       = 20
	// lowRate is in per cent.
	lowRate = 20
)

// point places a known estimate. Without bounds it has no band.
func (u unit) point(x float64, i results.Interval) figure.Point {
	low, high := i.Estimate, i.Estimate
	if bounded(i) {
		low, high = i.Low, i.High
	}
	return figure.Point{X: x, Y: *i.Estimate * u.factor, Low: *low * u.factor, High: *high * u.factor}
}

// point places a condition's score, if it has one. An interval without an upper end stops at the limit.
func (s *study) point(x float64, c results.Condition, m results.Metric) (figure.Point, bool) {
	score := s.score(c, m)
	if !known(score.Estimate) {
		return figure.Point{}, false
	}
	if survival := s.survival(c, m); survival != nil && !known(score.High) {
		score.High = &survival.Limit
	}
	return unitOf(m).point(x, score), true
}

// curvePoints is empty for a nil curve.
func curvePoints(curve *results.Curve, u unit) []figure.Point {
	if curve == nil {
		return nil
	}
	var points []figure.Point
	for i, point := range curve.Points {
		if known(point.Estimate) {
			points = append(points, u.point(float64(curve.Steps[i]), point))
		}
	}
	return figure.Spread(points, maxLinePoints)
}

// survivalPoints is a staircase, which goes on to the limit if any run did. It is empty for nil.
func survivalPoints(survival *results.Survival) []figure.Point {
	if survival == nil {
		return nil
	}
	var drops []figure.Point
	for i, share := range survival.Points {
		if known(share.Estimate) {
			drops = append(drops, percent.point(survival.Times[i], share))
		}
	}
	points := []figure.Point{percent.point(0, results.Interval{Estimate: new(1.0)})}
	holdUntil := func(time float64) {
		points = append(points, points[len(points)-1])
		points[len(points)-1].X = time
	}
	for _, drop := range figure.Spread(drops, maxLinePoints) {
		holdUntil(drop.X)
		points = append(points, drop)
	}
	if survival.Censored > 0 {
		holdUntil(survival.Limit)
	}
	return points
}

// references are the lines that a variant's scores are read against: chance, and its strongest baseline.
func (s *study) references(v *results.Variant, m results.Metric, hue int) []figure.Rule {
	var rules []figure.Rule
	add := func(value *float64, dash int, label string) {
		if known(value) {
			rules = append(rules, figure.Rule{Style: figure.Style{Hue: hue, Dash: dash}, Y: *value * unitOf(m).factor, Label: label})
		}
	}
	add(m.Chance, figure.Dotted, "chance")
	if baseline := s.strongestBaseline(v); baseline != nil {
		add(s.score(healthy(baseline, results.None), m).Estimate, figure.Dashed, baseline.Name)
	}
	return rules
}

// mergeRules draws one grey line for each reference that all of a chart's variants share.
func mergeRules(byVariant [][]figure.Rule) []figure.Rule {
	var merged []figure.Rule
	for _, same := range groupBy(slices.Concat(byVariant...), func(r figure.Rule) figure.Rule { r.Style.Hue = 0; return r }) {
		if len(same) == len(byVariant) {
			same = same[:1]
			same[0].Style.Hue = figure.Neutral
		}
		merged = append(merged, same...)
	}
	return merged
}

// scoreAxis spans everything that the charts show.
func scoreAxis(m results.Metric, charts ...figure.Chart) figure.Axis {
	var points []figure.Point
	var rules []figure.Rule
	for _, chart := range charts {
		rules = append(rules, chart.Rules...)
		for _, line := range chart.Lines {
			points = append(points, line.Points...)
		}
	}
	return spanning(m, points, rules)
}

// spanning starts scores from zero and ends rates at 100%, so that a small change looks small.
// A lesser rate that stays low, such as that of firing, would then lie flat on the axis.
// Times that differ tenfold get a log scale.
func spanning(m results.Metric, points []figure.Point, rules []figure.Rule) figure.Axis {
	lowest, highest := math.Inf(1), 0.0
	for _, p := range points {
		lowest, highest = min(lowest, p.Low, p.Y), max(highest, p.High, p.Y)
	}
	for _, rule := range rules {
		lowest, highest = min(lowest, rule.Y), max(highest, rule.Y)
	}
	axis := figure.Axis{Label: unitOf(m).title(m.Label), From: min(0, lowest), To: highest, Whole: m.Time}
	switch {
	case m.Rate && !m.Headline && 0 < highest && highest <= lowRate:
		axis.From = 0
	case m.Rate:
		axis.From, axis.To = 0, 100
	case m.Time && lowest > 0 && highest >= 10*lowest:
		axis.Label, axis.From, axis.Log = onLogScale(axis.Label), lowest, true
	}
	return axis
}

// timeAxis spans the steps or epochs of a chart's lines. Where runs end at very different times,
// only a log scale shows them all.
func timeAxis(label string, lines []figure.Line, preferLog bool) figure.Axis {
	first, last := math.Inf(1), 0.0
	for _, line := range lines {
		for _, p := range line.Points {
			if last = max(last, p.X); p.X > 0 {
				first = min(first, p.X)
			}
		}
	}
	if preferLog && last >= 30*first {
		return figure.Axis{Label: onLogScale(label), From: first, To: last, Log: true}
	}
	return figure.Axis{Label: label, To: last, Whole: true}
}

// writeDots shows estimates of one metric, over as many figures as they need.
func (p *page) writeDots(m results.Metric, rows []figure.Dot, rules []figure.Rule, caption, kind string) {
	var points []figure.Point
	for _, row := range rows {
		if row.Absent == "" {
			points = append(points, row.Point)
		}
	}
	parts := evenChunks(rows, maxDots)
	for i, some := range parts {
		dots := figure.Dots{Title: m.Label, Axis: spanning(m, points, rules), Rows: some, Rules: rules}
		if len(parts) > 1 {
			dots.Subtitle = panelOf(i, len(parts))
		}
		p.writeFigure(dots.Draw(), caption, kind, m.Name)
	}
}
