package prepare

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/signal"
)

// The values of Reference that name no channel.
const (
	averageReference = "average"
	noReference      = "none"
)

// Resolve fills in the defaults for recordings of that many channels, and refuses what is
// impossible or does not apply. Bands that are empty but not nil become the one band [0, 0], which
// is no filter. Resolving again changes nothing.
func (s *Settings) Resolve(cutting Cutting, channels int) error {
	if err := s.refuseForeignKeys(cutting); err != nil {
		return err
	}
	if cutting == Volumes {
		s.Scale, s.Detrend, s.Cluster = cmp.Or(s.Scale, "channel"), cmp.Or(s.Detrend, "linear"), cmp.Or(s.Cluster, 1)
		return nil
	}
	s.Rate, s.Scale = cmp.Or(s.Rate, 100), cmp.Or(s.Scale, "recording")
	s.Reference = strings.Join(strings.Fields(s.Reference), " ")
	switch word := strings.ToLower(s.Reference); {
	case word == averageReference, word == noReference:
		s.Reference = word
	case word == "" && channels < 8:
		s.Reference = noReference
	case word == "":
		s.Reference = averageReference
	}
	if channels == 1 && s.Reference != noReference {
		return settings.Problemf("reference", "a lone channel would be subtracted from itself: write none")
	}
	if err := s.resolveBands(cutting); err != nil {
		return err
	}
	return s.resolveLength(cutting)
}

func (s *Settings) refuseForeignKeys(cutting Cutting) error {
	const eeg, fmri = "EEG, not to fMRI", "fMRI, not to EEG"
	image := cutting == Volumes
	for _, key := range []struct {
		name    string
		foreign bool
		belongs string
	}{
		{"channels", image && len(s.Channels) > 0, eeg},
		{"rate_hz", image && s.Rate != 0, eeg},
		{"reference", image && s.Reference != "", eeg},
		{"notch_hz", image && len(s.Notch) > 0, eeg},
		{"bands_hz", image && s.Bands != nil, eeg},
		{"window_s", image && s.Window != 0, eeg},
		{"epoch_s", image && len(s.Epoch) > 0, eeg},
		{"reject_uv", image && s.Reject != 0, eeg},
		{"detrend", !image && s.Detrend != "", fmri},
		{"cluster", !image && s.Cluster != 0, fmri},
		{"delay_s", !image && s.Delay != 0, fmri},
		{"window_s", cutting == Epochs && s.Window != 0, "continuous EEG: around events, use epoch_s"},
		{"epoch_s", cutting == Windows && len(s.Epoch) > 0, "EEG labelled by events: without them, use window_s"},
	} {
		if key.foreign {
			return settings.Problemf(key.name, "this applies to %s", key.belongs)
		}
	}
	return nil
}

func (s *Settings) resolveBands(cutting Cutting) error {
	switch {
	case s.Bands == nil && cutting == Epochs:
		s.Bands = [][]float64{{1, 30}}
	case s.Bands == nil:
		s.Bands = [][]float64{{1, 4}, {4, 8}, {8, 13}, {13, 30}}
	case len(s.Bands) == 0:
		s.Bands = [][]float64{{0, 0}}
	}
	const key, maxBands = "bands_hz", 64
	if len(s.Bands) > maxBands {
		return settings.Problemf(key, "there are %d bands, and the limit is %d", len(s.Bands), maxBands)
	}
	for i, band := range s.Bands {
		switch {
		case len(band) != 2:
			return settings.Problemf(key, "give each band as [low, high], such as [[1, 30]] or [[4, 8], [8, 13]]")
		case band[0] == 0 && band[1] == 0 && len(s.Bands) == 1:
		case band[0] < 0 || band[0] >= band[1]:
			return settings.Problemf(key, "[%g, %g] is no band: low must be at least 0 and below high", band[0], band[1])
		case band[1] >= s.Rate/2:
			return settings.Problemf(key, "%s does not lie below %g Hz, half of rate_hz: lower the band or raise the rate", s.BandName(i), s.Rate/2)
		case slices.ContainsFunc(s.Bands[:i], func(other []float64) bool { return slices.Equal(other, band) }):
			return settings.Problemf(key, "%s is given twice", s.BandName(i))
		case signal.Butterworth(band[0], band[1], s.Rate).Memory() > signal.MaxMemory:
			return settings.Problemf(key, "%s is too narrow, or an edge too near 0 or half of rate_hz, to filter at %g Hz", s.BandName(i), s.Rate)
		}
	}
	return nil
}

func (s *Settings) resolveLength(cutting Cutting) error {
	key := "window_s"
	if cutting == Windows {
		s.Window = cmp.Or(s.Window, 4)
	} else {
		if key = "epoch_s"; len(s.Epoch) == 0 {
			s.Epoch = []float64{0, 0.8}
		}
		if len(s.Epoch) != 2 || s.Epoch[0] >= s.Epoch[1] {
			return settings.Problemf(key, "give a start and a later end, such as [-0.2, 0.8]")
		}
	}
	if s.Length() < 2 {
		return settings.Problemf(key, "this holds fewer than 2 values at %g Hz: lengthen it or raise rate_hz", s.Rate)
	}
	return nil
}

// Length returns the number of values in each signal of a whole window or epoch.
func (s *Settings) Length() int {
	if len(s.Epoch) == 2 {
		return int(math.Round((s.Epoch[1] - s.Epoch[0]) * s.Rate))
	}
	return int(math.Round(s.Window * s.Rate))
}

// SignalsPerChannel returns how many of a Sample's signals each channel gives.
func (s *Settings) SignalsPerChannel() int { return max(1, len(s.Bands)) }

// BandName returns a name such as "8-13 Hz", or "" for a signal that is not filtered.
func (s *Settings) BandName(band int) string {
	if len(s.Bands) == 0 || s.Bands[band][1] == 0 {
		return ""
	}
	return settings.Number(s.Bands[band][0]) + "-" + settings.Number(s.Bands[band][1]) + " Hz"
}
