package stats

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
)

// Rescorer writes one replicate's metrics as if unit u had occurred counts[u] times. It writes NaN
// for a metric that such a resample leaves undefined.
type Rescorer func(counts []float32, scores []float64)

// ResampleUnits returns, for each metric, how far each bootstrap resample of a cohort's units
// moves the mean over the replicates given. One seed gives every condition the same resamples.
func ResampleUnits(seed uint64, units, metrics int, replicates []Rescorer) [][]float64 {
	counts, scores := slices.Repeat([]float32{1}, units), make([]float64, metrics)
	meanInto := func(means []float64) (defined bool) {
		clear(means)
		for _, rescore := range replicates {
			rescore(counts, scores)
			for m, score := range scores {
				means[m] += score / float64(len(replicates))
			}
		}
		return !slices.ContainsFunc(means, math.IsNaN)
	}
	whole, resampled := make([]float64, metrics), make([]float64, metrics)
	meanInto(whole)
	shifts := make([][]float64, metrics)
	purpose := random.For("resampling-units")
	for r := range Resamples {
		// A resample that lacks a class is drawn again.
		stream := random.Replicate(seed, r).Stream(purpose)
		for tries, defined := 0, false; !defined && tries < 1000; tries++ {
			clear(counts)
			for range units {
				counts[stream.Below(units)]++
			}
			defined = meanInto(resampled)
		}
		for m := range shifts {
			shift := resampled[m] - whole[m]
			if math.IsNaN(shift) {
				shift = 0
			}
			shifts[m] = append(shifts[m], shift)
		}
	}
	return shifts
}

// OverUnits returns the sample with each resample of its replicates moved by one of these shifts,
// so that its intervals cover both the cases and the lesions. A rate stays in 0–1.
func (s Sample) OverUnits(shifts []float64, isRate bool) Sample {
	s.overUnits, s.resampled = true, slices.Clone(s.resampled)
	widening := s.widening()
	for r, shift := range shifts {
		if s.resampled[r] = s.Mean + widening*(s.resampled[r]-s.Mean) + shift; isRate {
			s.resampled[r] = min(max(s.resampled[r], 0), 1)
		}
	}
	return s
}

// IsOverUnits reports whether the sample's resamples are of a cohort's units.
func (s Sample) IsOverUnits() bool { return s.overUnits }

// Minus returns the difference of two samples over the same units. Its p-value is twice the share
// of resamples on the far side of zero.
func (s Sample) Minus(control Sample) Sample {
	difference := Sample{N: s.N, Mean: s.Mean - control.Mean, overUnits: true}
	difference.resampled = subtract(make([]float64, Resamples), s.resampled, control.resampled)
	below, above := 1, 1
	for _, value := range difference.resampled {
		if value <= 1e-12 {
			below++
		}
		if value >= -1e-12 {
			above++
		}
	}
	difference.flipP = min(2*float64(min(below, above))/(Resamples+1), 1)
	return difference
}
