package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

const (
	// maxLines is as many as one panel holds before their bands hide each other.
	maxLines = 8
	// maxOpenPanels is how many panels of one damage entry show before the lesser metrics fold.
	maxOpenPanels = 6
)

// response is one metric of one variant along one damage entry: a line for each treatment.
type response struct {
	lesion
	metric results.Metric
}

func (p *page) writeCurves() {
	p.writeNote("Damage grows from left to right, and each curve starts at the undamaged network. " +
		"For a repair, that first point is its undamaged control.")
	type damageKey struct {
		name, axis string
		harmless   float64
	}
	for _, lesions := range groupBy(p.lesions, func(l lesion) damageKey { return damageKey{l.Name, l.Axis, l.Harmless} }) {
		p.Printf("<h3>%s</h3>\n", brief(lesions[0].Name))
		p.writeDamageCurves(lesions)
	}
}

func (p *page) writeDamageCurves(lesions []lesion) {
	var responses []response
	for _, l := range lesions {
		for _, m := range outcomes(l.variant) {
			responses = append(responses, response{l, m})
		}
	}
	byMetric := groupBy(responses, func(r response) string { return r.metric.Name })
	panels, total := make([][]figure.Chart, len(byMetric)), 0
	for i, alike := range byMetric {
		panels[i] = p.panels(alike)
		total += len(panels[i])
	}
	writeMetric := func(i int) {
		first := byMetric[i][0]
		for n, chart := range panels[i] {
			part := ""
			if len(panels[i]) > 1 {
				part = fmt.Sprint(n + 1)
			}
			caption := brief(first.metric.Label) + " under " + brief(first.Name) + "."
			p.writeFigure(chart.Draw(), caption, "curve", first.Name, first.metric.Name, part)
		}
	}
	if total <= maxOpenPanels {
		p.writeGallery(func() {
			for i := range panels {
				writeMetric(i)
			}
		})
		return
	}
	for i, alike := range byMetric {
		m := alike[0].metric
		how := foldedOnScreen
		if m.Headline {
			how = unfolded
		}
		p.fold(how, withNote(brief(m.Label), counted(len(panels[i]), "panel")), func() {
			p.writeGallery(func() { writeMetric(i) })
		})
	}
}

// panels shares out the responses over as many charts as their colours and dashes need. The
// charts have the same axes, and each repeats the untreated line beside its repairs.
func (s *study) panels(responses []response) []figure.Chart {
	var repairs []string
	for _, r := range responses {
		for _, repair := range r.variant.Repairs {
			if !slices.Contains(repairs, repair.Name) {
				repairs = append(repairs, repair.Name)
			}
		}
	}
	repairSets := evenChunks(repairs, figure.Dashes-1)
	perPanel := min(figure.Hues, maxLines/(1+len(repairSets[0])))

	var charts []figure.Chart
	for _, some := range evenChunks(responses, perPanel) {
		for _, repairSet := range repairSets {
			charts = append(charts, s.panel(some, append([]string{results.None}, repairSet...)))
		}
	}
	x, y := axes(responses, charts)
	for i := range charts {
		charts[i].X, charts[i].Y = x, y
		if len(charts) > 1 {
			charts[i].Subtitle = fmt.Sprintf("panel %d of %d", i+1, len(charts))
		}
	}
	return charts
}

// evenChunks splits items into the fewest chunks of at most limit, largest first. There is always
// one, though it may be empty.
func evenChunks[T any](items []T, limit int) [][]T {
	chunks := make([][]T, max(1, (len(items)+limit-1)/limit))
	for i := range chunks {
		left := len(chunks) - i
		size := (len(items) + left - 1) / left
		chunks[i], items = items[:size], items[size:]
	}
	return chunks
}

