// Package figure draws SVG that serves both inside a page and as a file of its own.
//
// Figures use no ids, style sheets or outside fonts, so that any number can share a page and
// drawing programs open them unchanged.
package figure

import "github.com/lesionlab/lesionlab/activities/report/internal/markup"

const (
	ink      = "#1c1f23"
	mutedInk = "#5b626b"
	gridInk  = "#e4e7ea"

	fontSize   = 12.0
	lineHeight = 15.0
	margin     = 8.0
)

// Drawing is a finished figure.
type Drawing struct {
	SVG   markup.Raw
	Width float64
}

// canvas is a figure being drawn. Its height is known only once its text has been wrapped.
type canvas struct {
	markup.Buffer
	width float64
}

// heading writes a title and an optional subtitle, and returns the y beneath them.
func (c *canvas) heading(title, subtitle string) float64 {
	y, room := margin, c.width-2*margin
	const boldWidening = 1.1
	for _, line := range wrap(title, room/boldWidening, 2) {
		y += lineHeight
		c.Printf(`<text x="%g" y="%g" font-weight="bold">%s</text>`, margin, y-3, line)
	}
	for _, line := range wrap(subtitle, room, 2) {
		y += lineHeight
		c.Printf(`<text x="%g" y="%g" fill="%s">%s</text>`, margin, y-3, mutedInk, line)
	}
	return y
}

// anchor is the part of a text that sits at its x.
type anchor markup.Raw

const (
	atStart  anchor = ""
	atMiddle anchor = ` text-anchor="middle"`
	atEnd    anchor = ` text-anchor="end"`
)

// text writes one line, centred vertically on y.
func (c *canvas) text(x, y float64, at anchor, line string) {
	c.Printf(`<text x="%.1f" y="%.1f"%s>%s</text>`, x, y+0.35*fontSize, at, line)
}

// finish frames what was drawn. The description is what a screen reader says.
func (c *canvas) finish(height float64, description string) Drawing {
	var svg markup.Buffer
	svg.Printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0[1]f" height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f"`,
		c.width, height)
	svg.Printf(` role="img" font-family="Helvetica,Arial,sans-serif" font-size="%g" fill="%s">`, fontSize, ink)
	svg.Printf(`<title>%s</title><rect width="100%%" height="100%%" fill="#fff"/>%s</svg>`+"\n", description, c.Raw())
	return Drawing{SVG: svg.Raw(), Width: c.width}
}
