package figure

import "math"

// Scalp colours electrodes on a head seen from above. Nothing is drawn between them, since a
// value belongs to its channel alone.
type Scalp struct {
	Title, Subtitle string
	Electrodes      []Electrode
	// Scale names the values, and is widened to hold them all.
	Scale  Axis
	Format func(float64) string
}

// Electrode lies right and forward of the top of the head, whose outline has radius 1.
type Electrode struct {
	Name           string
	Right, Forward float64
	Value          float64
}

// Draw renders the head above its colour scale.
func (s Scalp) Draw() Drawing {
	const half, largestDisc, smallestNamed = 160.0, 17.0, 12.0
	colours, reach := HeatMap{Scale: s.Scale, Format: s.Format}, 1.0
	for _, e := range s.Electrodes {
		colours.Scale.From, colours.Scale.To = min(colours.Scale.From, e.Value), max(colours.Scale.To, e.Value)
		reach = max(reach, math.Hypot(e.Right, e.Forward))
	}
	c := &canvas{width: chartWidth}
	x, y := c.width/2, c.heading(s.Title, s.Subtitle)+half+12
	radius := (half - largestDisc) / reach
	disc := min(largestDisc, 0.55*radius/math.Sqrt(float64(len(s.Electrodes))))
	c.Printf(`<g stroke="%s" fill="none"><circle cx="%.1f" cy="%.1f" r="%.1f"/><path d="M%.1f %.1fl14-19 14 19"/></g>`, mutedInk, x, y, radius, x-14, y-radius+1)
	c.text(margin, y, atStart, "L")
	c.text(c.width-margin, y, atEnd, "R")
	for _, e := range s.Electrodes {
		at, shade := position{x + radius*e.Right, y - radius*e.Forward}, colours.shade(e.Value)
		c.Printf(`<g><title>%s: %s</title><circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s" stroke="%s" stroke-width="0.6"/>`,
			e.Name, s.Format(e.Value), at.x, at.y, disc, hex(shadeColour(shade)), mutedInk)
		if lettering := ink; disc >= smallestNamed {
			if max(shade, -shade) > 2*shades/3 {
				lettering = "#fff"
			}
			c.Printf(`<g fill="%s">`, lettering)
			c.text(at.x, at.y, atMiddle, clip(e.Name, 3*disc))
			c.Printf(`</g>`)
		}
		c.Printf(`</g>`)
	}
	return c.finish(colours.colourBar(c, y+half+8)+margin, s.Title+": "+s.Scale.Label)
}