// panel gives variants a colour and treatments a dash. Without a sweep, treatments get both.
func (s *study) panel(responses []response, treatments []string) figure.Chart {
	first := responses[0]
	chart := figure.Chart{Title: first.metric.Label + ", " + first.Name, BandLabel: "95% interval", RuleLabel: "chance"}
	var variantKeys, treatmentKeys []figure.Key
	for dash, repair := range treatments {
		key := figure.Key{Style: figure.Style{Hue: dash, Dash: dash}, Label: repairText(repair)}
		drawn := len(chart.Lines)
		for place, r := range responses {
			style := key.Style
			if s.swept() {
				style.Hue = s.hue(r, place)
			}
			if points := s.points(r, repair); len(points) > 0 {
				chart.Lines = append(chart.Lines, figure.Line{Style: style, Points: points})
			}
		}
		if s.swept() {
			key.Style.Hue = figure.Neutral
		}
		if len(chart.Lines) > drawn && (len(treatments) > 1 || !s.swept()) {
			treatmentKeys = append(treatmentKeys, key)
		}
	}
	for place, r := range responses {
		style := figure.Style{Hue: s.hue(r, place)}
		if s.swept() {
			variantKeys = append(variantKeys, figure.Key{Style: style, Label: r.variant.Name})
		}
		if known(r.metric.Chance) {
			chart.Rules = append(chart.Rules, figure.Rule{Style: style, Y: *r.metric.Chance * unitOf(r.metric).factor})
		}
	}
	// One grey line serves when every variant has the same chance.
	if heights := groupBy(chart.Rules, func(r figure.Rule) float64 { return r.Y }); len(heights) == 1 && len(chart.Rules) == len(responses) {
		chart.Rules = []figure.Rule{{Style: figure.Style{Hue: figure.Neutral}, Y: chart.Rules[0].Y}}
	}
	chart.Keys = [][]figure.Key{variantKeys, treatmentKeys}
	return chart
}

// hue keeps a variant's colour throughout the report while there are colours enough.
func (s *study) hue(r response, placeInPanel int) int {
	if len(s.Variants) > figure.Hues {
		return placeInPanel
	}
	return slices.IndexFunc(s.Variants, func(v results.Variant) bool { return v.Name == r.variant.Name })
}

func (s *study) points(r response, repair string) []figure.Point {
	factor := unitOf(r.metric).factor
	var points []figure.Point
	add := func(x float64, c results.Condition) {
		score := s.score(c, r.metric)
		if !known(score.Estimate) {
			return
		}
		low, high := score.Estimate, score.Estimate
		if bounded(score) {
			low, high = score.Low, score.High
		}
		points = append(points, figure.Point{X: x, Y: *score.Estimate * factor, Low: *low * factor, High: *high * factor})
	}
	add(r.Harmless, healthy(r.variant, repair))
	for _, level := range r.Levels {
		add(level, r.at(level, repair))
	}
	// Levels may lie on both sides of the harmless one.
	slices.SortStableFunc(points, func(a, b figure.Point) int { return cmp.Compare(a.X, b.X) })
	return points
}

// axes span everything that the charts show. Scores start from zero, and rates end at 100%, so
// that a small change looks small.
func axes(responses []response, charts []figure.Chart) (x, y figure.Axis) {
	first := responses[0]
	x = figure.Axis{Label: cmp.Or(first.Axis, "Level"), From: first.Harmless, To: first.Harmless}
	for _, r := range responses {
		x.From, x.To = min(x.From, slices.Min(r.Levels)), max(x.To, slices.Max(r.Levels))
	}
	if x.To == first.Harmless {
		x.From, x.To = x.To, x.From
	}
	y = figure.Axis{Label: unitOf(first.metric).title(first.metric.Label)}
	if first.metric.Rate {
		y.To = 100
		return x, y
	}
	for _, chart := range charts {
		for _, line := range chart.Lines {
			for _, point := range line.Points {
				y.From, y.To = min(y.From, point.Low, point.Y), max(y.To, point.High, point.Y)
			}
		}
		for _, rule := range chart.Rules {
			y.From, y.To = min(y.From, rule.Y), max(y.To, rule.Y)
		}
	}
	return x, y
}
