// Package signal filters, resamples and takes the spectra of many channels at once. Its streams
// take samples in runs of any length, and give the same bits however the runs are divided.
package signal

import (
	"math"
	"math/cmplx"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// Emit receives the next samples of each signal, equally many. The slices are reused, and it may
// overwrite them.
type Emit func(signals [][]float32) error

// Stream transforms one stretch of samples after another, and hands the results to an Emit.
type Stream interface {
	// Write takes the next samples of each channel, equally many.
	Write(samples [][]float32) error
	// End emits the rest of the stretch.
	End() error
}

// Filter is a cascade of second-order sections. One with none passes everything.
type Filter []kernel.Biquad

// Butterworth designs a filter of order 4, as scipy.signal.butter does. The edges are in Hz and
// below half the rate. A low of 0 makes a low-pass, a high of 0 a high-pass, and both no filter.
func Butterworth(low, high, rate float64) Filter {
	const order = 4
	warpedLow, warpedHigh := math.Tan(math.Pi*low/rate), math.Tan(math.Pi*high/rate)
	var filter Filter
	for i := range order / 2 {
		pole := cmplx.Rect(1, math.Pi*float64(order+1+2*i)/(2*order))
		switch {
		case low > 0 && high > 0:
			width := warpedHigh - warpedLow
			centre := pole * complex(width/2, 0)
			spread := cmplx.Sqrt(centre*centre - complex(warpedLow*warpedHigh, 0))
			filter = append(filter, bilinear(centre+spread, width, 0, -1), bilinear(centre-spread, width, 0, -1))
		case low > 0:
			filter = append(filter, bilinear(pole*complex(warpedLow, 0), 1, -2, 1))
		case high > 0:
			filter = append(filter, bilinear(pole*complex(warpedHigh, 0), warpedHigh*warpedHigh, 2, 1))
		}
	}
	return filter
}

// bilinear returns the section with an analogue pole and its conjugate, whose numerator is
// proportional to 1 + b1/z + b2/z².
func bilinear(pole complex128, gain, b1, b2 float64) kernel.Biquad {
	square, twice := float64(real(pole)*real(pole))+float64(imag(pole)*imag(pole)), float64(2*real(pole))
	a0 := 1 - twice + square
	gain /= a0
	return kernel.Biquad{B0: gain, B1: gain * b1, B2: gain * b2, A1: 2 * (square - 1) / a0, A2: (1 + twice + square) / a0}
}

// Notch designs a filter that removes one frequency below half the rate, as scipy.signal.iirnotch
// does with a quality factor of 30.
func Notch(frequency, rate float64) Filter {
	const quality = 30
	angle := 2 * math.Pi * frequency / rate
	gain := 1 / (1 + math.Tan(angle/quality/2))
	middle := -2 * gain * math.Cos(angle)
	return Filter{{B0: gain, B1: middle, B2: gain, A1: middle, A2: float64(2*gain) - 1}}
}

// MaxMemory is the longest Memory that a ZeroPhase takes.
const MaxMemory = 1 << 20

// Memory returns after how many samples the filter has forgotten its state, to well below the
// rounding of a float32. It stops counting just past MaxMemory.
func (f Filter) Memory() int {
	const forgotten = 1e-9
	radius := 0.0
	for _, s := range f {
		spread := cmplx.Sqrt(complex(float64(s.A1*s.A1)-float64(4*s.A2), 0))
		radius = max(radius, cmplx.Abs(complex(math.Abs(s.A1), 0)+spread)/2)
	}
	samples := math.Ceil(math.Log(forgotten) / math.Log(radius))
	if radius < 1 && samples <= MaxMemory {
		return int(samples)
	}
	return MaxMemory + 1
}

// padding returns how many samples sosfiltfilt adds at each end.
func (f Filter) padding() int { return 3 * (2*len(f) + 1) }

// settle sets the delays as if the frame had been the input for ever.
func (f Filter) settle(delays []kernel.Delays, frame []float32) {
	level := 1.0
	for i, s := range f {
		gain := (s.B0 + s.B1 + s.B2) / (1 + s.A1 + s.A2)
		second := s.B2 - float64(s.A2*gain)
		first := s.B1 - float64(s.A1*gain) + second
		for lane, value := range frame[:kernel.Lanes] {
			delays[i][0][lane], delays[i][1][lane] = level*first*float64(value), level*second*float64(value)
		}
		level *= gain
	}
}
