package kernel

import "math"

// DeconvolveLanes is how many signals Deconvolve takes at once.
const DeconvolveLanes = 32

// Deconvolve takes one step of Ben's spiker algorithm. The residuals hold a row of DeconvolveLanes
// signals for each tap. From each signal whose summed magnitude the filter would lower by at least
// the margin, it subtracts the filter, and it returns those signals as bits.
func Deconvolve(residuals, filter []float32, margin float32) (spikes uint32) {
	residuals = residuals[:len(filter)*DeconvolveLanes]
	if active != portable {
		return deconvolveVector(residuals, filter, margin)
	}
	for lane := range DeconvolveLanes {
		var gain float32
		for k, tap := range filter {
			residual := residuals[k*DeconvolveLanes+lane]
			gain += float32(math.Abs(float64(residual))) - float32(math.Abs(float64(residual-tap)))
		}
		if gain >= margin {
			spikes |= 1 << lane
			for k, tap := range filter {
				residuals[k*DeconvolveLanes+lane] -= tap
			}
		}
	}
	return spikes
}
