package novelty

import (
	"fmt"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// Judge returns a case's distance as a multiple of the limit, and any reasons to call it unlike the
// training cases. Its scale is 0 if unknown.
func (d *Detector) Judge(features []float32, scale float64) (distance float64, reasons []string) {
	if distance = d.distance(features) / d.Limit; distance > 1 {
		reasons = append(reasons, fmt.Sprintf("its features are %.2f times as far from the training cases as the limit", distance))
	}
	if mean := level(features); d.Level.excludes(mean) {
		reasons = append(reasons, fmt.Sprintf("its activity (the mean feature) is %.3g, outside the usual %.3g to %.3g", mean, d.Level.Low, d.Level.High))
	}
	if scale > 0 && d.Scale.excludes(kernel.Log(scale)) {
		reasons = append(reasons, fmt.Sprintf("its amplitude is %.3g, outside the usual %.3g to %.3g", scale, kernel.Exp(d.Scale.Low), kernel.Exp(d.Scale.High)))
	}
	return distance, reasons
}

func (r *Range) excludes(value float64) bool { return r != nil && (value < r.Low || value > r.High) }
