package figure

import (
	"cmp"
	"math"
	"slices"
)

const (
	chartWidth = 400.0
	plotHeight = 210.0
	// maxMarkers keeps a line of many points from turning into a row of beads.
	maxMarkers = 12
	// tagsPerLine is how many markers name an unmarked line among others.
	tagsPerLine = 3
)

// Chart is one panel of lines with bands, above its legend.
type Chart struct {
	Title, Subtitle string
	X, Y            Axis
	Lines           []Line
	Rules           []Rule
	// Keys explain the styles of the lines. Each group starts a row of the legend.
	Keys [][]Key
	// BandLabel joins the legend when a line has a band, and RuleLabel when a rule has no label.
	BandLabel, RuleLabel string
	// Unmarked is for lines whose points mean nothing one by one. They get only a few markers, and
	// only where hue alone would tell them apart.
	Unmarked bool
	// Wide makes room for long series.
	Wide bool
}

// Line joins its points in order.
type Line struct {
	Style  Style
	Points []Point
	// Marked marks every point, whatever the chart does.
	Marked bool
}

// Point is an estimate and the band around it, which is empty when Low equals High.
type Point struct {
	X, Y, Low, High float64
}

// Rule is a line of reference at a value. Its Dash is one of Dotted, Dashed and Solid.
type Rule struct {
	Style Style
	Y     float64
	Label string
}

// Key names a style in the legend.
type Key struct {
	Style Style
	Label string
}

// Draw renders the chart.
func (chart Chart) Draw() Drawing {
	c := &canvas{width: chartWidth}
	if chart.Wide {
		c.width, chart.X.fine = wideWidth, true
	}
	top := c.heading(chart.Title, chart.Subtitle) + 14
	yTitle := wrap(chart.Y.Label, plotHeight, 2)
	xTicks, yTicks := chart.X.ticks(), chart.Y.ticks()
	left := margin + float64(len(yTitle))*lineHeight + widestLabel(yTicks) + 16
	x := scale{xTicks, left, c.width - margin - max(6, widestLabel(xTicks)/2), chart.X.Log}
	y := scale{yTicks, top + plotHeight, top, chart.Y.Log}

	c.yAxis(x, y, yTitle)
	bottom := c.xAxis(x, y, chart.X.Label)
	for _, rule := range chart.Rules {
		c.rule(rule.Style, position{x.start, y.at(rule.Y)}, position{x.end, y.at(rule.Y)})
	}
	for _, line := range chart.Lines {
		if line.banded() {
			c.band(line.Style, line.outline(x, y))
		}
	}
	tagged := chart.tagged()
	for i, line := range chart.Lines {
		positions := line.positions(x, y)
		c.stroke(line.Style, positions)
		if line.Marked {
			c.markers(line.Style, positions)
		} else if !chart.Unmarked {
			c.markers(line.Style, Spread(positions, maxMarkers))
		} else if tagged && line.Style.Hue != Neutral {
			c.markers(line.Style, tags(positions, (float64(i)+0.5)/float64(len(chart.Lines))))
		}
	}
	bottom = c.legend(bottom+8, chart.entries(c)...)
	return c.finish(bottom+margin, chart.Title+": "+chart.Y.Label+" against "+chart.X.Label)
}

// tagged tells whether unmarked lines have more than one hue.
func (chart Chart) tagged() bool {
	seen := map[int]bool{}
	for _, line := range chart.Lines {
		if !line.Marked && line.Style.Hue != Neutral {
			seen[line.Style.Hue] = true
		}
	}
	return len(seen) > 1
}

// tags lie at even distances along a line. The offset, a share of that distance, keeps those of
// lines that coincide from hiding each other.
func tags(through []position, offset float64) []position {
	// Whole tenths of a pixel along the axes add up alike on every machine.
	length := func(i int) float64 {
		return math.Round(10 * (math.Abs(through[i].x-through[i-1].x) + math.Abs(through[i].y-through[i-1].y)))
	}
	total := 0.0
	for i := 1; i < len(through); i++ {
		total += length(i)
	}
	var at []position
	for i, passed := 1, 0.0; i < len(through); i++ {
		for len(at) < tagsPerLine {
			ahead := (float64(len(at))+offset)*total/tagsPerLine - passed
			if ahead >= length(i) {
				break
			}
			from, to, share := through[i-1], through[i], ahead/length(i)
			at = append(at, position{from.x + float64(share*(to.x-from.x)), from.y + float64(share*(to.y-from.y))})
		}
		passed += length(i)
	}
	return at
}

