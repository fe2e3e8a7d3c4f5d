package classify

import (
	"math"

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
		// Welford's update leaves a constant feature exactly no spread.
		var count, mean, squares float64
		for _, row := range rows {
			if value := feature.Values[row]; !math.IsNaN(value) {
				count++
				change := value - mean
				mean += change / count
				squares += float64(change * (value - mean))
			}
		}
		s.Mean[i] = float32(mean)
		if squares > 0 && feature.Indicator {
			s.Deviation[i] = 1
		} else if squares > 0 {
			s.Deviation[i] = float32(math.Sqrt(squares / count))
		}
	}
	return s
}

// Standardise returns every row of some features, of which there is at least one.
func Standardise(features []Feature, s Standardiser) ridge.Rows {
	x := ridge.Rows{Width: len(features), Values: make([]float32, len(features)*len(features[0].Values))}
	for i, feature := range features {
		for row, value := range feature.Values {
			x.Row(row)[i] = s.Apply(i, value)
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
	if math.IsNaN(value) || s.Deviation[feature] == 0 {
		return 0
	}
	return float32(min(max((value-float64(s.Mean[feature]))/float64(s.Deviation[feature]), -largestValue), largestValue))
}
