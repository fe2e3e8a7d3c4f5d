package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

// maxCourseVariants bounds how many variants of one entry are drawn step by step.
const maxCourseVariants = 8

var stillWorking = results.Metric{Name: "survival", Label: "Still working", Rate: true}

// courses lists the damage entries that run over time, each with its variants.
func (s *study) courses() [][]lesion {
	return byEntry(slices.DeleteFunc(slices.Clone(s.lesions), func(l lesion) bool { return !l.timed() && len(s.tracedMetrics(l)) == 0 }))
}

// tracedMetrics lists what was followed step by step, the headline first.
func (s *study) tracedMetrics(l lesion) []results.Metric {
	var metrics []results.Metric
	for _, curve := range s.curves[l.at(l.severest(), results.None)] {
		switch m := metricOf(l.variant, curve.Metric); {
		case m.Headline:
			metrics = slices.Insert(metrics, 0, m)
		case !m.Diagnostic:
			metrics = append(metrics, m)
		}
	}
	return metrics
}

func (p *page) writeCourses(courses [][]lesion) {
	for _, lesions := range courses {
		first := lesions[0]
		p.Printf("<h3>%s</h3>\n", brief(first.Name))
		var panels []panel
		var all []results.Condition
		var responses []response
		for _, l := range lesions {
			for _, repair := range p.treatmentsOf(l) {
				all = append(all, l.levelsWith(repair)...)
			}
			if r := (response{l, l.lead()}); l.timed() && len(l.Levels) > 1 && p.hasPoints(r) {
				responses = append(responses, r)
			}
		}
		if len(responses) > 0 {
			for _, chart := range p.panels(responses) {
				panels = append(panels, panel{chart, responses[0].caption(), []string{first.Name, "median"}})
			}
		}
		if len(lesions) > maxCourseVariants {
			p.writeNote(fmt.Sprintf("To keep the page small, only the first %d of %d variants are drawn step by step.", maxCourseVariants, len(lesions)))
		}
		for _, l := range lesions[:min(len(lesions), maxCourseVariants)] {
			panels = append(panels, p.coursePanels(l)...)
		}
		p.writePanels("time", panels)
		p.writeGroup("", []table{p.timeTable(all, metricOf(first.variant, results.Tau))})
	}
}

func (l lesion) levelsWith(repair string) []results.Condition {
	var all []results.Condition
	for _, level := range l.Levels {
		all = append(all, l.at(level, repair))
	}
	return all
}

// coursePanels draws one variant step by step: survival, then each metric. Every repair has panels
// of its own, beside the untreated lines.
func (s *study) coursePanels(l lesion) []panel {
	comparisons, mostLevels := [][]string{{results.None}}, figure.Hues
	if repairs := s.repairsOf(l); len(repairs) > 0 {
		comparisons, mostLevels = nil, maxLines/2
		for _, repair := range repairs {
			comparisons = append(comparisons, []string{results.None, repair})
		}
	}
	levels, omitted := figure.Spread(l.Levels, mostLevels), ""
	if len(levels) < len(l.Levels) {
		omitted = fmt.Sprintf(" %d of the %d levels are shown.", len(levels), len(l.Levels))
	}
	var panels []panel
	preferLog := l.timed()
	add := func(m results.Metric, rules []figure.Rule, caption string, points func(results.Condition) []figure.Point) {
		for _, treatments := range comparisons {
			chart := l.courseChart(levels, treatments, points)
			if len(chart.Lines) == 0 {
				continue
			}
			chart.Title, chart.Subtitle, chart.Rules = m.Label+", "+l.Name, s.variantLabel(l.variant), rules
			chart.X, chart.Y = timeAxis("Step", chart.Lines, preferLog), scoreAxis(m, chart)
			for i, line := range chart.Lines {
				// A log scale would put step 0 at step 1, as a jump. A staircase is level there.
				if chart.X.Log && m.Name != stillWorking.Name && len(line.Points) > 1 && line.Points[0].X == 0 {
					chart.Lines[i].Points = line.Points[1:]
				}
			}
			panels = append(panels, panel{chart, caption + omitted, slices.Concat([]string{l.Name, m.Name, chart.Subtitle}, treatments[1:])})
		}
	}
	ended := ""
	if l.timed() {
		ended = " A run that has failed keeps its last value."
		add(stillWorking, nil,
			"The share of networks whose error has yet to pass "+levelText(l.UntilError)+kaplanMeier,
			func(c results.Condition) []figure.Point { return survivalPoints(s.survival(c, l.lead())) })
		// Where the runs fail at much the same time, a log scale would squeeze their declines together.
		preferLog = slices.ContainsFunc(panels, func(p panel) bool { return p.chart.X.Log })
	}
	for _, m := range s.tracedMetrics(l) {
		rules := s.references(l.variant, m, figure.Neutral)
		if l.timed() && m.Name == "error" {
			rules = append(rules, figure.Rule{Style: figure.Style{Hue: figure.Neutral, Dash: figure.Solid}, Y: l.UntilError * unitOf(m).factor, Label: "failure"})
		}
		add(m, rules, brief(m.Label)+" step by step, as a mean over replicates."+ended,
			func(c results.Condition) []figure.Point { return curvePoints(s.curve(c, m.Name), unitOf(m)) })
	}
	return panels
}

// courseChart gives levels a colour and treatments a dash.
func (l lesion) courseChart(levels []float64, treatments []string, points func(results.Condition) []figure.Point) figure.Chart {
	chart := figure.Chart{BandLabel: bandLabel, Unmarked: true}
	var levelKeys, treatmentKeys []figure.Key
	for hue, level := range levels {
		levelKeys = append(levelKeys, figure.Key{Style: figure.Style{Hue: hue}, Label: levelText(level)})
		for dash, repair := range treatments {
			if line := points(l.at(level, repair)); len(line) > 0 {
				chart.Lines = append(chart.Lines, figure.Line{Style: figure.Style{Hue: hue, Dash: dash}, Points: line})
			}
		}
	}
	levelKeys[0].Label = cmp.Or(l.Axis, "Level") + ": " + levelKeys[0].Label
	if len(treatments) > 1 {
		for dash, repair := range treatments {
			treatmentKeys = append(treatmentKeys, figure.Key{Style: figure.Style{Hue: figure.Neutral, Dash: dash}, Label: repairText(repair)})
		}
	}
	chart.Keys = [][]figure.Key{levelKeys, treatmentKeys}
	return chart
}
