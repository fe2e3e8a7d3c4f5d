package readout

import (
	"math/bits"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// race recalls by the stored neuron that fires first. Its synapses are divided by their neuron's
// threshold, so each fires at 1.
type race struct{ layer }

func newRace(outputs []output, fraction float64) *race {
	for _, stored := range outputs {
		if stored.peak == 0 {
			continue // it has no weights, and never fires
		}
		for i, weight := range stored.weights {
			stored.weights[i] = float32(min(float64(weight)/(fraction*stored.peak), 1e30))
		}
	}
	return &race{newLayer(outputs)}
}

// Probabilities compares the leading potential of each class when the first neuron fires, or at the
// end if none does, and takes the mean over the case's samples.
func (c *race) Probabilities(r *Responses, which int, into []float64) {
	clear(into)
	potentials, leaders := make([]float64, c.synapses.Columns), make([]float64, len(into))
	for _, sample := range r.samples[which] {
		clear(potentials)
		if r.settings.Kind == ESNN {
			c.runRanks(potentials[:len(c.classes)], sample.order, r.ranker.powers)
		} else {
			c.runSteps(potentials, sample.raster)
		}
		clear(leaders)
		if greatest := slices.Max(potentials); greatest > 0 {
			for i, class := range c.classes {
				leaders[class] = max(leaders[class], sharpen(potentials[i]/greatest))
			}
		}
		normalise(leaders)
		for class, probability := range leaders {
			into[class] += probability
		}
	}
	normalise(into)
}

// runRanks delivers first spikes one by one until a neuron fires.
func (c *race) runRanks(potentials []float64, order []uint32, powers []float64) {
	for rank, input := range order {
		fired, power := false, powers[rank]
		for i, weight := range c.synapses.Row(int(input))[:len(potentials)] {
			potential := potentials[i] + float64(float64(weight)*power)
			if potentials[i] = potential; potential >= 1 {
				fired = true
			}
		}
		if fired {
			return
		}
	}
}

func wordsPerStep(neurons int) int { return (neurons + 63) / 64 }

// raster has a bit for each step and neuron, so a saturated cube takes no more memory than a quiet one.
func raster(a *engine.Activity, neurons int) []uint64 {
	width := wordsPerStep(neurons)
	words := make([]uint64, a.Steps()*width)
	for step := range a.Steps() {
		row := words[step*width:]
		for _, neuron := range a.At(step) {
			row[neuron/64] |= 1 << (neuron % 64)
		}
	}
	return words
}

// runSteps delivers every spike, step by step, until a neuron fires.
func (c *race) runSteps(potentials []float64, raster []uint64) {
	for step := range slices.Chunk(raster, wordsPerStep(c.synapses.Rows)) {
		for i, word := range step {
			for ; word != 0; word &= word - 1 {
				kernel.AddWidened(potentials, c.synapses.Row(64*i+bits.TrailingZeros64(word)))
			}
		}
		if slices.ContainsFunc(potentials, func(potential float64) bool { return potential >= 1 }) {
			return
		}
	}
}
