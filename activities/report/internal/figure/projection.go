package figure

import (
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

// The colours of neurons in space. Ramp darkens steadily, so it reads in greyscale too.
const (
	ZeroColour     = "#d3d7dc"
	PositiveColour = "#0072b2"
	NegativeColour = "#d55e00"
	SiteColour     = "#007a59"
	Ink            = ink
)

// Ramp colours equal parts of a scale, from just above zero to its peak.
var Ramp = [...]string{"#fdd88f", "#fdb470", "#f98e5d", "#ee675b", "#d5466b", "#b03579", "#892881", "#62197f", "#3b0f6c", "#170f3c"}

// Directions names the low and the high end of each axis.
func Directions(anatomical bool) [3][2]string {
	if anatomical {
		return [3][2]string{{"left", "right"}, {"back", "front"}, {"bottom", "top"}}
	}
	return [3][2]string{{"−x", "+x"}, {"−y", "+y"}, {"−z", "+z"}}
}

// Projection shows a Brain's neurons along each axis in turn, at one scale.
type Projection struct {
	Title, Subtitle string
	Brain           *results.Brain
	// Values, if any, has one for each position. Neurons that lie behind one another show their mean,
	// on a scale from 0 to Peak, which Scale names and Format words.
	Values []float64
	Peak   float64
	Scale  string
	Format func(float64) string
	// Linked draws the links, the widest for a size of Peak.
	Linked bool
}

// Draw renders the three views above their legend.
func (p Projection) Draw() Drawing {
	const room, height = 190.0, 230.0
	c := &canvas{width: wideWidth}
	top := c.heading(p.Title, p.Subtitle)
	low, high := p.Brain.Positions[0], p.Brain.Positions[0]
	extent := 1e-9
	for _, point := range p.Brain.Positions {
		for axis, at := range point {
			low[axis], high[axis] = min(low[axis], at), max(high[axis], at)
			extent = max(extent, float64(high[axis]-low[axis]))
		}
	}
	dot := min(12, 0.62*room/math.Cbrt(float64(len(p.Brain.Positions))))
	names := Directions(p.Brain.Anatomical)
	for i, axes := range [3][2]int{{0, 1}, {1, 2}, {0, 2}} {
		centre := position{(float64(i) + 0.5) * wideWidth / 3, top + height/2 + 8}
		place := func(point [3]float32) position {
			offset := func(axis int) float64 { return float64(point[axis]-(low[axis]+high[axis])/2) * (room - dot) / extent }
			return position{math.Round(centre.x + offset(axes[0])), math.Round(centre.y - offset(axes[1]))}
		}
		p.neurons(c, place, dot)
		p.overlay(c, place)
		c.text(centre.x-room/2-6, centre.y, atEnd, names[axes[0]][0])
		c.text(centre.x+room/2+6, centre.y, atStart, names[axes[0]][1])
		c.text(centre.x, centre.y+room/2+12, atMiddle, names[axes[1]][0])
		c.text(centre.x, centre.y-room/2-12, atMiddle, names[axes[1]][1])
	}
	bottom := top + height + 12
	if p.Values != nil && p.Peak > 0 {
		bottom = p.colourBar(c, bottom)
	}
	return c.finish(c.legend(bottom+4, p.entries(c))+margin, p.Title+": the neurons seen along each axis")
}

func (p Projection) neurons(c *canvas, place func([3]float32) position, dot float64) {
	var spots []position
	behind := map[position][]float64{}
	for i, point := range p.Brain.Positions {
		spot, value := place(point), 0.0
		if behind[spot] == nil {
			spots = append(spots, spot)
		}
		if p.Values != nil {
			value = p.Values[i]
		}
		behind[spot] = append(behind[spot], value)
	}
	var byShade [1 + len(Ramp)][]position
	for _, spot := range spots {
		sum, shade := 0.0, 0
		for _, value := range behind[spot] {
			sum += value
		}
		if sum > 0 && p.Peak > 0 {
			shade = 1 + int(min(sum/float64(len(behind[spot]))/p.Peak*float64(len(Ramp)), float64(len(Ramp)-1)))
		}
		byShade[shade] = append(byShade[shade], spot)
	}
	// Where few neurons hide behind others there are many spots, which must be smaller.
	dot = min(dot, 170/math.Sqrt(float64(len(spots))))
	if p.Linked {
		dot /= 2
	}
	for shade, colour := range slices.Insert(Ramp[:], 0, ZeroColour) {
		c.dots(colour, dot, byShade[shade]...)
	}
}

func (c *canvas) dots(colour string, size float64, at ...position) {
	if len(at) == 0 {
		return
	}
	c.Printf(`<path stroke="%s" stroke-width="%.1f" stroke-linecap="round" d="`, colour, size)
	for _, p := range at {
		c.Printf("M%.0f %.0fh.1", p.x, p.y)
	}
	c.Printf(`"/>`)
}

func (c *canvas) link(value, width float64, from, to position) {
	colour := PositiveColour
	if value < 0 {
		colour = NegativeColour
	}
	c.Printf(`<path stroke="%s" stroke-width="%.1f" d="M%.0f %.0fL%.0f %.0f"/>`, colour, width, from.x, from.y, to.x, to.y)
}

func (c *canvas) sites(at ...position) {
	c.Printf(`<path fill="none" stroke="%s" stroke-width="1.2" d="`, SiteColour)
	for _, p := range at {
		c.Printf("M%.0f %.0fh10v10h-10z", p.x-5, p.y-5)
	}
	c.Printf(`"/>`)
}

// overlay draws the links with the inputs, which would hide the colours of a field.
func (p Projection) overlay(c *canvas, place func([3]float32) position) {
	if !p.Linked {
		return
	}
	var sites []position
	for _, site := range p.Brain.Sites {
		sites = append(sites, place(site.Position))
	}
	c.sites(sites...)
	for _, link := range p.Brain.Links {
		value := float64(link.Value)
		c.link(value, 0.4+1.6*math.Abs(value)/p.Peak, place(link.From), place(link.To))
	}
}

func (p Projection) colourBar(c *canvas, top float64) float64 {
	const width = 20.0
	for i, colour := range Ramp {
		c.Printf(`<rect x="%g" y="%.1f" width="%g" height="10" fill="%s"/>`, margin+14+float64(i)*width, top+2, width, colour)
	}
	c.text(margin, top+7, atStart, "0")
	c.text(margin+20+float64(len(Ramp))*width, top+7, atStart, clip(fmt.Sprintf("%s · %s", p.Format(p.Peak), p.Scale), wideWidth-260))
	return top + lineHeight
}

func (p Projection) entries(c *canvas) []entry {
	if !p.Linked {
		return []entry{{"exactly 0", func(x, y float64) { c.dots(ZeroColour, 9, position{x + sampleWidth - 5, y}) }}}
	}
	names := [2]string{"excitatory", "inhibitory"}
	if p.Brain.Learnt {
		names = [2]string{"weight rose", "weight fell"}
	}
	var entries []entry
	for i, sign := range []float64{1, -1} {
		entries = append(entries, entry{names[i], func(x, y float64) { c.link(sign, 2, position{x, y}, position{x + sampleWidth, y}) }})
	}
	if len(p.Brain.Sites) > 0 {
		entries = append(entries, entry{"input", func(x, y float64) { c.sites(position{x + sampleWidth - 5, y}) }})
	}
	return entries
}
