package figure

// Bars sets named values one beneath another, each as a bar from zero.
type Bars struct {
	Title, Subtitle string
	// Axis names the values, and is widened to hold them all.
	Axis Axis
	Rows []Bar
}

// Bar has whiskers that reach Error to each side.
type Bar struct {
	Label        string
	Value, Error float64
}

// Draw renders the bars.
func (b Bars) Draw() Drawing {
	const pitch, thickness, widestName = 17.0, 11.0, 160.0
	c := &canvas{width: chartWidth}
	top, names := c.heading(b.Title, b.Subtitle)+8, 0.0
	for _, row := range b.Rows {
		b.Axis.From, b.Axis.To = min(b.Axis.From, row.Value-row.Error), max(b.Axis.To, row.Value+row.Error)
		names = max(names, textWidth(clip(row.Label, widestName)))
	}
	ticks := b.Axis.ticks()
	x := scale{ticks, margin + names + 8, chartWidth - margin - widestLabel(ticks)/2, false}
	y := scale{start: top + pitch*float64(len(b.Rows))}
	for _, t := range ticks {
		c.Printf(`<path stroke="%s" d="M%.1f %.1fV%.1f"/>`, gridInk, x.at(t.value), top, y.start)
	}
	for i, row := range b.Rows {
		middle, colour := top+pitch*(float64(i)+0.5), positiveColour[0]
		if row.Value < 0 {
			colour = negativeColour[0]
		}
		c.text(margin+names, middle, atEnd, clip(row.Label, widestName))
		c.Printf(`<path stroke="%s" stroke-width="%g" d="M%.1f %.1fH%.1f"/>`, hex(colour), thickness, x.at(0), middle, x.at(row.Value))
		c.Printf(`<path stroke="%s" d="M%.1f %.1fH%.1f"/>`, ink, x.at(row.Value-row.Error), middle, x.at(row.Value+row.Error))
	}
	c.rule(Style{Neutral, Solid}, position{x.at(0), top}, position{x.at(0), y.start})
	return c.finish(c.xAxis(x, y, b.Axis.Label)+margin, b.Title+": "+b.Axis.Label)
}
