package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lesionlab/lesionlab/models/results"
)

// Survival is a Kaplan–Meier curve: the share still going after each time at which a run ended.
type Survival struct {
	Times  []float64
	Points []results.Interval
}

// KaplanMeier estimates survival, with Greenwood's variance on the log-log scale. A censored run
// is at risk up to and including its time.
func KaplanMeier(times []float64, censored []bool) Survival {
	order := make([]int, len(times))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(times[a], times[b]) })
	var curve Survival
	share, variance, z := 1.0, 0.0, distuv.UnitNormal.Quantile(1-tail)
	for len(order) > 0 {
		time, atRisk, ended := times[order[0]], float64(len(order)), 0.0
		for ; len(order) > 0 && times[order[0]] == time; order = order[1:] {
			if !censored[order[0]] {
				ended++
			}
		}
		if ended == 0 {
			continue
		}
		share *= (atRisk - ended) / atRisk
		point := results.Interval{Estimate: new(share)}
		if share > 0 {
			variance += ended / (atRisk * (atRisk - ended))
			spread := math.Exp(z * math.Sqrt(variance) / -math.Log(share))
			point.Low, point.High = new(math.Pow(share, spread)), new(math.Pow(share, 1/spread))
		}
		curve.Times, curve.Points = append(curve.Times, time), append(curve.Points, point)
	}
	return curve
}

// Median returns the first time at which survival is at most a half, and as its bounds the times
// at which the two bands are. What is never reached is nil, and so are the bounds of too few runs.
func (s Survival) Median(runs int) results.Interval {
	const half = 0.5 + 1e-12 // a product of fractions that is a half but for rounding
	const fewestBounded = 6  // with fewer, not even the least and greatest time make a 95% interval
	firstAtHalf := func(share func(results.Interval) *float64) *float64 {
		for i, point := range s.Points {
			if value := share(point); value == nil || *value <= half {
				return new(s.Times[i])
			}
		}
		return nil
	}
	median := results.Interval{Estimate: firstAtHalf(func(p results.Interval) *float64 { return p.Estimate })}
	if runs >= fewestBounded {
		median.Low = firstAtHalf(func(p results.Interval) *float64 { return p.Low })
		median.High = firstAtHalf(func(p results.Interval) *float64 { return p.High })
	}
	return median
}

// Thin keeps about most points, evenly chosen, and always the last.
func (s Survival) Thin(most int) Survival {
	var thinned Survival
	stride := (len(s.Times) + most - 1) / most
	for i := range s.Times {
		if (len(s.Times)-1-i)%stride == 0 {
			thinned.Times, thinned.Points = append(thinned.Times, s.Times[i]), append(thinned.Points, s.Points[i])
		}
	}
	return thinned
}
