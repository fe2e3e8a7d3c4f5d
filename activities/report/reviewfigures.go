package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

func (p *page) writeReviewFigures(v *results.Variant) {
	r, label := p.review(v), p.variantLabel(v)
	write := func(chart figure.Chart, kind, caption string) {
		chart.Subtitle = label
		p.writeFigure(chart.Draw(), caption, kind, label)
	}
	if r.Reliability != nil {
		chart, caption := p.rocChart(v)
		write(chart, "roc", caption)
		chart, caption = reliabilityChart(r.Reliability)
		write(chart, "reliability", caption)
	}
	if len(r.Fits) > 0 {
		shown := counted(r.Cases, "case")
		if len(r.Fits) < r.Cases {
			shown = fmt.Sprintf("%d of %s", len(r.Fits), shown)
		}
		write(fitChart(r), "predicted", "Held-out predictions for "+shown+", averaged over replicates.")
	}
	if m := headline(v); r.Permutation != nil {
		write(nullChart(r.Permutation, m), "shuffled", p.permutationSentence(r.Permutation, unitOf(m)))
	}
}

func pointAt(x, y float64) figure.Point { return figure.Point{X: x, Y: y, Low: y, High: y} }

func addLine(chart *figure.Chart, label string, line figure.Line) {
	if chart.Lines = append(chart.Lines, line); chart.Keys == nil {
		chart.Keys = [][]figure.Key{nil}
	}
	chart.Keys[0] = append(chart.Keys[0], figure.Key{Style: line.Style, Label: label})
}

// addDiagonal adds the line on which both axes agree.
func addDiagonal(chart *figure.Chart, label string) {
	ends := []figure.Point{pointAt(chart.X.From, chart.X.From), pointAt(chart.X.To, chart.X.To)}
	addLine(chart, label, figure.Line{Style: figure.Style{Hue: figure.Neutral, Dash: 1}, Points: ends})
}

func shareAxis(label string) figure.Axis { return figure.Axis{Label: percent.title(label), To: 100} }

// rocChart shows two classes beside the baselines, and more classes each against the rest.
func (s *study) rocChart(v *results.Variant) (figure.Chart, string) {
	chart := figure.Chart{Title: "ROC curves", X: shareAxis("False positives, 1 − specificity"), Y: shareAxis("Sensitivity"), Unmarked: true}
	add := func(label string, class results.Class) {
		if len(class.ROC) == 0 || len(chart.Lines) == figure.Hues {
			return
		}
		points := []figure.Point{pointAt(0, 0)}
		for i, sensitivity := range class.ROC {
			points = append(points, pointAt(100*float64(i)/float64(len(class.ROC)-1), 100*float64(sensitivity)))
		}
		addLine(&chart, label, figure.Line{Style: figure.Style{Hue: len(chart.Lines)}, Points: points})
	}
	r := s.review(v)
	for _, class := range r.Classes {
		if len(r.Classes) > 2 {
			add(class.Name, class)
		} else {
			add("network", class)
		}
	}
	caption := "Each class against the rest"
	if len(r.Classes) > figure.Hues {
		caption = fmt.Sprintf("Each of the first %d classes against the rest", figure.Hues)
	}
	if len(r.Classes) == 2 {
		caption = "Telling " + brief(r.Reliability.Class) + " from the other class"
		for _, name := range v.Against {
			if rival := s.review(s.variant(name)); rival != nil {
				for _, class := range rival.Classes {
					add(name, class)
				}
			}
		}
	}
	addDiagonal(&chart, "chance")
	return chart, caption + ", averaged over replicates."
}

func reliabilityChart(r *results.Reliability) (figure.Chart, string) {
	of := cmp.Or(brief(r.Class), "the likeliest class")
	chart := figure.Chart{Title: "Calibration", X: shareAxis("Predicted probability of " + of), Y: shareAxis("Share of that class"), Unmarked: true}
	line := figure.Line{Marked: true}
	for _, bin := range r.Bins {
		line.Points = append(line.Points, pointAt(100*bin.Predicted, 100*bin.Observed))
	}
	addLine(&chart, "network", line)
	addDiagonal(&chart, "perfect")
	return chart, "The expected calibration error is " + plain.estimate(r.Error) + "; few cases inflate it. Classes are weighed equally, " +
		"so the probabilities are read as if they were equally common, and are not anyone’s risk."
}

func fitChart(r *results.Review) figure.Chart {
	chart := figure.Chart{Title: "Predicted against true", Unmarked: true}
	var values []float64
	for _, fit := range r.Fits {
		values = append(values, fit.True, fit.Predicted)
		chart.Lines = append(chart.Lines, figure.Line{Points: []figure.Point{pointAt(fit.True, fit.Predicted)}, Marked: true})
	}
	chart.X = figure.Axis{Label: "True " + r.Target, From: slices.Min(values), To: slices.Max(values)}
	chart.Y = figure.Axis{Label: "Predicted " + r.Target, From: chart.X.From, To: chart.X.To}
	addDiagonal(&chart, "perfect")
	return chart
}

func nullChart(test *results.Permutation, m results.Metric) figure.Chart {
	u, tallest := unitOf(m), float64(slices.Max(test.Counts))
	chart := figure.Chart{
		Title: "Scores with shuffled labels", Unmarked: true,
		X: figure.Axis{Label: u.title(m.Label), From: min(test.From, test.Observed) * u.factor, To: max(test.To, test.Observed) * u.factor},
		Y: figure.Axis{Label: "Validations", To: tallest, Whole: true},
	}
	edge := func(i int) float64 {
		return (test.From + (test.To-test.From)*float64(i)/float64(len(test.Counts))) * u.factor
	}
	outline := []figure.Point{pointAt(edge(0), 0)}
	for i, count := range test.Counts {
		outline = append(outline, pointAt(edge(i), float64(count)), pointAt(edge(i+1), float64(count)))
	}
	upright := func(style figure.Style, score float64) figure.Line {
		return figure.Line{Style: style, Points: []figure.Point{pointAt(score*u.factor, 0), pointAt(score*u.factor, tallest)}}
	}
	addLine(&chart, "shuffled", figure.Line{Style: figure.Style{Hue: figure.Neutral}, Points: append(outline, pointAt(edge(len(test.Counts)), 0))})
	addLine(&chart, "95th percentile", upright(figure.Style{Hue: figure.Neutral, Dash: 1}, test.Percentile95))
	addLine(&chart, "true labels", upright(figure.Style{}, test.Observed))
	return chart
}
