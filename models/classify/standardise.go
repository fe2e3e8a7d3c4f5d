package classify

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/ridge"
)

// Standardiser turns a feature x into (x - Mean) / Deviation. A missing value becomes 0, which
// is the mean, and so does every value of a feature whose Deviation is 0.
type Standardiser struct{ Mean, Deviation []float32 }

// Fit returns the standardiser of the given rows. Indicators are centred but not scaled, since
// scaling would magnify a rare level; a level that these rows lack is always 0.
func (c *Cases) Fit(rows []int) Standardiser { return standardiserOf(c.Features, rows) }

func standardiserOf(features []Feature, rows []int) Standardiser {
	s := Standardiser{make([]float32, len(features)), make([]float32, len(features))}
	for i, feature := range features {
		mean, variance := moments(feature.Values, rows)
		if s.Mean[i] = float32(mean); variance > 0 && feature.Indicator {
			s.Deviation[i] = 1
		} else if variance > 0 {
			s.Deviation[i] = float32(math.Sqrt(variance))
		}
	}
	return s
}

// moments measures from the first known value, which leaves a constant feature exactly no spread.
func moments(values []float64, rows []int) (mean, variance float64) {
	first := slices.IndexFunc(rows, func(row int) bool { return !math.IsNaN(values[row]) })
	if first < 0 {
		return 0, 0
	}
	origin, known, sum, squares := values[rows[first]], 0, 0.0, 0.0
	for _, row := range rows {
		if gap := values[row] - origin; !math.IsNaN(gap) {
			known, sum, squares = known+1, sum+gap, squares+float64(gap*gap)
		}
	}
	// The origin is one of the values, so this difference keeps all but a few of its digits.
	mean = sum / float64(known)
	return origin + mean, squares/float64(known) - float64(mean*mean)
}

// Standardise returns every row of some features, of which there is at least one.
func Standardise(features []Feature, s Standardiser) ridge.Rows {
	const band = 64 // rows that stay in cache
	rows, width := len(features[0].Values), len(features)
	x := ridge.Rows{Width: width, Values: make([]float32, rows*width)}
	for first := 0; first < rows; first += band {
		for i := range features {
			mean, deviation, at := float64(s.Mean[i]), float64(s.Deviation[i]), first*width+i
			for _, value := range features[i].Values[first:min(first+band, rows)] {
				x.Values[at] = standardised(value, mean, deviation)
				at += width
			}
		}
	}
	return x
}

// Encode writes one case's standardised features to dst.
func (c *Cases) Encode(dst []float32, row int, s Standardiser) {
	for i := range c.Features {
		dst[i] = s.Apply(i, c.Features[i].Values[row])
	}
}

// Apply standardises one value of a feature.
func (s Standardiser) Apply(feature int, value float64) float32 {
	return standardised(value, float64(s.Mean[feature]), float64(s.Deviation[feature]))
}

func standardised(value, mean, deviation float64) float32 {
	switch value = (value - mean) / deviation; {
	case math.Abs(value) <= largestValue:
		return float32(value)
	case value > 0 && deviation != 0:
		return largestValue
	case value < 0 && deviation != 0:
		return -largestValue
	}
	return 0
}
