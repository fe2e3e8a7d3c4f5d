package report

import (
	"fmt"
	"strconv"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/calibrate"
	"github.com/lesionlab/lesionlab/models/results"
)

// CalibrationFile is the page among the files that RenderCalibration returns.
const CalibrationFile = "calibration.html"

var quantityLabels = map[string]string{
	calibrate.Lambda:        "Sensitivity λ",
	calibrate.Sigma:         "Scrambling σ",
	calibrate.DecayFactor:   "Decay factor D",
	calibrate.ScrambleRate:  "σ² per unit of time",
	calibrate.DecayRate:     "−ln D per unit of time",
	calibrate.Onset:         "Onset",
	calibrate.TimeRemaining: "Time remaining",
	calibrate.Mechanism:     "Mechanism",
}

// RenderCalibration returns a calibration's page and figures by their paths. Figures are named
// by number, so that no file's name gives a subject away.
func RenderCalibration(c *calibrate.Calibration) map[string][]byte {
	heading := &results.Findings{Name: "Calibration against " + c.Study, Description: c.Caveat}
	p := &page{study: &study{Findings: heading}, files: map[string][]byte{}}
	sections := []section{{"estimates", "Estimates", func() { p.writeCalibrationEstimates(c) }}}
	if len(c.Fits) > 0 {
		sections = append(sections, section{"fits", "Observations and fitted courses", func() { p.writeCalibrationFits(c) }})
	}
	if len(c.Basis) > 0 {
		sections = append(sections, section{"basis", "What the estimates rest on", func() {
			for _, sentence := range c.Basis {
				p.Printf("<p>%s</p>\n", sentence)
			}
		}})
	}
	p.files[CalibrationFile] = p.writePage(sections)[pageFile]
	delete(p.files, pageFile)
	return p.files
}

func timeUnit(c *calibrate.Calibration) string {
	if c.InSteps {
		return "steps"
	}
	return "observed units"
}

func (p *page) writeCalibrationEstimates(c *calibrate.Calibration) {
	remarks, numbers := c.Remarks()
	t := table{header: []string{"Subject", "Assuming", "Quantity", "Estimate (95% interval)", "Note"}, labels: 3}
	for i, e := range c.Estimates {
		estimate, interval := e.Spell()
		row := []cell{{text: brief(e.Subject)}, {text: e.Assuming}, {text: quantityLabels[e.Quantity]}, {text: estimate, note: interval}, {}}
		if e.Quantity == calibrate.Onset || e.Quantity == calibrate.TimeRemaining {
			row[2].text = withNote(row[2].text, timeUnit(c))
		}
		if numbers[i] > 0 {
			row[len(row)-1].text = strconv.Itoa(numbers[i])
		}
		t.rows = append(t.rows, row)
	}
	p.writeGroup("", []table{t})
	for i, remark := range remarks {
		p.writeNote(fmt.Sprintf("Note %d: %s.", i+1, remark))
	}
}

func (p *page) writeCalibrationFits(c *calibrate.Calibration) {
	p.writeNote(fmt.Sprintf("Each simulated course is timed to pass through the subject's last known state, so the band narrows there. "+
		"Earlier visits far outside it speak against the mechanism; to the right it is the forecast, which stays level where the simulations stopped. At most the first %d subjects are drawn.", calibrate.MostPictured))
	p.writeGallery(func() {
		for i, fit := range c.Fits {
			caption := fmt.Sprintf("Subject %s, assuming %s.", brief(fit.Subject), fit.Assuming)
			p.writeFigure(calibrationChart(fit, c).Draw(), caption, "curve", strconv.Itoa(i+1))
		}
	})
}

func calibrationChart(fit calibrate.Fit, c *calibrate.Calibration) figure.Chart {
	fitted, observed := figure.Line{Style: figure.Style{Dash: 1}}, figure.Style{Hue: 1}
	chart := figure.Chart{
		Title: brief(fit.Subject), Subtitle: "assuming " + fit.Assuming,
		X:         figure.Axis{Label: withNote("Time since the damage began", timeUnit(c)), To: fit.Band[len(fit.Band)-1].Time},
		Y:         figure.Axis{Label: capitalised(c.Score), From: 1},
		Keys:      [][]figure.Key{{{Style: observed, Label: "observed"}, {Style: fitted.Style, Label: "median course"}}},
		BandLabel: "95% of courses", RuleLabel: "failure", Unmarked: true,
	}
	include := func(low, high float64) { chart.Y.From, chart.Y.To = min(chart.Y.From, low), max(chart.Y.To, high) }
	for _, point := range fit.Band {
		fitted.Points = append(fitted.Points, figure.Point{X: point.Time, Y: point.Median, Low: point.Low, High: point.High})
		include(point.Low, point.High)
	}
	chart.Lines = []figure.Line{fitted}
	for _, visit := range fit.Visits { // a line of one point is a marker alone
		chart.Lines = append(chart.Lines, figure.Line{Style: observed, Marked: true, Points: []figure.Point{pointAt(visit.Time, visit.Score)}})
		include(visit.Score, visit.Score)
	}
	if fit.Threshold != nil {
		chart.Rules = []figure.Rule{{Style: figure.Style{Hue: figure.Neutral}, Y: *fit.Threshold}}
		include(*fit.Threshold, *fit.Threshold)
	}
	return chart
}
