package classify

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/stats"
)

// Fewer than manyCases get half as many bins, since nearly empty ones inflate the error.
const reliabilityBins, manyCases = 10, 200

// forecast is a probability, and 1 if what it foretold was so.
type forecast struct {
	unit int32
	// cell counts through each class's bins in turn.
	cell                 int32
	probability, outcome float64
}

// reliability pools the replicates' forecasts.
func (c *Cases) reliability(seed uint64, replicates [][]Verdict, rescored int) *results.Reliability {
	r, classes, bins := &results.Reliability{}, len(c.Classes.Names), make([]results.Bin, reliabilityBins)
	if len(c.verdicts) < manyCases {
		bins = bins[:reliabilityBins/2]
	}
	if classes == 2 {
		r.Class = c.Classes.Names[c.focus()]
	}
	var forecasts []forecast
	for _, v := range slices.Concat(replicates...) {
		foretold := c.focus()
		if classes > 2 {
			foretold = Likeliest(v.Outputs)
		}
		f := forecast{unit: int32(v.Unit), cell: int32(v.Class*len(bins) + binOf(v.Outputs[foretold], len(bins))), probability: v.Outputs[foretold]}
		if foretold == v.Class {
			f.outcome = 1
		}
		forecasts = append(forecasts, f)
	}
	cells := make([]results.Bin, classes*len(bins))
	shifts := stats.ResampleUnits(seed, c.Units(), 1, []stats.Rescorer{func(counts []float32, scores []float64) {
		scores[0] = fillBins(bins, forecasts[:rescored*len(c.verdicts)], counts, cells)
	}})
	estimate := fillBins(bins, forecasts, slices.Repeat([]float32{1}, c.Units()), cells)
	// Noise can only add to this error, and resampling adds more. Reflecting the shifts takes it off.
	down, up := stats.CentralRange(shifts[0])
	r.Error = results.Interval{Estimate: &estimate, Low: new(max(estimate-max(up, 0), 0)), High: new(min(estimate-min(down, 0), 1))}
	for i, bin := range bins {
		if bin.Weight > 0 {
			r.Bins = append(r.Bins, results.Bin{
				From: float64(i) / float64(len(bins)), To: float64(i+1) / float64(len(bins)),
				Weight: bin.Weight, Predicted: bin.Predicted / bin.Weight, Observed: bin.Observed / bin.Weight,
			})
		}
	}
	return r
}

// fillBins leaves weighted sums in the bins, to which each class adds an equal weight. It returns
// the expected calibration error, or NaN if a class is absent.
func fillBins(bins []results.Bin, forecasts []forecast, counts []float32, cells []results.Bin) (expected float64) {
	clear(bins)
	clear(cells)
	for _, f := range forecasts {
		count, cell := float64(counts[f.unit]), &cells[f.cell]
		cell.Weight += count
		cell.Predicted += float64(count * f.probability)
		cell.Observed += float64(count * f.outcome)
	}
	for class := range slices.Chunk(cells, len(bins)) {
		total := 0.0
		for _, cell := range class {
			total += float64(cell.Weight * float64(len(cells)/len(bins)))
		}
		for i, cell := range class {
			bins[i].Weight += cell.Weight / total
			bins[i].Predicted += cell.Predicted / total
			bins[i].Observed += cell.Observed / total
		}
	}
	for _, bin := range bins {
		expected += math.Abs(bin.Predicted - bin.Observed)
	}
	return expected
}
