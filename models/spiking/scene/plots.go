package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

func (in *Input) raster() *results.Raster {
	first := in.Samples[0]
	shown := sample(first.Neurons, maxRasterRows)
	raster := &results.Raster{Rows: len(shown), Steps: min(first.Steps(), maxSteps), Label: "Neuron", SecondsPerStep: in.SecondsPerStep}
	raster.Caption = "Every neuron is shown."
	if len(shown) < first.Neurons {
		raster.Label = "Neuron of the sample"
		raster.Caption = fmt.Sprintf("An even sample of %d of the %d neurons is shown.", len(shown), first.Neurons)
	}
	raster.Caption += cutNote(first.Steps())
	raster.Bits = make([]byte, (raster.Rows*raster.Steps+7)/8)
	rows := placesOf(shown, first.Neurons)
	for step := range raster.Steps {
		for _, neuron := range first.At(step) {
			if row := int(rows[neuron]); row >= 0 {
				i := step*raster.Rows + row
				raster.Bits[i/8] |= 1 << (i % 8)
			}
		}
	}
	return raster
}

// sample takes one neuron from each of at most limit equal runs. Its place in the run is scrambled,
// since a fixed stride can fall in step with a grid and show only one of its faces.
func sample(neurons, limit int) []int {
	picked := make([]int, min(neurons, limit))
	for i := range picked {
		from, to := i*neurons/len(picked), (i+1)*neurons/len(picked)
		mixed := uint64(i+1) * 0x9e3779b97f4a7c15
		mixed = (mixed ^ mixed>>30) * 0xbf58476d1ce4e5b9
		picked[i] = from + int(mixed>>33)%(to-from)
	}
	return picked
}

func cutNote(steps int) string {
	if steps <= maxSteps {
		return ""
	}
	return fmt.Sprintf(" These are the first %d of %d steps.", maxSteps, steps)
}

func (in *Input) potentials() results.Plot {
	clock := in.clock()
	plot := results.Plot{
		Title: "Membrane potential", X: "Time (" + clock.timeUnit + ")", Y: "Potential (model units)",
		Caption: "Single neurons, chosen afresh in each condition, from the busiest to the quietest." + cutNote(in.Samples[0].Steps()),
		Levels:  []results.Level{{Name: "threshold", Y: in.Threshold}},
	}
	for i, trace := range in.Traces {
		line := results.Line{Name: fmt.Sprintf("neuron %d", in.Probes[i]), Step: clock.step}
		for _, potential := range trace[:min(len(trace), maxSteps)] {
			line.Y = append(line.Y, short(float64(potential)))
		}
		plot.Lines = append(plot.Lines, line)
	}
	return plot
}

func (in *Input) populationRate() results.Plot {
	first, clock := in.Samples[0], in.clock()
	width := (first.Steps() + maxRatePoints - 1) / maxRatePoints
	line := results.Line{Name: "all neurons", Start: float64(width-1) / 2 * clock.step, Step: float64(width) * clock.step}
	for start := 0; start < first.Steps(); start += width {
		end, spikes := min(start+width, first.Steps()), 0
		for step := start; step < end; step++ {
			spikes += len(first.At(step))
		}
		line.Y = append(line.Y, short(float64(spikes)*clock.rate/float64((end-start)*first.Neurons)))
	}
	caption := "The mean over all neurons, lost ones included"
	if width > 1 {
		caption += fmt.Sprintf(", in bins of %d steps", width)
	}
	return results.Plot{
		Title: "Population firing rate", Caption: caption + ".",
		X: "Time (" + clock.timeUnit + ")", Y: "Firing rate (" + clock.rateUnit + ")", Lines: []results.Line{line},
	}
}

// distribution is cumulative, which needs no choice of bins and shows the silent share at its start.
func (in *Input) distribution(rates []float64) results.Plot {
	plot := results.Plot{
		Title: "Distribution of firing rates", X: "Firing rate (" + in.clock().rateUnit + ")", Y: "Neurons at or below this rate (%)",
		Caption: "Each line starts at the share of neurons that never fired, lost ones included.",
	}
	peak, byRegion := slices.Max(rates), make([][]float64, len(in.RegionNames))
	plot.Lines = append(plot.Lines, cumulative("all neurons", rates, peak))
	for neuron, region := range in.Regions {
		if region >= 0 {
			byRegion[region] = append(byRegion[region], rates[neuron])
		}
	}
	var regions []int
	for region, members := range byRegion {
		if len(members) > 0 {
			regions = append(regions, region)
		}
	}
	if len(regions) > maxRegions {
		plot.Caption += fmt.Sprintf(" The largest %d of %d regions are shown.", maxRegions, len(regions))
		slices.SortStableFunc(regions, func(a, b int) int { return cmp.Compare(len(byRegion[b]), len(byRegion[a])) })
		regions = regions[:maxRegions]
	}
	for _, region := range regions {
		plot.Lines = append(plot.Lines, cumulative(in.RegionNames[region], byRegion[region], peak))
	}
	return plot
}

func cumulative(name string, rates []float64, peak float64) results.Line {
	const bins = 64
	if peak == 0 {
		return results.Line{Name: name, Y: []float32{100}, Marked: true}
	}
	var counts [bins + 1]int
	for _, rate := range rates {
		// The slack keeps a rate that lies on an edge at that edge, whatever its rounding.
		bin := int(float64(rate/peak*bins) + 1 - 1e-9)
		counts[bin]++
	}
	line, below := results.Line{Name: name, Step: peak / bins}, 0
	for _, count := range counts {
		below += count
		line.Y = append(line.Y, short(100*float64(below)/float64(len(rates))))
	}
	return line
}
