package stats

import (
	"math"

	"github.com/lesionlab/lesionlab/models/results"
)

// ED50 returns the level at which a curve first falls half-way from its first point to chance.
// The levels start at the harmless one and run up or down. It interpolates and never
// extrapolates: an estimate or bound that lies beyond the last level is nil.
func ED50(levels []float64, curve []Sample, chance float64) results.Interval {
	direction := math.Copysign(1, levels[len(levels)-1]-levels[0])
	crossing := func(mean func(Sample) float64) float64 {
		healthy := mean(curve[0])
		halfWay := (healthy + chance) / 2
		for i := 1; i < len(curve) && healthy > chance; i++ {
			if before, after := mean(curve[i-1]), mean(curve[i]); after <= halfWay {
				return levels[i-1] + float64((levels[i]-levels[i-1])*((before-halfWay)/(before-after)))
			}
		}
		return math.Inf(int(direction))
	}
	interval := results.Interval{Estimate: finite(crossing(func(s Sample) float64 { return s.Mean }))}
	if curve[len(curve)-1].isSingle() || curve[0].Mean <= chance {
		return interval
	}
	resampled := make([]float64, Resamples)
	for r := range resampled {
		resampled[r] = crossing(func(s Sample) float64 { return s.resampled[r] })
	}
	low, high := CentralRange(resampled)
	interval.Low, interval.High = finite(low), finite(high)
	return interval
}

func finite(value float64) *float64 {
	if math.IsInf(value, 0) {
		return nil
	}
	return &value
}
