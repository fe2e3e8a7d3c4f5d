package figure

import (
	"fmt"
	"image"
	"image/color"
	"math/bits"
	"slices"

	"github.com/lesionlab/lesionlab/models/encode"
)

const (
	wideWidth = 880.0
	// wideLeft is where the plots of wide figures start, so that their time axes line up.
	wideLeft        = 84.0
	minRasterHeight = 110.0
	maxRasterHeight = 420.0
	rasterRowHeight = 6.0
	rasterShades    = 7
	spikeWidth      = 2.0
)

// Raster shows every spike of some trains. Where there are more lines or steps than pixels, they
// are pooled and shaded by their rate, so the figure's size does not grow with them.
type Raster struct {
	Title, Subtitle string
	// LinesLabel says what a line is, such as "Neuron".
	LinesLabel string
	// Trains has at least one line and one step.
	Trains encode.Trains
	// SecondsPerStep is 0 to show time in steps.
	SecondsPerStep float64
}

// Draw renders the raster.
func (r Raster) Draw() Drawing {
	c := &canvas{width: wideWidth}
	top := c.heading(r.Title, r.Subtitle) + 14
	lines := float64(r.Trains.Lines)
	height := min(max(lines*rasterRowHeight, minRasterHeight), maxRasterHeight)
	x, end, timeLabel := timeScale(r.Trains.Steps, r.SecondsPerStep)
	y := scale{ticks: Axis{To: lines, Whole: true, fine: height == maxRasterHeight}.ticks(), start: top + height, end: top}
	c.yAxis(x, y, wrap(r.LinesLabel, height, 2))
	bottom := c.xAxis(x, y, timeLabel)
	pooled := c.spikes(r.Trains, 0, r.Trains.Lines, position{x.start, y.at(lines)}, position{x.at(end), y.start})
	// Without a frame, the axes beyond the trains would look like silence.
	c.Printf(`<path fill="none" stroke="%s" stroke-width="0.5" d="M%.1f %.1fH%.1fV%.1fH%.1[2]fz"/>`, mutedInk, x.start, y.start, x.at(end), y.at(lines))
	bottom = c.legend(bottom+4, []entry{c.spikeEntry(pooled)})
	return c.finish(bottom+margin, r.Title+": the spikes of each line over time")
}

func timeScale(steps int, secondsPerStep float64) (x scale, end float64, label string) {
	axis := Axis{Label: "Time (steps)", To: float64(steps), Whole: true}
	if secondsPerStep > 0 {
		axis = Axis{Label: "Time (s)", To: float64(steps) * secondsPerStep}
	}
	axis.fine = true
	return scale{ticks: axis.ticks(), start: wideLeft, end: wideWidth - 3*margin}, axis.To, axis.Label
}

// spikes fills a box with some of the lines, the first at the bottom. It returns the highest rate
// of a cell if it had to pool spikes, and otherwise 0.
func (c *canvas) spikes(trains encode.Trains, first, lines int, topLeft, bottomRight position) (pooledRate float64) {
	width, height := bottomRight.x-topLeft.x, bottomRight.y-topLeft.y
	columns, rows := min(trains.Steps, max(1, int(width))), min(lines, max(1, int(height)))
	rates := cellRates(trains, first, lines, columns, rows)
	highest := slices.Max(rates)
	palette := color.Palette{color.NRGBA{}}
	for shade := 1; shade <= rasterShades; shade++ {
		palette = append(palette, color.NRGBA{0x1c, 0x1f, 0x23, uint8(255 * shade / rasterShades)})
	}
	// A wide cell is split, so that its spike stays a stroke.
	parts := max(1, int(width/spikeWidth)/columns)
	bitmap := image.NewPaletted(image.Rect(0, 0, columns*parts, rows), palette)
	for i, rate := range rates {
		if rate > 0 {
			bitmap.Pix[i*parts+parts/2] = uint8(max(1, float64(rate/highest*rasterShades)+0.5))
		}
	}
	c.Printf(`<g transform="translate(%.1f %.1f) scale(%.5f %.5f)">%s</g>`,
		topLeft.x, topLeft.y, width/float64(columns*parts), height/float64(rows), embed(bitmap, new(encoderBuffers)))
	if columns == trains.Steps && rows == lines {
		return 0
	}
	return highest
}

// cellRates returns the spikes for each line and step in each cell, from the top row down. Counts
// would show stripes, as cells differ in size.
func cellRates(trains encode.Trains, first, lines, columns, rows int) []float64 {
	rates, stepsIn, linesIn := make([]float64, columns*rows), make([]int, columns), make([]int, rows)
	rowOf := make([]int, lines)
	for line := range rowOf {
		rowOf[line] = rows - 1 - line*rows/lines
		linesIn[rowOf[line]]++
	}
	for step := range trains.Steps {
		column := step * columns / trains.Steps
		stepsIn[column]++
		for w := first / 64; w*64 < first+lines; w++ {
			for word := trains.Step(step)[w]; word != 0; word &= word - 1 {
				if line := 64*w + bits.TrailingZeros64(word) - first; line >= 0 && line < lines {
					rates[rowOf[line]*columns+column]++
				}
			}
		}
	}
	for i := range rates {
		rates[i] /= float64(linesIn[i/columns] * stepsIn[i%columns])
	}
	return rates
}

func (c *canvas) spikeEntry(pooledRate float64) entry {
	label := "spike"
	if pooledRate > 0 {
		label = fmt.Sprintf("spikes, pooled: the darkest shade is %.2g for each line and step", pooledRate)
	}
	return entry{label, func(x, y float64) {
		c.Printf(`<path stroke="%s" stroke-width="2" d="M%.1f %.1fv10"/>`, ink, x+sampleWidth-4, y-5)
	}}
}
