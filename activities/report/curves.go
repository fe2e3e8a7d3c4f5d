package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

const (
	// maxLines is as many as one panel holds before their bands hide each other.
	maxLines = 8
	// maxOpenPanels is how many panels of one damage entry show before the lesser metrics fold.
	maxOpenPanels = 6
	// maxOpenEntries is how many damage entries show before the others fold.
	maxOpenEntries = 8
	// maxPanels is how many panels a section draws before it leaves the rest to the tables.
	maxPanels = 400
)

// response is one metric of one variant along one damage entry: a line for each treatment.
type response struct {
	lesion
	metric results.Metric
}

func (r response) caption() string {
	caption := brief(r.metric.Label) + " under " + brief(r.Name) + "."
	if r.metric.Time {
		caption += " Medians that were not reached are left out, and bands stop at the limit."
	}
	return caption
}

func (s *study) hasPoints(r response) bool {
	return slices.ContainsFunc(s.treatmentsOf(r.lesion), func(repair string) bool { return len(s.points(r, repair)) > 0 })
}

func (p *page) writeCurves() {
	entries, before := byEntry(scored(p.lesions)), p.figures
	for i, lesions := range entries {
		if p.figures-before >= maxPanels {
			p.writeOmission(i, len(entries), "damage entries")
			return
		}
		write := func() {
			p.writeNote(lesions[0].curveNote(len(p.repairsOf(lesions[0])) > 0))
			p.writeDamageCurves(lesions)
		}
		if i >= maxOpenEntries {
			p.fold(foldedOnScreen, brief(lesions[0].Name), write)
			continue
		}
		p.Printf("<h3>%s</h3>\n", brief(lesions[0].Name))
		write()
	}
}

// byEntry gathers the variants whose curves can share their axes.
func byEntry(lesions []lesion) [][]lesion {
	type entry struct {
		name, axis                    string
		harmless                      float64
		timed, twoSided, joinsHealthy bool
	}
	return groupBy(lesions, func(l lesion) entry {
		return entry{l.Name, l.Axis, l.Harmless, l.timed(), l.TwoSided, l.joinsHealthy()}
	})
}

func (l lesion) curveNote(repaired bool) string {
	note := "Damage grows from left to right."
	if l.TwoSided {
		note = "Damage grows on both sides of " + levelText(l.Harmless) + "."
	}
	if !l.joinsHealthy() {
		return note + " A thin line marks the undamaged, untreated network."
	}
	note += " The point at " + levelText(l.Harmless) + " is the undamaged network"
	if repaired {
		note += ", which for a repair is its undamaged control"
	}
	return note + "."
}

