// Package rhythm measures and draws the signals of K-sets, and compares ways of simulating them.
//
// Traces are equally long. As in package dynamics, sample i is the state after step i+1.
package rhythm

import (
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/models/results"
)

// restingSD is the standard deviation below which a signal has no rhythm worth naming.
const restingSD = 1e-6

var bands = [...]struct {
	name, label string
	low, high   float64
}{{"delta", "Delta", 1, 4}, {"theta", "Theta", 4, 8}, {"alpha", "Alpha", 8, 13}, {"beta", "Beta", 13, 30}, {"gamma", "Gamma", 30, 100}}

// Summary describes the rhythm of some signals.
type Summary struct {
	// Frequency is the peak of their mean spectrum in Hz, or 0 if they rest or only drift.
	Frequency float64
	// Amplitude is their mean standard deviation.
	Amplitude float64
	// Bands is their mean power in delta, theta, alpha, beta and gamma.
	Bands [len(bands)]float64
}

// Measure summarises traces that have a sample every stepMS.
func Measure(traces [][]float64, stepMS float64) Summary {
	s := spectrumOf(traces, stepMS)
	summary := Summary{Frequency: s.peak(), Amplitude: s.amplitude}
	for i, band := range bands {
		summary.Bands[i] = s.power(band.low, band.high)
	}
	return summary
}

// Metrics describes the values of a Summary.
func Metrics() []results.Metric {
	metrics := []results.Metric{
		{Name: "frequency", Label: "Dominant frequency (Hz)", NonNegative: true, Meaning: "The peak of the outputs' mean spectrum, or 0 if they do not oscillate."},
		{Name: "amplitude", Label: "Amplitude (a.u.)", NonNegative: true, Meaning: "The standard deviation of an output over time, averaged over the outputs."},
	}
	for _, band := range bands {
		metrics = append(metrics, results.Metric{
			Name: band.name + "_power", Label: band.label + " power (a.u.²)", NonNegative: true, Diagnostic: band.name != "gamma",
			Meaning: fmt.Sprintf("The outputs' mean power from %g to %g Hz.", band.low, band.high),
		})
	}
	return metrics
}

// Values are in the order of Metrics.
func (s Summary) Values() []float64 {
	return append([]float64{s.Frequency, s.Amplitude}, s.Bands[:]...)
}

// peak places a tone between bins by Grandke's ratio, which is exact for a Hann window.
func (s *spectrum) peak() float64 {
	top := 0
	for bin, density := range s.density {
		if density > s.density[top] {
			top = bin
		}
	}
	switch {
	case s.amplitude < restingSD || top < 2:
		return 0
	case top == len(s.density)-1:
		return float64(top) * s.resolution
	}
	below, at, above := math.Sqrt(s.density[top-1]), math.Sqrt(s.density[top]), math.Sqrt(s.density[top+1])
	return (float64(top) + 2*(above-below)/(below+at+at+above)) * s.resolution
}

// power shares a bin that straddles an edge between the bands on either side.
func (s *spectrum) power(low, high float64) (sum float64) {
	for bin, density := range s.density {
		from, to := float64((float64(bin)-0.5)*s.resolution), float64((float64(bin)+0.5)*s.resolution)
		sum += float64(density * max(0, min(to, high)-max(from, low)))
	}
	return sum
}
