package novelty

import (
	"errors"
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/recording"
)

// Traits describe an EEG recording whatever model it is given to. Features made of each channel's
// power hardly notice a wrong montage, but the correlations between channels do.
type Traits struct {
	// Montage holds the correlation of each pair of channels.
	Montage []float32 `json:"montage"`
	// Roughness is the logarithm of the fastest activity's power over that of the middle frequencies.
	Roughness float64 `json:"roughness"`
}

const (
	mostChannels, mostSamples = 32, 6000
	// span is the length of a difference of two sums, which at 100 Hz passes about 4 to 15 Hz.
	span = 8
	// fewestToReference is the least number of channels that are referred to their average.
	fewestToReference = 8
)

var errEnough = errors.New("enough samples")

// TraitsOf measures the start of a signal whose channels share a rate.
func TraitsOf(signal recording.Reader) (*Traits, error) {
	var channels []int
	for all, channel := len(signal.Header().Channels), 0; channel < all; channel += (all-1)/mostChannels + 1 {
		channels = append(channels, channel)
	}
	x := make([][]float32, len(channels))
	err := signal.Scan(channels, func(_ int, samples [][]float32) error {
		for i, run := range samples {
			x[i] = append(x[i], run[:min(len(run), mostSamples-len(x[i]))]...)
		}
		if len(x[0]) == mostSamples {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	t, n := &Traits{}, len(x)
	products, middle, fast := make([]float64, n*n), make([]float64, n), make([]float64, n)
	for at := 0; at+span <= len(x[0]); at += 2 {
		for i := range x {
			v := x[i][at:][:span]
			middle[i], fast[i] = float64((v[0]+v[1]+v[2]+v[3])-(v[4]+v[5]+v[6]+v[7])), float64((v[2]-v[3])-(v[3]-v[4]))
		}
		// Every moment weighs the same, so that an artefact cannot outweigh the rest.
		power := powerOf(middle)
		t.Roughness += kernel.Log(powerOf(fast)/power) / float64((len(x[0])-span)/2+1)
		for i, value := range middle {
			for j, other := range middle[:i+1] {
				products[i*n+j] += float64(value / power * other)
			}
		}
	}
	for i := range n {
		for j := range i {
			t.Montage = append(t.Montage, float32(products[i*n+j]/max(math.Sqrt(products[i*n+i]*products[j*n+j]), 1e-30)))
		}
	}
	return t, nil
}

// powerOf also refers the values to their average, if there are enough.
func powerOf(values []float64) float64 {
	mean, power := 0.0, 1e-30
	for i := 0; i < len(values) && len(values) >= fewestToReference; i++ {
		mean += values[i] / float64(len(values))
	}
	for i := range values {
		values[i] -= mean
		power += float64(values[i] * values[i])
	}
	return power
}
