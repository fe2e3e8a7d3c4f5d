package single

import (
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/span"
)

const (
	// Both neurons advance in ticks of 0.1 ms.
	ticksPerMillisecond = span.TicksPerMillisecond
	// A scene shows at most so many inputs, weights and ticks.
	shownInputs  = 200
	shownWeights = 2000
	shownTicks   = 500 * ticksPerMillisecond
)

func milliseconds(ticks int) float64 { return float64(ticks) / ticksPerMillisecond }

// rasterOf shows evenly spaced inputs, by the millisecond, over the first ticks.
func rasterOf(input *engine.Activity, ticks int) *results.Raster {
	every := (input.Neurons + shownInputs - 1) / shownInputs
	raster := &results.Raster{
		Rows: (input.Neurons + every - 1) / every, Steps: ticks / ticksPerMillisecond, Label: "Input", SecondsPerStep: 0.001,
	}
	raster.Bits = make([]byte, (raster.Rows*raster.Steps+7)/8)
	for tick := range raster.Steps * ticksPerMillisecond {
		for _, neuron := range input.At(tick) {
			if int(neuron)%every == 0 {
				bit := tick/ticksPerMillisecond*raster.Rows + int(neuron)/every
				raster.Bits[bit/8] |= 1 << (bit % 8)
			}
		}
	}
	return raster
}

// potentialPlot draws the potential under a line at the threshold, which is marked at the ticks
// where a spike is wanted.
func potentialPlot(potential []float32, unit string, threshold float64, marks string, ticks []int) results.Plot {
	plot := results.Plot{
		Title: "Membrane potential", X: "Time (ms)", Y: "Potential (" + unit + ")",
		Lines: []results.Line{{Name: "Potential", Step: milliseconds(1), Y: potential}},
	}
	wanted := results.Line{Name: marks + ", at the threshold", Marked: true}
	for _, tick := range ticks {
		wanted.X, wanted.Y = append(wanted.X, float32(milliseconds(tick))), append(wanted.Y, float32(threshold))
	}
	if len(ticks) > 0 {
		plot.Lines = append(plot.Lines, wanted)
	}
	return plot
}
