package stats

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
)

// pooledUnits is the number of groups that replicates are pooled into above MostBootstrapped.
// The groups are independent, so resampling them estimates the same spread at a fixed cost.
const pooledUnits = 500

// Resampler draws one set of resamples for n replicates, and applies it to series after series
// as a matrix product.
type Resampler struct {
	n int
	// Entry (u, r) of counts is how often resample r draws unit u, and of signs its sign in flip r.
	counts, signs kernel.Matrix[float32]
	scratch       []float64
}

// NewResampler prepares for series of n replicates.
func NewResampler(seed uint64, n int) *Resampler {
	units := n
	if n > MostBootstrapped {
		units = pooledUnits
	}
	r := &Resampler{n: n, counts: kernel.NewMatrix[float32](units, Resamples)}
	stream := random.Replicate(seed, 0).Stream(random.For("resampling"))
	for resample := range Resamples {
		for range units {
			r.counts.Values[stream.Below(units)*r.counts.Stride+resample]++
		}
	}
	if n <= MostBootstrapped {
		r.signs = kernel.NewMatrix[float32](n, Resamples)
		for i := range r.signs.Values {
			r.signs.Values[i] = float32(2*stream.Below(2) - 1)
		}
	}
	return r
}

// Samples reduces several series at once, which is quicker than one by one.
func (r *Resampler) Samples(series [][]float64) []Sample {
	samples := make([]Sample, len(series))
	// Resampling deviations, not values, leaves float32 precise enough.
	deviations := kernel.NewMatrix[float32](len(series), r.counts.Rows)
	for i, values := range series {
		samples[i] = newSample(values)
		for unit := range r.counts.Rows {
			sum := 0.0
			for _, value := range values[unit*r.n/r.counts.Rows : (unit+1)*r.n/r.counts.Rows] {
				sum += value - samples[i].Mean
			}
			deviations.Row(i)[unit] = float32(sum)
		}
	}
	shifts := kernel.NewMatrix[float32](len(series), Resamples)
	kernel.MulAdd(shifts, deviations, r.counts)
	for i := range samples {
		samples[i].resampled = make([]float64, Resamples)
		for resample, shift := range shifts.Row(i)[:Resamples] {
			samples[i].resampled[resample] = samples[i].within(samples[i].Mean + float64(shift)/float64(r.n))
		}
	}
	return samples
}

// Differences reduces each series minus its control, replicate by replicate.
func (r *Resampler) Differences(series, controls [][]float64) []Sample {
	if r.n > MostBootstrapped {
		samples := make([]Sample, len(series))
		r.scratch = slices.Grow(r.scratch[:0], r.n)[:r.n]
		for i := range series {
			samples[i] = newSample(subtract(r.scratch, series[i], controls[i]))
		}
		return samples
	}
	differences, rounded := make([][]float64, len(series)), kernel.NewMatrix[float32](len(series), r.n)
	for i := range series {
		differences[i] = subtract(make([]float64, r.n), series[i], controls[i])
		for replicate, difference := range differences[i] {
			rounded.Row(i)[replicate] = float32(difference)
		}
	}
	samples, flipped := r.Samples(differences), kernel.NewMatrix[float32](len(series), Resamples)
	kernel.MulAdd(flipped, rounded, r.signs)
	for i := range samples {
		// A flipped sum that equals the observed one but for rounding counts as reaching it.
		s, n := &samples[i], float64(r.n)
		observed := math.Abs(s.Mean*n) - 1e-5*math.Sqrt(n*(s.squares+n*s.Mean*s.Mean))
		reached := 1
		for _, sum := range flipped.Row(i)[:Resamples] {
			if math.Abs(float64(sum)) >= observed {
				reached++
			}
		}
		s.flipP = float64(reached) / (Resamples + 1)
	}
	return samples
}

func subtract(differences, values, controls []float64) []float64 {
	for i := range differences {
		differences[i] = values[i] - controls[i]
	}
	return differences
}
