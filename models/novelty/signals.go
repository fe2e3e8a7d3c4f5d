package novelty

import (
	"fmt"

	"github.com/lesionlab/lesionlab/models/ridge"
)

// MostRecordings is the greatest number whose traits are worth measuring.
const MostRecordings = mostReferences + mostOthers

// Signals holds the usual traits of the training recordings.
type Signals struct {
	// Montage is nil for a single channel.
	Montage   *Detector `json:"montage,omitempty"`
	Roughness *Range    `json:"roughness"`
}

// FitSignals returns nil if the recordings are too few.
func FitSignals(all []*Traits) *Signals {
	if len(all) < FewestCases {
		return nil
	}
	x := ridge.Rows{Width: len(all[0].Montage)}
	var rows []int
	var roughness []float64
	for row, traits := range all {
		x.Values, rows, roughness = append(x.Values, traits.Montage...), append(rows, row), append(roughness, traits.Roughness)
	}
	s := &Signals{Roughness: rangeOf(roughness)}
	if x.Width > 0 {
		s.Montage = Fit(x, rows, nil)
	}
	return s
}

// Judge is as for a Detector.
func (s *Signals) Judge(t *Traits) (distance float64, reasons []string) {
	if s.Montage != nil {
		distance = s.Montage.distance(t.Montage) / s.Montage.Limit
	}
	if distance > 1 {
		reasons = append(reasons, fmt.Sprintf("the correlations between its channels are %.2f times as far from the training recordings' as the limit, as with swapped, flat or noisy channels", distance))
	}
	if t.Roughness > s.Roughness.High {
		reasons = append(reasons, "it has more fast activity than the training recordings, as with noise, muscle or mains interference")
	} else if t.Roughness < s.Roughness.Low {
		reasons = append(reasons, "it has less fast activity than the training recordings, as after another low-pass filter")
	}
	return distance, reasons
}
