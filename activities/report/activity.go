package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/results"
)

// maxNarrowPoints is the longest series that a chart of the usual width shows clearly.
const maxNarrowPoints = 250

func checkScene(scene *results.Scene) error {
	if _, err := json.Marshal(scene); err != nil {
		return err // a number is not finite
	}
	if r := scene.Raster; r != nil && (r.Rows < 1 || r.Steps < 1 || r.Steps > 8*len(r.Bits)/r.Rows) {
		return fmt.Errorf("its raster has %d bytes for %d rows and %d steps", len(r.Bits), r.Rows, r.Steps)
	}
	for _, plot := range scene.Plots {
		if slices.ContainsFunc(plot.Lines, func(line results.Line) bool { return len(line.X) > 0 && len(line.X) != len(line.Y) }) {
			return errors.New("a line of " + strconv.Quote(plot.Title) + " has unequal numbers of x and y")
		}
	}
	return checkBrain(scene.Brain)
}

// sceneLabel is "prune 0.5", after the variant if there are several.
func (s *study) sceneLabel(c results.Condition) string {
	return strings.TrimPrefix(brief(s.variantLabel(s.variant(c.Variant)))+" · "+damageText(c.Damage, c.Level), " · ")
}

func (p *page) writeActivity() {
	p.writeNote(fmt.Sprintf("What the first replicate did in %s, untreated. "+
		"These are examples; the scores count every replicate.", counted(len(p.Scenes), "condition")))
	views := p.views()
	p.writeViewer(views)
	for i := range p.Scenes {
		how, scene := foldedOnScreen, &p.Scenes[i]
		if i == 0 {
			how = unfolded
		} else if scene.Variant != p.Scenes[0].Variant {
			how = foldedInPrintToo
		}
		p.fold(how, p.sceneLabel(scene.Condition), func() {
			earlier := p.Scenes[:i]
			if same := slices.IndexFunc(earlier, func(e results.Illustration) bool { return reflect.DeepEqual(e.Scene, scene.Scene) }); same >= 0 {
				p.writeNote("The activity is the same as under " + p.sceneLabel(earlier[same].Condition) + ".")
				return
			}
			p.writeScene(scene, earlier)
			if v := slices.IndexFunc(views, func(v view) bool { return v.Condition == scene.Condition }); v >= 0 {
				p.writeProjections(views[v])
			}
		})
	}
}

func (p *page) writeScene(scene *results.Illustration, earlier []results.Illustration) {
	label := p.sceneLabel(scene.Condition)
	if scene.Caption != "" {
		p.writeNote(scene.Caption)
	}
	same := slices.IndexFunc(earlier, func(e results.Illustration) bool { return reflect.DeepEqual(e.Raster, scene.Raster) })
	if r := scene.Raster; r != nil && same >= 0 {
		p.writeNote("The raster of spikes is the same as under " + p.sceneLabel(earlier[same].Condition) + ".")
	} else if r != nil {
		raster := figure.Raster{Title: "Spikes", Subtitle: label, LinesLabel: r.Label, Trains: trainsOf(r), SecondsPerStep: r.SecondsPerStep}
		caption := "The spikes of each row over time. "
		if raster.Trains.Count() == 0 {
			caption = "None of these neurons fired. "
		}
		p.writeFigure(raster.Draw(), caption+r.Caption, "raster", label)
	}
	var narrow []panel
	var flat []string
	for _, plot := range scene.Plots {
		if level, ok := commonLevel(plot); ok {
			flat = append(flat, fmt.Sprintf("%s is not drawn, since every line stays at %s.", plot.Title, significant(level, 4)))
			continue
		}
		chart, caption := chartOf(plot)
		if chart.Subtitle = label; chart.Wide {
			p.writeFigure(chart.Draw(), caption, "activity", label, plot.Title)
		} else {
			narrow = append(narrow, panel{chart, caption, []string{label, plot.Title}})
		}
	}
	p.writePanels("activity", narrow)
	for _, note := range flat {
		p.writeNote(note)
	}
}

// commonLevel reports whether a plot has several lines that all keep to one value, and so hide each other.
func commonLevel(plot results.Plot) (level float64, ok bool) {
	var values []float32
	for _, line := range plot.Lines {
		values = append(values, line.Y...)
	}
	if values = slices.Compact(values); len(plot.Lines) < 2 || len(values) != 1 {
		return 0, false
	}
	return float64(values[0]), true
}

func trainsOf(r *results.Raster) encode.Trains {
	trains := encode.NewTrains(r.Rows, r.Steps)
	for i := range r.Rows * r.Steps {
		if r.Bits[i/8]>>(i%8)&1 != 0 {
			trains.Set(i/r.Rows, i%r.Rows)
		}
	}
	return trains
}

// chartOf returns a plot's chart and caption.
func chartOf(plot results.Plot) (figure.Chart, string) {
	chart := figure.Chart{Title: plot.Title, Unmarked: slices.ContainsFunc(plot.Lines, func(l results.Line) bool { return !l.Marked })}
	var xs, ys []float64
	var keys []figure.Key
	unplaced := 0
	for i, line := range plot.Lines {
		drawn := figure.Line{Style: figure.Style{Hue: i % figure.Hues, Dash: i / figure.Hues % figure.Dashes}, Marked: line.Marked}
		for j, value := range line.Y {
			x, y := line.Start+float64(float64(j)*line.Step), float64(value)
			if len(line.X) > 0 {
				x = float64(line.X[j])
			}
			if plot.LogX && x <= 0 || plot.LogY && y <= 0 {
				unplaced++
				continue
			}
			xs, ys, drawn.Points = append(xs, x), append(ys, y), append(drawn.Points, figure.Point{X: x, Y: y})
		}
		chart.Lines, chart.Wide = append(chart.Lines, drawn), chart.Wide || len(line.X) == 0 && len(line.Y) > maxNarrowPoints
		if line.Name != "" {
			keys = append(keys, figure.Key{Style: drawn.Style, Label: line.Name})
		}
	}
	for i, level := range plot.Levels {
		if !plot.LogY || level.Y > 0 {
			style := figure.Style{Hue: figure.Neutral, Dash: []int{figure.Dashed, figure.Dotted, figure.Solid}[i%3]}
			ys, chart.Rules = append(ys, level.Y), append(chart.Rules, figure.Rule{Style: style, Y: level.Y, Label: level.Name})
		}
	}
	chart.X, chart.Y, chart.Keys = axisOver(plot.X, xs, plot.LogX), axisOver(plot.Y, ys, plot.LogY), [][]figure.Key{keys}
	caption := cmp.Or(plot.Caption, plot.Title+".")
	if unplaced > 0 {
		caption += " Not shown, as a log scale has no place for zero or less: " + counted(unplaced, "point") + "."
	}
	return chart, caption
}

func axisOver(label string, values []float64, log bool) figure.Axis {
	if len(values) == 0 {
		return figure.Axis{Label: label}
	}
	axis := figure.Axis{Label: label, From: slices.Min(values), To: slices.Max(values), Log: log}
	if log {
		axis.Label = onLogScale(label)
		if axis.From < 1e-3 || axis.To > 1e5 {
			axis.TickLabel = powerText
		}
	} else if 0 < axis.From && (axis.From < axis.To/2 || axis.From == axis.To) {
		axis.From = 0
	}
	return axis
}

// powerText is "10⁻⁶" or "2×10⁻⁶".
func powerText(value float64) string { return strings.TrimPrefix(scientific(value, 0), "1×") }
