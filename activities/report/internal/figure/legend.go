package figure

const (
	sampleWidth = 30.0
	sampleGap   = 6.0
	entryGap    = 14.0
)

// entry is one item of a legend. Its sample draws itself from x rightwards, centred on y.
type entry struct {
	label  string
	sample func(x, y float64)
}

// legend flows each group of entries on lines of its own from top, and returns the y beneath.
func (c *canvas) legend(top float64, groups ...[]entry) float64 {
	const labelOffset = sampleWidth + sampleGap
	right, bottom := c.width-margin, top
	for _, group := range groups {
		x := margin
		top = bottom
		for _, e := range group {
			width := labelOffset + textWidth(e.label)
			if x > margin && x+width > right {
				x, top = margin, bottom
			}
			y := top + lineHeight/2
			e.sample(x, y)
			for _, line := range wrap(e.label, right-x-labelOffset+1, 3) {
				c.text(x+labelOffset, y, atStart, line)
				y += lineHeight
			}
			x, bottom = x+width+entryGap, max(bottom, y-lineHeight/2+2)
		}
	}
	return bottom
}
