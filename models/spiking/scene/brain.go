package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

var headSpaces = map[string]string{"mni": "MNI space", "talairach": "Talairach space"}

func (in *Input) brain(rates []float64) *results.Brain {
	shown, clock, head := sample(len(in.Positions), maxPositions), in.clock(), headSpaces[in.Space]
	places := placesOf(shown, len(in.Positions))
	brain := &results.Brain{
		Space: cmp.Or(head, in.Space), Anatomical: head != "",
		Neurons: len(in.Positions), RateUnit: clock.rateUnit, TimeUnit: clock.timeUnit,
	}
	shownRates := make([]float64, len(shown))
	for place, neuron := range shown {
		brain.Positions, shownRates[place] = append(brain.Positions, in.position(neuron)), rates[neuron]
	}
	brain.Rates, brain.Sites = fieldOf(shownRates), in.sites()

	width := (in.Samples[0].Steps() + maxFrames - 1) / maxFrames
	frames := in.frames(in.Samples[0], places, len(shown), width)
	for _, frame := range frames {
		brain.Frames = append(brain.Frames, fieldOf(frame))
	}
	for _, other := range in.Samples[1:] {
		frames = append(frames, in.frames(other, places, len(shown), width)...)
	}
	brain.FrameLength = float64(width) * clock.step
	if states, sequence := recurring(frames); len(states) > 0 {
		brain.States, brain.Sequence = states, sequence[:len(brain.Frames)]
	}
	for _, neuron := range in.Lost {
		if place := places[neuron]; place >= 0 {
			brain.Lost = append(brain.Lost, int(place))
		}
	}
	if in.Wiring != nil {
		in.addSynapses(brain, places)
	}
	return brain
}

func (in *Input) position(neuron int) (position [3]float32) {
	for axis, coordinate := range in.Positions[neuron] {
		position[axis] = short(float64(coordinate))
	}
	return position
}

// sites names a neuron once, though several lines may enter there.
func (in *Input) sites() []results.InputSite {
	var sites []results.InputSite
	seen := map[int]bool{}
	for _, i := range spread(len(in.Sites), maxSites) {
		if neuron := in.Sites[i]; !seen[neuron] {
			site := results.InputSite{Position: in.position(neuron)}
			if i < len(in.SiteNames) {
				site.Name = in.SiteNames[i]
			}
			sites, seen[neuron] = append(sites, site), true
		}
	}
	return sites
}

// frames returns the rates of the shown neurons in spans of so many steps. A last, shorter span is
// left out, as its few steps would look like a state of their own.
func (in *Input) frames(sample *engine.Activity, places []int32, shown, width int) [][]float64 {
	frames, perSpike := make([][]float64, min(sample.Steps()/width, 10*maxFrames)), in.clock().rate/float64(width)
	for f := range frames {
		frames[f] = make([]float64, shown)
		for step := f * width; step < (f+1)*width; step++ {
			for _, neuron := range sample.At(step) {
				if place := places[neuron]; place >= 0 {
					frames[f][place] += perSpike
				}
			}
		}
	}
	return frames
}

func fieldOf(values []float64) results.Field {
	field := results.Field{Peak: slices.Max(values), Levels: make([]byte, len(values))}
	for i, value := range values {
		if value > 0 {
			field.Levels[i] = byte(max(1, math.Round(255*value/field.Peak)))
		}
	}
	return field
}
