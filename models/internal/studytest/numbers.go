package studytest

import "github.com/lesionlab/lesionlab/models/results"

// Numbers lists an estimate and its bounds, with −1 for nil.
func Numbers(interval results.Interval) []float64 {
	list := []float64{-1, -1, -1}
	for i, value := range []*float64{interval.Estimate, interval.Low, interval.High} {
		if value != nil {
			list[i] = *value
		}
	}
	return list
}
