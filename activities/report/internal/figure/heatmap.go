package figure

import (
	"image"
	"image/color"
	"math"
)

const (
	// shades is the number of colours on each side of zero. Few keep a noisy map's PNG small.
	shades        = 12
	largestTile   = 30.0
	thinnestMap   = 14.0
	tallestMap    = 420.0
	wideMapWidth  = 816.0
	colourBarSize = 250.0
)

// The ends of the colour scale are a blue and an orange that colour-blind readers tell apart.
var (
	zeroColour     = color.NRGBA{0xee, 0xee, 0xee, 0xff}
	positiveColour = [2]color.NRGBA{{0x43, 0x93, 0xc3, 0xff}, {0x05, 0x30, 0x61, 0xff}}
	negativeColour = [2]color.NRGBA{{0xf1, 0xa3, 0x40, 0xff}, {0x7f, 0x3b, 0x08, 0xff}}
)

// HeatMap colours a grid by value. Places without a tile stay white.
type HeatMap struct {
	Title, Subtitle string
	Rows, Columns   int
	Tiles           []Tile
	// Down and Across, if set, say what the rows and the columns are.
	Down, Across string
	// Scale names the values and gives their range, which maps that belong together share.
	// It diverges from zero when the range holds both signs.
	Scale Axis
	// Format words a value.
	Format func(float64) string
}

// Tile is one value of a HeatMap. On a small map its name shows under the pointer.
type Tile struct {
	Name        string
	Row, Column int
	Value       float64
}

// Draw renders the map above its colour scale.
func (m HeatMap) Draw() Drawing {
	c := &canvas{width: chartWidth}
	if float64(m.Columns) > chartWidth-2*margin {
		c.width = wideMapWidth
	}
	top := c.heading(m.Title, m.Subtitle) + 8
	left := margin
	if m.Down != "" {
		left, top = left+lineHeight, top+lineHeight
	}
	rows, columns := float64(m.Rows), float64(m.Columns)
	side := min(largestTile, (c.width-margin-left)/columns, tallestMap/rows)
	width, height := max(thinnestMap, side*columns), max(thinnestMap, side*rows)
	bottom := top + height
	if m.Down != "" {
		c.text(left, top-10, atStart, m.Across+" →")
		c.Printf(`<text transform="translate(%g %.1f) rotate(-90)"%s>← %s</text>`, left-6, top, atEnd, m.Down)
		bottom = max(bottom, top+textWidth("← "+m.Down))
	}
	c.Printf(`<g shape-rendering="crispEdges" transform="translate(%g %.1f) scale(%.5g %.5g)">`, left, top, width/columns, height/rows)
	if m.Rows*m.Columns <= maxVectorPixels {
		for _, t := range m.Tiles {
			c.Printf(`<rect x="%d" y="%d" width="1" height="1" fill="%s"><title>%s: %s</title></rect>`,
				t.Column, t.Row, hex(shadeColour(m.shade(t.Value))), t.Name, m.Format(t.Value))
		}
	} else {
		c.Printf("%s", embed(m.bitmap(), new(encoderBuffers)))
	}
	c.Printf(`</g><rect x="%g" y="%.1f" width="%.1f" height="%.1f" fill="none" stroke="%s" stroke-width="0.6"/>`,
		left, top, width, height, mutedInk)
	return c.finish(m.colourBar(c, bottom+14)+margin, m.Title+": "+m.Scale.Label)
}

func (m HeatMap) reach() float64 { return max(math.Abs(m.Scale.From), math.Abs(m.Scale.To)) }

// shade runs from -shades to shades.
func (m HeatMap) shade(value float64) int {
	if m.reach() == 0 {
		return 0
	}
	return int(math.Round(value / m.reach() * shades))
}

func shadeColour(shade int) color.NRGBA {
	const half = shades / 2
	ramp := positiveColour
	if shade < 0 {
		ramp, shade = negativeColour, -shade
	}
	from, to := zeroColour, ramp[0]
	if shade > half {
		from, to, shade = ramp[0], ramp[1], shade-half
	}
	mix := func(a, b uint8) uint8 { return uint8((int(a)*(half-shade) + int(b)*shade) / half) }
	return color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
}

func (m HeatMap) bitmap() *image.Paletted {
	palette := color.Palette{pixelColours[absent]}
	for shade := -shades; shade <= shades; shade++ {
		palette = append(palette, shadeColour(shade))
	}
	bitmap := image.NewPaletted(image.Rect(0, 0, m.Columns, m.Rows), palette)
	for _, t := range m.Tiles {
		bitmap.SetColorIndex(t.Column, t.Row, uint8(1+shades+m.shade(t.Value)))
	}
	return bitmap
}

// colourBar returns the y beneath its title.
func (m HeatMap) colourBar(c *canvas, top float64) float64 {
	const height = 10.0
	first, last := 0, 0
	if m.Scale.From < 0 {
		first = -shades
	}
	if m.Scale.To > 0 {
		last = shades
	}
	width := colourBarSize / float64(last-first+1)
	for shade := first; shade <= last; shade++ {
		c.Printf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%g" fill="%s"/>`,
			margin+width*float64(shade-first), top, width+0.5, height, hex(shadeColour(shade)))
	}
	y := top + height + 10
	c.text(margin, y, atStart, m.Format(m.reach()*float64(first)/shades))
	if first < 0 && last > 0 {
		c.text(margin+colourBarSize/2, y, atMiddle, m.Format(0))
	}
	if last > first {
		c.text(margin+colourBarSize, y, atEnd, m.Format(m.reach()*float64(last)/shades))
	}
	c.text(margin, y+lineHeight, atStart, clip(m.Scale.Label, c.width-2*margin))
	return y + 1.5*lineHeight
}
