// Package stats estimates means, paired differences and ED50 from replicates.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lesionlab/lesionlab/models/results"
)

const (
	// Resamples is the number of bootstrap resamples, and of random sign flips.
	Resamples = 2000
	// MostBootstrapped is the most replicates whose intervals are bootstrapped. Above it the
	// t interval is as good, and its cost does not grow with the number of resamples.
	MostBootstrapped = 2000

	tail = 0.025
)

// Sample is one value from each replicate, reduced to what the estimates need.
type Sample struct {
	N    int
	Mean float64
	// squares is the sum of squared deviations from the mean.
	squares     float64
	least, most float64
	// resampled holds the mean of each bootstrap resample. Samples from one Resampler share
	// their resamples, so that a curve can be resampled as a whole.
	resampled []float64
	// flipP is the sign-flip test's result, where that was simulated.
	flipP float64
	// overUnits says that the resamples are of a cohort's units, whatever the number of replicates.
	overUnits bool
}

func newSample(values []float64) Sample {
	// Measuring from the first value keeps the mean of equal values exact.
	origin := values[0]
	least, most := origin, origin
	var sum, squares float64
	for _, value := range values {
		if value < least {
			least = value
		} else if value > most {
			most = value
		}
		sum += value - origin
		squares += float64((value - origin) * (value - origin))
	}
	n := float64(len(values))
	return Sample{N: len(values), Mean: origin + sum/n, squares: max(squares-sum*sum/n, 0), least: least, most: most}
}

// within keeps rounding from taking a resampled mean outside the observed values.
func (s *Sample) within(bound float64) float64 { return min(max(bound, s.least), s.most) }

func (s Sample) isSingle() bool { return s.N < 2 && !s.overUnits }

// Interval returns the mean with its 95% bounds, which may pass the limits of a rate.
func (s Sample) Interval() results.Interval {
	if s.isSingle() {
		return results.Interval{Estimate: new(s.Mean)}
	}
	if s.overUnits {
		low, high := CentralRange(s.resampled)
		return results.Interval{Estimate: new(s.Mean), Low: &low, High: &high}
	}
	n := float64(s.N)
	below := s.t() * math.Sqrt(s.squares/(n-1)/n)
	above := below
	if s.N <= MostBootstrapped {
		low, high := CentralRange(s.resampled)
		widening := s.widening()
		below, above = widening*(s.Mean-low), widening*(high-s.Mean)
	}
	return results.Interval{Estimate: new(s.Mean), Low: new(s.Mean - below), High: new(s.Mean + above)}
}

func (s Sample) t() float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(s.N - 1)}.Quantile(1 - tail)
}

// widening corrects resamples, which treat the sample's spread as known and with five replicates
// cover 83% rather than 95%. Widening them as t widens z keeps their skew and restores the coverage.
func (s Sample) widening() float64 {
	if s.N < 2 {
		return 1
	}
	return s.t() / distuv.UnitNormal.Quantile(1-tail) * math.Sqrt(float64(s.N)/float64(s.N-1))
}

// RateInterval is Interval for a share, whose bounds stay within 0 and 1.
func (s Sample) RateInterval() results.Interval {
	interval := s.Interval()
	if interval.Low != nil {
		*interval.Low, *interval.High = max(*interval.Low, 0), min(*interval.High, 1)
	}
	return interval
}

// Wilson returns the interval of a sample of zeros and ones, which stays honest near 0 and 1.
func (s Sample) Wilson() results.Interval {
	if s.N < 2 {
		return results.Interval{Estimate: new(s.Mean)}
	}
	n, z := float64(s.N), distuv.UnitNormal.Quantile(1-tail)
	centre := (s.Mean + z*z/(2*n)) / (1 + z*z/n)
	margin := z * math.Sqrt(s.Mean*(1-s.Mean)/n+z*z/(4*n*n)) / (1 + z*z/n)
	return results.Interval{Estimate: new(s.Mean), Low: new(min(max(centre-margin, 0), s.Mean)), High: new(max(min(centre+margin, 1), s.Mean))}
}

// P returns the two-sided p-value of the sign-flip test on a sample from Resampler.Differences,
// or nil for a single replicate. For many replicates the flipped sums are normal.
func (s Sample) P() *float64 {
	switch n := float64(s.N); {
	case s.isSingle():
		return nil
	case s.N <= MostBootstrapped || s.overUnits:
		return new(s.flipP)
	case s.Mean == 0:
		return new(1.0)
	default:
		return new(math.Erfc(math.Abs(n*s.Mean) / math.Sqrt(2*(s.squares+n*s.Mean*s.Mean))))
	}
}

// CentralRange returns the bounds of the central 95% of the values, which are values themselves.
func CentralRange(values []float64) (low, high float64) {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	outside := int(tail * float64(len(sorted)-1))
	return sorted[outside], sorted[len(sorted)-1-outside]
}

// Holm corrects p-values for having all been tested.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	corrected, floor := make([]float64, len(p)), 0.0
	for rank, i := range order {
		floor = max(floor, min(float64(len(p)-rank)*p[i], 1))
		corrected[i] = floor
	}
	return corrected
}
