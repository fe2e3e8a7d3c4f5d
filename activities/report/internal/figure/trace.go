package figure

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/encode"
)

const (
	traceHeight    = 120.0
	spikeRowHeight = 14.0
	maxSpikeRows   = 100.0
)

// Trace shows a signal and its reconstruction above the spikes that carry it.
type Trace struct {
	Title, Subtitle, ValueLabel string
	// Values and Reconstruction are finite and not empty.
	Values, Reconstruction          []float32
	SecondsPerValue, SecondsPerStep float64
	// The signal has a line of Trains for each of LineNames, from FirstLine.
	Trains    encode.Trains
	FirstLine int
	LineNames []string
}

// Draw renders the trace.
func (t Trace) Draw() Drawing {
	c := &canvas{width: wideWidth}
	top := c.heading(t.Title, t.Subtitle) + 14
	x, end, timeLabel := timeScale(t.Trains.Steps, t.SecondsPerStep)
	both := slices.Concat(t.Values, t.Reconstruction)
	if len(t.Values) == 1 {
		both = append(both, 0) // or the error would fill the plot, however small
	}
	y := scale{ticks: Axis{From: float64(slices.Min(both)), To: float64(slices.Max(both))}.ticks(), start: top + traceHeight, end: top}
	c.yAxis(x, y, wrap(t.ValueLabel, traceHeight+20, 1))
	signal, reconstruction := Style{Hue: 0}, Style{Hue: 1, Dash: 2}
	c.stroke(signal, t.envelope(t.Values, x, y))
	c.stroke(reconstruction, t.envelope(t.Reconstruction, x, y))

	lines := len(t.LineNames)
	rowHeight, spikesTop := min(spikeRowHeight, maxSpikeRows/float64(lines)), y.start+14
	pooled, spikesBottom := 0.0, spikesTop+float64(rowHeight*float64(lines))
	if lines == 2 {
		// On belongs above off.
		for i, name := range t.LineNames {
			rowTop := spikesTop + float64(i)*rowHeight
			pooled = max(pooled, c.spikes(t.Trains, t.FirstLine+i, 1, position{x.start, rowTop + 1}, position{x.at(end), rowTop + rowHeight - 1}))
			c.text(x.start-axisGap, rowTop+rowHeight/2, atEnd, name)
		}
	} else {
		pooled = c.spikes(t.Trains, t.FirstLine, lines, position{x.start, spikesTop}, position{x.at(end), spikesBottom})
		for _, i := range slices.Compact([]int{0, lines - 1}) {
			c.text(x.start-axisGap, spikesBottom-float64((float64(i)+0.5)*rowHeight), atEnd, t.LineNames[i])
		}
	}
	bottom := c.xAxis(x, scale{start: spikesBottom}, timeLabel)
	key := func(style Style, label string) entry {
		return entry{label, func(x, y float64) { c.stroke(style, []position{{x, y}, {x + sampleWidth, y}}) }}
	}
	bottom = c.legend(bottom+4, []entry{key(signal, "signal"), key(reconstruction, "reconstruction"), c.spikeEntry(pooled)})
	return c.finish(bottom+margin, t.Title+": the signal, its spikes and its reconstruction over time")
}

// envelope keeps the least and greatest value of each pixel or two, so that no peak is lost.
func (t Trace) envelope(values []float32, x, y scale) []position {
	var positions []position
	group := 1 + len(values)/int(x.end-x.start)
	// A value is a point in the middle of its step, or is held if it lasts several.
	shares := []float64{0.5}
	if len(values) == 1 || group == 1 && t.Trains.Steps > len(values) {
		shares = []float64{0, 1}
	}
	for start := 0; start < len(values); start += group {
		some := values[start:min(len(values), start+group)]
		low, high := slices.Index(some, slices.Min(some)), slices.Index(some, slices.Max(some))
		for _, i := range slices.Compact([]int{min(low, high), max(low, high)}) {
			for _, share := range shares {
				positions = append(positions, position{x.at((float64(start+i) + share) * t.SecondsPerValue), y.at(float64(some[i]))})
			}
		}
	}
	return positions
}
