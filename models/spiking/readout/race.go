package readout

import (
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
	replay := c.newReplay()
	for _, sample := range r.samples[which] {
		clear(potentials)
		if r.settings.Kind == ESNN {
			c.runRanks(potentials[:len(c.classes)], sample.order, r.ranker.powers)
		} else {
			c.runSteps(potentials, sample.raster, replay)
		}
		clear(leaders)
		if greatest := slices.Max(potentials); greatest > 0 {
			for i, class := range c.classes {
				leaders[class] = max(leaders[class], sharpen(potentials[i]/greatest))
			}
		}
		kernel.Normalise(leaders)
		for class, probability := range leaders {
			into[class] += probability
		}
	}
	kernel.Normalise(into)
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

// replay is the working space of runSteps.
type replay struct {
	fired        []uint32
	counts, sums kernel.Matrix[float32]
}

func (c *race) newReplay() *replay {
	inputs := c.synapses.Rows
	return &replay{make([]uint32, inputs+kernel.ListSlack), kernel.NewMatrix[float32](1, 64*wordsPerStep(inputs)), kernel.NewMatrix[float32](1, c.synapses.Columns)}
}

// mostCounted is the number of steps whose spikes a byte can count.
const mostCounted = 255

// countSpikes sets the 64 counts of each word of a step. Each sum holds those of one bit of every byte.
func countSpikes(counts []float32, raster []uint64, width int) {
	const lowBits = 0x0101010101010101
	for word := range width {
		var a, b, c, d, e, f, g, h uint64
		for at := word; at < len(raster); at += width {
			bits := raster[at]
			a, b, c, d = a+bits&lowBits, b+bits>>1&lowBits, c+bits>>2&lowBits, d+bits>>3&lowBits
			e, f, g, h = e+bits>>4&lowBits, f+bits>>5&lowBits, g+bits>>6&lowBits, h+bits>>7&lowBits
		}
		own := (*[64]float32)(counts[64*word:])
		for bit, sum := range [...]uint64{a, b, c, d, e, f, g, h} {
			for i := bit; i < len(own); i, sum = i+8, sum>>8 {
				own[i] = float32(uint8(sum))
			}
		}
	}
}

// runSteps delivers every spike, step by step, until a neuron fires. No weight is negative, so if
// none has fired by the end of a stretch of steps, they can all be delivered at once.
func (c *race) runSteps(potentials []float64, raster []uint64, r *replay) {
	const shortestStretch, caution = 12, 0.9
	width := wordsPerStep(c.synapses.Rows)
	steps := len(raster) / width
	// No stretch reaches the limit, by which a neuron is known to fire or the sample ends.
	for done, limit, lead := 0, steps, 0.0; done < steps && lead < 1; lead = slices.Max(potentials) {
		stretch := (limit - done) / 2
		if lead > 0 {
			stretch = int(min(caution*float64(done)*(1-lead)/lead, caution*float64(limit-done)))
		}
		switch stretch = min(stretch, mostCounted); {
		case done < shortestStretch/2 || stretch < shortestStretch:
			step := raster[done*width:][:width]
			for _, input := range r.fired[:kernel.ListBits(r.fired, step, step, 0)] {
				kernel.AddWidened(potentials, c.synapses.Row(int(input)))
			}
			done++
		case c.deliver(potentials, raster[done*width:][:stretch*width], r):
			done += stretch
		default:
			limit = done + stretch
		}
	}
}

// deliver adds the spikes of several steps, unless a neuron would fire.
func (c *race) deliver(potentials []float64, raster []uint64, r *replay) bool {
	sums := r.sums.Row(0)
	clear(sums)
	countSpikes(r.counts.Values, raster, wordsPerStep(c.synapses.Rows))
	kernel.MulAdd(r.sums, r.counts, c.synapses)
	for i, sum := range sums {
		if !(potentials[i]+float64(sum) < 1) {
			return false
		}
	}
	kernel.AddWidened(potentials, sums)
	return true
}
