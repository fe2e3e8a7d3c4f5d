package figure

import "github.com/lesionlab/lesionlab/activities/report/internal/markup"

// How many hues and dashes readers can tell apart in one chart.
const (
	Hues   = len(hues)
	Dashes = len(dashes)
)

// Neutral is the hue of what belongs to no one line.
const Neutral = -1

// Style is the look of a line. Each hue has a marker shape of its own, so that lines stay distinct
// in greyscale. Dash 0 is solid with filled markers; the others have open markers.
type Style struct {
	Hue, Dash int
}

type hue struct {
	colour string
	// marker is a path relative to the point it marks.
	marker string
}

// hues are Okabe and Ito's colour-blind-safe colours, without the yellow that fades on white.
var hues = [...]hue{
	{"#0072b2", "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z"},
	{"#d55e00", "m-2.7-2.7h5.4v5.4h-5.4z"},
	{"#009e73", "m0-3.7l3.4 6h-6.8z"},
	{"#cc79a7", "m0-3.8l3.8 3.8-3.8 3.8-3.8-3.8z"},
	{"#e69f00", "m0 3.7l3.4-6h-6.8z"},
	{"#56b4e9", "m3.7 0l-6 3.4v-6.8z"},
}

var dashes = [...]string{"none", "6 3", "2 2.5", "9 3 2 3"}

const bandOpacity = 0.18

func (s Style) hue() hue {
	if s.Hue == Neutral {
		return hue{mutedInk, hues[0].marker}
	}
	return hues[s.Hue]
}

type position struct{ x, y float64 }

func (c *canvas) polyline(through []position) {
	for i, p := range through {
		command := 'L'
		if i == 0 {
			command = 'M'
		}
		c.Printf("%c%.1f %.1f", command, p.x, p.y)
	}
}

func (c *canvas) stroke(style Style, through []position) {
	c.Printf(`<path fill="none" stroke="%s" stroke-width="1.6" stroke-linejoin="round" stroke-dasharray="%s" d="`,
		style.hue().colour, dashes[style.Dash])
	c.polyline(through)
	c.Printf(`"/>`)
}

func (c *canvas) markers(style Style, at []position) {
	hue := style.hue()
	fill := hue.colour
	if style.Dash != 0 {
		fill = "#fff"
	}
	c.Printf(`<path fill="%s" stroke="%s" stroke-width="1.2" d="`, fill, hue.colour)
	for _, p := range at {
		c.Printf("M%.1f %.1f%s", p.x, p.y, hue.marker)
	}
	c.Printf(`"/>`)
}

func (c *canvas) band(style Style, outline []position) {
	c.Printf(`<path fill="%s" fill-opacity="%g" d="`, style.hue().colour, bandOpacity)
	c.polyline(outline)
	c.Printf(`z"/>`)
}

// The dashes of a Rule.
const (
	Dotted = iota
	Dashed
	Solid
)

var ruleStrokes = [...]markup.Raw{
	Dotted: `stroke-width="1.5" stroke-linecap="round" stroke-dasharray="0.1 4"`,
	Dashed: `stroke-width="1" stroke-dasharray="10 4"`,
	Solid:  `stroke-width="0.8"`,
}

func (c *canvas) rule(style Style, from, to position) {
	c.Printf(`<path stroke="%s" %s d="`, style.hue().colour, ruleStrokes[style.Dash])
	c.polyline([]position{from, to})
	c.Printf(`"/>`)
}