func (p *page) writeDamageCurves(lesions []lesion) {
	var responses []response
	for _, l := range lesions {
		for _, m := range outcomes(l.variant) {
			if r := (response{l, m}); p.hasPoints(r) && m.Refits == "" {
				responses = append(responses, r)
			}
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
			p.writeFigure(chart.Draw(), first.caption(), "curve", first.Name, first.metric.Name, part)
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
		for _, repair := range s.repairsOf(r.lesion) {
			if !slices.Contains(repairs, repair) && len(s.points(r, repair)) > 0 {
				repairs = append(repairs, repair)
			}
		}
	}
	untreated := 1
	if refitOf(responses[0].variant, responses[0].metric).Name != "" {
		untreated++
	}
	repairSets := evenChunks(repairs, figure.Dashes-untreated)
	perPanel := min(figure.Hues, maxLines/(untreated+len(repairSets[0])))

	var charts []figure.Chart
	for _, some := range evenChunks(responses, perPanel) {
		for _, repairSet := range repairSets {
			charts = append(charts, s.panel(some, append([]string{results.None}, repairSet...)))
		}
	}
	x, y := levelAxis(responses, charts), scoreAxis(responses[0].metric, charts...)
	for i := range charts {
		charts[i].X, charts[i].Y = x, y
		if len(charts) > 1 {
			charts[i].Subtitle = panelOf(i, len(charts))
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
	chart := figure.Chart{Title: first.metric.Label + ", " + first.Name, BandLabel: bandLabel}
	var variantKeys, treatmentKeys []figure.Key
	refits := slices.ContainsFunc(responses, func(r response) bool { return refitOf(r.variant, r.metric).Name != "" })
	if refits {
		treatments = append(treatments, results.None)
	}
	for dash, repair := range treatments {
		key := figure.Key{Style: figure.Style{Hue: dash, Dash: dash}, Label: repairText(repair)}
		isRefitted := refits && dash == len(treatments)-1
		// A repair keeps its colour in every panel while there are colours enough, with one for the refit.
		if repairs := first.variant.Repairs; len(repairs)+2 <= figure.Hues {
			key.Style.Hue = 1 + slices.IndexFunc(repairs, func(r results.Repair) bool { return r.Name == repair })
			if isRefitted {
				key.Style.Hue = 1 + len(repairs)
			}
		}
		if isRefitted {
			key.Label = "refitted readout"
		} else if refits && dash == 0 {
			key.Label = "frozen readout"
		}
		drawn := len(chart.Lines)
		for place, r := range responses {
			if isRefitted {
				r.metric = refitOf(r.variant, r.metric)
			}
			style := key.Style
			if s.swept() {
				style.Hue = s.hue(r.variant, place)
			}
			if points := s.points(r, repair); len(points) > 0 {
				chart.Lines = append(chart.Lines, figure.Line{Style: style, Points: points})
			}
		}
		if s.swept() {
			key.Style.Hue = figure.Neutral
		}
		if len(chart.Lines) > drawn && len(treatments) > 1 {
			treatmentKeys = append(treatmentKeys, key)
		}
	}
	var references [][]figure.Rule
	for place, r := range responses {
		style := figure.Style{Hue: s.hue(r.variant, place)}
		if s.swept() {
			variantKeys = append(variantKeys, figure.Key{Style: style, Label: r.variant.Name})
		}
		rules := s.references(r.variant, r.metric, style.Hue)
		if start := s.score(healthy(r.variant, results.None), r.metric).Estimate; !r.joinsHealthy() && known(start) {
			rules = append(rules, figure.Rule{Style: figure.Style{Hue: style.Hue, Dash: figure.Solid}, Y: *start * unitOf(r.metric).factor, Label: "undamaged"})
		}
		references = append(references, rules)
	}
	chart.Rules = mergeRules(references)
	chart.Keys = [][]figure.Key{variantKeys, treatmentKeys}
	return chart
}

// refitOf returns the metric that repeats m with a refitted readout, or one with no name.
func refitOf(v *results.Variant, m results.Metric) results.Metric {
	if at := slices.IndexFunc(v.Metrics, func(other results.Metric) bool { return other.Refits == m.Name }); at >= 0 {
		return v.Metrics[at]
	}
	return results.Metric{}
}

// hue keeps a variant's colour throughout the report while there are colours enough.
func (s *study) hue(v *results.Variant, placeInPanel int) int {
	if len(s.networks) > figure.Hues {
		return placeInPanel
	}
	return slices.Index(s.networks, v)
}

// points is empty unless some level has a score: the undamaged network alone makes no curve.
func (s *study) points(r response, repair string) []figure.Point {
	var points []figure.Point
	add := func(x float64, c results.Condition) {
		if point, ok := s.point(x, c, r.metric); ok {
			points = append(points, point)
		}
	}
	for _, level := range r.Levels {
		add(level, r.at(level, repair))
	}
	if len(points) > 0 && r.joinsHealthy() {
		add(r.Harmless, healthy(r.variant, repair))
	}
	// Levels may lie on both sides of the harmless one.
	slices.SortStableFunc(points, func(a, b figure.Point) int { return cmp.Compare(a.X, b.X) })
	return points
}

// levelAxis spans the levels. Times to failure tend to follow a power of the distance from the
// harmless level, so the charts' points are moved to that distance where it takes a log scale.
func levelAxis(responses []response, charts []figure.Chart) figure.Axis {
	first := responses[0]
	var levels []float64
	for _, r := range responses {
		levels = append(levels, r.Levels...)
	}
	lowest, highest := slices.Min(levels), slices.Max(levels)
	x := figure.Axis{Label: cmp.Or(first.Axis, "Level"), From: min(first.Harmless, lowest), To: max(first.Harmless, highest)}
	x.Whole = x.To > 1 && !slices.ContainsFunc(levels, func(level float64) bool { return level != math.Trunc(level) })
	side := 1.0
	if x.To == first.Harmless {
		x.From, x.To, side, lowest, highest = x.To, x.From, -1, highest, lowest
	}
	distance := func(level float64) float64 { return side * (level - first.Harmless) }
	const leastRatio = 3
	if !first.timed() || distance(lowest) <= 0 || distance(highest) < leastRatio*distance(lowest) {
		return x
	}
	for _, chart := range charts {
		for _, line := range chart.Lines {
			for i := range line.Points {
				line.Points[i].X = distance(line.Points[i].X)
			}
		}
	}
	scale := logScale
	if first.Harmless != 0 {
		scale += " of the distance from " + levelText(first.Harmless)
	}
	return figure.Axis{
		Label: withNote(x.Label, scale), From: distance(lowest), To: distance(highest), Log: true,
		TickLabel: func(distance float64) string { return levelText(first.Harmless + side*distance) },
	}
}
