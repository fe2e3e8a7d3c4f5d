// Package novelty tells whether a case is unlike a model's training cases. Every limit is fixed at
// training time, from how unlike the others each training case is.
package novelty

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/ridge"
)

// FewestCases is the least number that limits can be set from.
const FewestCases = 10

// The bounds keep a detector small and quick whatever the study's size.
const mostFeatures, mostReferences, mostOthers = 2048, 128, 256

// usualShare is the share of ordinary cases whose distance is within the limit.
const usualShare = 0.97

// Detector measures how far a case lies from anything that a blend of training cases could be: its
// Mahalanobis distance under their covariance, shrunk towards the identity.
type Detector struct {
	// Stride picks the features that count, and Mean and Spread standardise them.
	Stride int       `json:"stride"`
	Mean   []float64 `json:"mean"`
	Spread []float64 `json:"spread"`
	// References are standardised training cases, and Inverse is that of their regularised Gram matrix.
	References [][]float32 `json:"references"`
	Inverse    [][]float64 `json:"inverse"`
	Limit      float64     `json:"limit"`
	// Level is the usual range of the mean feature, and Scale that of the logarithm of a
	// recording's amplitude. Either may be nil.
	Level *Range `json:"level,omitempty"`
	Scale *Range `json:"scale,omitempty"`
}

// Range holds all but 1 in 200 new values, if they are normally distributed.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Fit returns the detector of some rows, which should be of different people, or nil if they are
// too few. scales has each row's amplitude, or 0 where that is unknown, and is nil for a table.
func Fit(x ridge.Rows, rows []int, scales []float64) *Detector {
	if len(rows) < FewestCases {
		return nil
	}
	d := &Detector{Stride: (x.Width-1)/mostFeatures + 1}
	d.standardise(x, rows)
	var others []int
	for i, row := range rows {
		if i*mostReferences/len(rows) == len(d.References) || len(rows) <= mostReferences {
			d.References = append(d.References, d.scaled(x.Row(row)))
		} else {
			others = append(others, row)
		}
	}
	d.invert()
	var distances []float64
	for i, row := range d.Inverse {
		// By the Schur complement, this is the distance with the case itself left out.
		distances = append(distances, math.Sqrt(max(1/row[i]-shrinkage, 0)))
	}
	for i := 0; i < len(others); i += 1 + len(others)/mostOthers {
		distances = append(distances, d.distance(x.Row(others[i])))
	}
	slices.Sort(distances)
	d.Limit = max(distances[min(int(math.Ceil(usualShare*float64(len(distances)+1))), len(distances))-1], 1e-6)
	var levels, logarithms []float64
	for i := 0; scales != nil && i < len(rows); i++ {
		if levels = append(levels, level(x.Row(rows[i]))); scales[rows[i]] > 0 {
			logarithms = append(logarithms, kernel.Log(scales[rows[i]]))
		}
	}
	d.Level, d.Scale = rangeOf(levels), rangeOf(logarithms)
	return d
}

// standardise pools each variance with their mean, so that a feature that hardly varied in training
// cannot outweigh the rest.
func (d *Detector) standardise(x ridge.Rows, rows []int) {
	values, pooled := make([]float64, len(rows)), 0.0
	for feature := 0; feature < x.Width; feature += d.Stride {
		for i, row := range rows {
			values[i] = float64(x.Row(row)[feature])
		}
		mean, variance := moments(values)
		d.Mean, d.Spread, pooled = append(d.Mean, mean), append(d.Spread, variance), pooled+variance
	}
	for i, variance := range d.Spread {
		d.Spread[i] = max(math.Sqrt((variance+pooled/float64(len(d.Spread)))/2), 1e-9)
	}
}

func moments(values []float64) (mean, variance float64) {
	for i, value := range values {
		change := value - mean
		mean += change / float64(i+1)
		variance += float64(change * (value - mean))
	}
	return mean, variance / float64(len(values)-1)
}

func (d *Detector) scaled(features []float32) []float32 {
	z := make([]float32, len(d.Mean))
	for i := range z {
		z[i] = float32(min(max((float64(features[i*d.Stride])-d.Mean[i])/d.Spread[i], -1e15), 1e15))
	}
	return z
}

// shrinkage weighs the identity as much as one typical case.
const shrinkage = 1

// likeness is the mean product, with 1 added so that the centre is estimated without the case too.
func likeness(a, b []float32) (sum float64) {
	for i, value := range a {
		sum += float64(float64(value) * float64(b[i]))
	}
	return 1 + sum/float64(len(a))
}

// invert needs no pivoting, since the matrix is positive definite.
func (d *Detector) invert() {
	m := make([][]float64, len(d.References))
	for i, reference := range d.References {
		m[i] = make([]float64, len(m))
		for j := range i + 1 {
			m[i][j] = likeness(reference, d.References[j])
			m[j][i] = m[i][j]
		}
		m[i][i] += shrinkage
	}
	for k, pivotRow := range m {
		pivot := pivotRow[k]
		pivotRow[k] = 1
		for j := range pivotRow {
			pivotRow[j] /= pivot
		}
		for i, row := range m {
			if factor := row[k]; i != k {
				row[k] = 0
				for j := range row {
					row[j] -= float64(factor * pivotRow[j])
				}
			}
		}
	}
	d.Inverse = m
}

func (d *Detector) distance(features []float32) float64 {
	z, shared := d.scaled(features), make([]float64, len(d.References))
	for i, reference := range d.References {
		shared[i] = likeness(z, reference)
	}
	left := likeness(z, z)
	for i, row := range d.Inverse {
		var sum float64
		for j, value := range row {
			sum += float64(value * shared[j])
		}
		left -= float64(sum * shared[i])
	}
	return math.Sqrt(max(left, 0))
}

func level(features []float32) (sum float64) {
	for _, value := range features {
		sum += float64(value)
	}
	return sum / float64(len(features))
}

// rangeOf is a prediction interval, with Student's t from its Cornish–Fisher expansion.
func rangeOf(values []float64) *Range {
	if len(values) < FewestCases {
		return nil
	}
	const z = 2.807
	mean, variance := moments(values)
	n := float64(len(values))
	t := z + (z*z*z+z)/(4*(n-1)) + (5*z*z*z*z*z+16*z*z*z+3*z)/(96*(n-1)*(n-1))
	half := max(float64(t*math.Sqrt(variance*(1+1/n))), 1e-4)
	return &Range{mean - half, mean + half}
}