// marks tells whether the lines of a style have markers.
func (chart Chart) marks(style Style) bool {
	return !chart.Unmarked || style.Hue != Neutral && chart.tagged() ||
		slices.ContainsFunc(chart.Lines, func(l Line) bool { return l.Marked && l.Style == style })
}

// axisGap sets the axes off from the data, so that lines at 0 stay visible.
const axisGap = 6.0

func (c *canvas) yAxis(x, y scale, title []string) {
	for i, line := range title {
		c.Printf(`<text transform="translate(%.1f %.1f) rotate(-90)"%s>%s</text>`,
			margin+fontSize-2+float64(i)*lineHeight, (y.start+y.end)/2, atMiddle, line)
	}
	spine := x.start - axisGap
	c.Printf(`<path stroke="%s" d="M%.1f %.1fV%.1f"/>`, mutedInk, spine, y.start, y.end)
	for _, t := range y.ticks {
		at := y.at(t.value)
		c.Printf(`<path stroke="%s" d="M%.1f %.1fH%.1f"/>`, gridInk, x.start, at, x.end)
		c.Printf(`<path stroke="%s" d="M%.1f %.1fh-4"/>`, mutedInk, spine, at)
		c.text(spine-7, at, atEnd, t.label)
	}
}

// xAxis returns the y beneath its title.
func (c *canvas) xAxis(x, y scale, title string) float64 {
	spine := y.start + axisGap
	c.Printf(`<path stroke="%s" d="M%.1f %.1fH%.1f"/>`, mutedInk, x.start, spine, x.end)
	labelEvery := 1 + int((widestLabel(x.ticks)+4)*float64(len(x.ticks)-1)/(x.end-x.start))
	for i, t := range x.ticks {
		at := x.at(t.value)
		c.Printf(`<path stroke="%s" d="M%.1f %.1fv4"/>`, mutedInk, at, spine)
		if i%labelEvery == 0 {
			c.text(at, spine+13, atMiddle, t.label)
		}
	}
	bottom := spine + 23
	for _, line := range wrap(title, x.end-x.start, 2) {
		c.text((x.start+x.end)/2, bottom+lineHeight/2, atMiddle, line)
		bottom += lineHeight
	}
	return bottom
}

func (chart Chart) entries(c *canvas) [][]entry {
	var groups [][]entry
	for _, keys := range chart.Keys {
		var group []entry
		for _, key := range keys {
			group = append(group, entry{key.Label, func(x, y float64) {
				c.stroke(key.Style, []position{{x, y}, {x + sampleWidth, y}})
				if chart.marks(key.Style) {
					c.markers(key.Style, []position{{x + sampleWidth/2, y}})
				}
			}})
		}
		groups = append(groups, group)
	}
	var notes []entry
	neutral := Style{Hue: Neutral}
	if slices.ContainsFunc(chart.Lines, Line.banded) {
		notes = append(notes, entry{chart.BandLabel, func(x, y float64) {
			c.band(neutral, []position{{x, y - 5}, {x + sampleWidth, y - 5}, {x + sampleWidth, y + 5}, {x, y + 5}})
		}})
	}
	return append(groups, append(notes, c.ruleEntries(chart.Rules, chart.RuleLabel)...))
}

// ruleEntries names each kind of rule once.
func (c *canvas) ruleEntries(rules []Rule, defaultLabel string) []entry {
	var entries []entry
	for _, rule := range rules {
		label := cmp.Or(rule.Label, defaultLabel)
		if !slices.ContainsFunc(entries, func(e entry) bool { return e.label == label }) {
			entries = append(entries, entry{label, func(x, y float64) {
				c.rule(Style{Neutral, rule.Style.Dash}, position{x, y}, position{x + sampleWidth, y})
			}})
		}
	}
	return entries
}

func (l Line) banded() bool {
	return slices.ContainsFunc(l.Points, func(p Point) bool { return p.Low != p.High })
}

func (l Line) positions(x, y scale) []position {
	positions := make([]position, len(l.Points))
	for i, p := range l.Points {
		positions[i] = position{x.at(p.X), y.at(p.Y)}
	}
	return positions
}

// outline runs along the top of the band and back along its bottom.
func (l Line) outline(x, y scale) []position {
	outline := make([]position, 2*len(l.Points))
	for i, p := range l.Points {
		outline[i] = position{x.at(p.X), y.at(p.High)}
		outline[len(outline)-1-i] = position{x.at(p.X), y.at(p.Low)}
	}
	return outline
}

// Spread picks at most limit items at even steps, always with the first and the last.
func Spread[T any](items []T, limit int) []T {
	if len(items) <= limit {
		return items
	}
	picked := make([]T, limit)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/(limit-1)]
	}
	return picked
}
