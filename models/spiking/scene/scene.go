// Package scene turns what a spiking network did into a results.Scene of bounded size, in time
// linear in the network and its spikes. Scenes are stored with trials, so a change here needs a new
// revision of each family that uses it.
package scene

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// These bounds keep a scene to about 150 kB.
const (
	maxRasterRows = 200
	maxSteps      = 1000
	maxRatePoints = 200
	maxRegions    = 5
	maxPositions  = 1550 // the brain at 10 mm is shown whole
	maxFrames     = 20
	maxLinks      = 150
	maxSites      = 128
	maxStates     = 4
)

// Input is one network in one condition.
type Input struct {
	Caption string
	// SecondsPerStep is 0 if steps have no stated length.
	SecondsPerStep float64
	// Wiring's weights are not used. Learnt has those after learning and Lesioned those after damage;
	// none stands for no change. What one function returns lasts until the other is called.
	Wiring              *engine.Wiring
	Learnt              []float32
	Untrained, Lesioned func() []float32
	// Lost lists the neurons that were removed.
	Lost []uint32
	// Positions is nil for a network without a shape. Space names their coordinates, which are a
	// head's if it is "mni" or "talairach".
	Positions [][3]float32
	Space     string
	// Sites lists the neurons at which inputs enter, and SiteNames names them.
	Sites     []int
	SiteNames []string
	// Regions, if any, gives each neuron's place in RegionNames, or a negative number for none.
	Regions     []int
	RegionNames []string
	// Samples are a few runs of the network, of which the first is drawn.
	Samples []*engine.Activity
	// Traces holds the potential of each of the Probes at every step of the first sample.
	Probes    []int
	Traces    [][]float32
	Threshold float64
}

// Build returns nil if there is no step to show.
func Build(in *Input) *results.Scene {
	if len(in.Samples) == 0 || in.Samples[0].Steps() == 0 || in.Samples[0].Neurons == 0 {
		return nil
	}
	rates := in.rates()
	scene := &results.Scene{Caption: in.Caption, Raster: in.raster()}
	if len(in.Traces) > 0 {
		scene.Plots = append(scene.Plots, in.potentials())
	}
	scene.Plots = append(scene.Plots, in.populationRate(), in.distribution(rates))
	if len(in.Positions) > 0 {
		scene.Brain = in.brain(rates)
	}
	return scene
}

// Probes returns up to three neurons worth tracing: of those that fired, the busiest, the median
// and the quietest. Where too few fired, evenly spaced silent ones make up the number.
func Probes(first *engine.Activity) []int {
	const wanted = 3
	counts := make([]int, first.Neurons)
	for _, neuron := range first.Fired {
		counts[neuron]++
	}
	var active []int
	for _, count := range counts {
		if count > 0 {
			active = append(active, count)
		}
	}
	slices.Sort(active)
	var probes []int
	for _, i := range slices.Backward(spread(len(active), wanted)) {
		neuron := slices.Index(counts, active[i])
		probes, counts[neuron] = append(probes, neuron), -1
	}
	for _, neuron := range spread(first.Neurons, wanted) {
		if len(probes) < wanted && counts[neuron] == 0 {
			probes = append(probes, neuron)
		}
	}
	return probes
}

// clock is the units of a scene.
type clock struct {
	// step is the length of a step in timeUnit, and rate what a spike at every step is in rateUnit.
	step, rate         float64
	timeUnit, rateUnit string
}

func (in *Input) clock() clock {
	if in.SecondsPerStep > 0 {
		return clock{in.SecondsPerStep, 1 / in.SecondsPerStep, "s", "Hz"}
	}
	return clock{1, 1, "steps", "spikes per step"}
}

// rates returns each neuron's firing rate over all the samples.
func (in *Input) rates() []float64 {
	rates, steps := make([]float64, in.Samples[0].Neurons), 0
	for _, sample := range in.Samples {
		steps += sample.Steps()
		for _, neuron := range sample.Fired {
			rates[neuron]++
		}
	}
	perSpike := in.clock().rate / float64(steps)
	for i := range rates {
		rates[i] *= perSpike
	}
	return rates
}

// spread returns at most limit of the numbers below count, at even steps from the first to the last.
func spread(count, limit int) []int {
	picked := make([]int, min(count, limit))
	for i := 1; i < len(picked); i++ {
		picked[i] = i * (count - 1) / (len(picked) - 1)
	}
	return picked
}

// placesOf gives each neuron's place among those shown, or -1.
func placesOf(shown []int, neurons int) []int32 {
	places := slices.Repeat([]int32{-1}, neurons)
	for place, neuron := range shown {
		places[neuron] = int32(place)
	}
	return places
}

// short keeps four significant digits: more than a figure shows, and few to store.
func short(value float64) float32 {
	scale := 1.0
	for value != 0 && math.Abs(value*scale) < 1000 {
		scale *= 10
	}
	return float32(math.Round(value*scale) / scale)
}
