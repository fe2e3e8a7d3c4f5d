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
	// Each update waits for a division, so several features take turns.
	const abreast = 8
	for first := 0; first < len(features); first += abreast {
		var all [abreast]moments
		some := features[first:min(first+abreast, len(features))]
		for _, row := range rows {
			for i := range some {
				all[i].add(some[i].Values[row])
			}
		}
		for i, m := range all[:len(some)] {
			s.Mean[first+i] = float32(m.mean)
			if m.squares > 0 && some[i].Indicator {
				s.Deviation[first+i] = 1
			} else if m.squares > 0 {
				s.Deviation[first+i] = float32(math.Sqrt(m.squares / m.count))
			}
		}
	}
	return s
}

type moments struct{ count, mean, squares float64 }

// add is Welford's update, which leaves a constant feature exactly no spread.
func (m *moments) add(value float64) {
	if !math.IsNaN(value) {
		m.count++
		change := value - m.mean
		m.mean += change / m.count
		m.squares += float64(change * (value - m.mean))
	}
}

// Standardise returns every row of some features, of which there is at least one.
func Standardise(features []Feature, s Standardiser) ridge.Rows {
	x := ridge.Rows{Width: len(features), Values: make([]float32, len(features)*len(features[0].Values))}
	const band = 64 // rows that stay in cache
	for first, rows := 0, len(features[0].Values); first < rows; first += band {
		for i := range features {
			for row, value := range features[i].Values[first:min(first+band, rows)] {
				x.Values[(first+row)*x.Width+i] = s.Apply(i, value)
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
	if math.IsNaN(value) || s.Deviation[feature] == 0 {
		return 0
	}
	if value = (value - float64(s.Mean[feature])) / float64(s.Deviation[feature]); value > largestValue {
		return largestValue
	} else if value < -largestValue {
		return -largestValue
	}
	return float32(value)
}
