package signal

import (
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

const (
	// crossings and kaiserBeta describe the windowed sinc of scipy.signal.resample_poly.
	crossings  = 10
	kaiserBeta = 5
	// maxTerm bounds the terms of a ratio that is taken exactly, and so the size of a filter.
	maxTerm = 1024
)

// polyphase is the filter of a Resampler. An output that lies just after input i is a weighted sum
// of the inputs from i-reach+1 to i+reach.
type polyphase struct {
	// step is the distance between outputs, in inputs.
	step  float64
	reach int
	// taps has the weights for evenly spaced places from one input to the next, both included. If
	// down is not 0, outputs lie that many places apart. Otherwise they fall between places.
	taps [][]float64
	down int
	// tiles are kept if the places repeat.
	tiles []kernel.Matrix[float32]
}

func newPolyphase(from, to float64) *polyphase {
	p := &polyphase{step: from / to}
	stretch := max(1, p.step)
	p.reach = int(math.Ceil(crossings * stretch))
	places := int(math.Ceil(maxTerm / stretch))
	for up := 1; up <= places; up++ {
		if down := float64(up) * p.step; math.Abs(down-math.Round(down)) < 1e-13*down {
			places, p.down = up, int(math.Round(down))
		}
	}
	p.taps, p.tiles = make([][]float64, places+1), make([]kernel.Matrix[float32], places)
	for place := range p.taps {
		p.taps[place] = windowedSinc(p.reach, float64(place)/float64(places), stretch)
	}
	return p
}

// windowedSinc returns weights that sum to 1. SciPy's do so only on average over the places,
// which turns an offset or a drift into a ripple.
func windowedSinc(reach int, place, stretch float64) []float64 {
	weights, sum := make([]float64, 2*reach), 0.0
	for i := range weights {
		switch x := (float64(i-reach+1) - place) / stretch; {
		case x == 0:
			weights[i] = besselI0(kaiserBeta)
		case math.Abs(x) < crossings:
			weights[i] = besselI0(kaiserBeta*math.Sqrt(1-x*x/(crossings*crossings))) * math.Sin(math.Pi*x) / (math.Pi * x)
		}
		sum += weights[i]
	}
	for i := range weights {
		weights[i] /= sum
	}
	return weights
}

func besselI0(x float64) float64 {
	sum, term := 1.0, 1.0
	for k := 1.0; term > 1e-17; k++ {
		term = float64(term * (x * x / (4 * k * k)))
		sum += term
	}
	return sum
}

// locate returns the input and place at or before an output, and how far it lies towards the next
// place. Nothing accumulates, so nothing drifts.
func (p *polyphase) locate(output int) (input, place int, beyond float64) {
	places := len(p.taps) - 1
	position := output * p.down
	if p.down == 0 {
		exact := float64(float64(output) * p.step * float64(places))
		position = int(exact)
		beyond = exact - float64(position)
	}
	return position / places, position % places, beyond
}

// span returns the inputs that the tile starting at an output needs.
func (p *polyphase) span(output int) (first, end int) {
	first, _, _ = p.locate(output)
	end, _, _ = p.locate(output + lanes - 1)
	return first - p.reach + 1, end + p.reach + 1
}

// tile returns the matrix that takes the inputs of a span to a cache line of outputs.
func (p *polyphase) tile(output int) kernel.Matrix[float32] {
	base, key, _ := p.locate(output)
	if p.down == 0 {
		key = 0
	} else if p.tiles[key].Rows > 0 {
		return p.tiles[key]
	}
	first, end := p.span(output)
	tile := asFrames(sized(p.tiles[key].Values, (end-first)*lanes), end-first, lanes)
	clear(tile.Values)
	for lane := range lanes {
		input, place, beyond := p.locate(output + lane)
		column, next := tile.Values[(input-base)*lanes+lane:], p.taps[place+1]
		for i, weight := range p.taps[place] {
			column[i*lanes] = float32(weight + float64(beyond*(next[i]-weight)))
		}
	}
	p.tiles[key] = tile
	return tile
}
