package figure

const dotPitch = 30.0

// Dots sets named estimates one beneath another. Each name has a line to itself, since those of
// a sweep are too long for a margin.
type Dots struct {
	Title, Subtitle string
	Axis            Axis
	Rows            []Dot
	// Rules run downwards, at their Y on the axis.
	Rules []Rule
}

// Dot is an estimate, Y, with its interval. Absent, if set, is written in its place.
type Dot struct {
	Label  string
	Style  Style
	Point  Point
	Absent string
}

// blank clears the place of a line of text, so that the grid and the rules do not strike through it.
func (c *canvas) blank(left, middle, width float64) {
	c.Printf(`<path stroke="#fff" stroke-width="%.0f" d="M%.1f %.1fh%.1f"/>`, float64(fontSize), left-1, middle, width+2)
}

// Draw renders the dots.
func (d Dots) Draw() Drawing {
	c := &canvas{width: chartWidth}
	top := c.heading(d.Title, d.Subtitle) + 8
	ticks := d.Axis.ticks()
	inset := margin + max(6, widestLabel(ticks)/2)
	x := scale{ticks, inset, chartWidth - inset, d.Axis.Log}
	y, labels := scale{start: top}, make([][]string, len(d.Rows))
	for i, row := range d.Rows {
		labels[i] = wrap(row.Label, x.end-x.start, 3)
		y.start += dotPitch + lineHeight*float64(max(0, len(labels[i])-1))
	}
	for _, t := range ticks {
		c.Printf(`<path stroke="%s" d="M%.1f %.1fV%.1f"/>`, gridInk, x.at(t.value), top, y.start)
	}
	for _, rule := range d.Rules {
		c.rule(rule.Style, position{x.at(rule.Y), top}, position{x.at(rule.Y), y.start})
	}
	for i, row := range d.Rows {
		for n, line := range labels[i] {
			if n > 0 {
				top += lineHeight
			}
			c.blank(x.start, top+8, textWidth(line))
			c.text(x.start, top+8, atStart, line)
		}
		dotY := top + 21
		top += dotPitch
		if row.Absent != "" {
			c.blank(x.end-textWidth(row.Absent), dotY, textWidth(row.Absent))
			c.Printf(`<g fill="%s" font-style="italic">`, mutedInk)
			c.text(x.end, dotY, atEnd, row.Absent)
			c.Printf(`</g>`)
			continue
		}
		c.Printf(`<path stroke="%s" d="M%.1f %.1fH%.1f"/>`, gridInk, x.start, dotY, x.end)
		c.stroke(row.Style, []position{{x.at(row.Point.Low), dotY}, {x.at(row.Point.High), dotY}})
		c.markers(row.Style, []position{{x.at(row.Point.Y), dotY}})
	}
	bottom := c.legend(c.xAxis(x, y, d.Axis.Label)+4, c.ruleEntries(d.Rules, ""))
	return c.finish(bottom+margin, d.Title+": "+d.Axis.Label)
}
