package cohort

import (
	"context"
	"fmt"
	"strings"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/recording"
)

// The forms that a model can take a cohort in. All have the same cases. All but Trains give each
// case a row of numbers: those of the first channel, then equally many of the second, and so on.
const (
	Trains      = "trains"
	SpikeCounts = "spike-counts"
	Spectra     = "spectra"
	BandPower   = "band-power"
	Waveform    = "waveform"
	Voxels      = "voxels"
	// Classical stands for whichever of Spectra, Waveform and Voxels suits the recordings.
	Classical = "classical"
)

// Resolve returns the form that Classical stands for, and any other as it is.
func (c *Cohort) Resolve(form string) string {
	if form != Classical {
		return form
	}
	return [...]string{prepare.Windows: Spectra, prepare.Epochs: Waveform, prepare.Volumes: Voxels}[c.Cutting]
}

// HasSpikes reports whether a form comes from the encoder.
func HasSpikes(form string) bool { return form == Trains || form == SpikeCounts }

// Offers reports whether the cohort can be taken in a form.
func (c *Cohort) Offers(form string) bool {
	switch form {
	case Spectra, BandPower:
		return !c.HasImages()
	case Waveform:
		return c.Cutting == prepare.Epochs
	case Voxels:
		return c.HasImages()
	}
	return HasSpikes(form)
}

// FeatureNames names the numbers of a case in a form. It has none for a form that is not offered.
func (c *Cohort) FeatureNames(form string) (names []string) {
	switch {
	case form == Trains || !c.Offers(form):
		return nil
	case form == SpikeCounts:
		for line := range c.Lines() {
			names = append(names, c.LineName(line))
		}
		return names
	}
	parts := c.partsOfChannel(form)
	for _, channel := range c.Channels {
		for _, part := range parts {
			names = append(names, strings.TrimSpace(channel.Name+" "+part))
		}
	}
	return names
}

func (c *Cohort) partsOfChannel(form string) (parts []string) {
	switch s := &c.Preprocess; form {
	case Spectra:
		for hertz := lowestHertz; hertz < highestHertz; hertz++ {
			parts = append(parts, hertzName(hertz, hertz+1))
		}
	case BandPower:
		for _, band := range rhythms {
			parts = append(parts, hertzName(band[0], band[1]))
		}
	case Waveform:
		width, count := waveformBins(s)
		for i := range s.SignalsPerChannel() * count {
			start := 1000 * (s.Epoch[0] + float64(i%count*width)/s.Rate)
			parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s at %.0f ms", s.BandName(i/count), start+1e-6)))
		}
	case Voxels:
		parts = []string{""}
	}
	return parts
}

// FeatureBand names the band, such as "8-13 Hz", that a feature of a form belongs to, or is "".
func (c *Cohort) FeatureBand(form string, feature int) (band string) {
	switch form {
	case Trains, SpikeCounts:
		_, band, _ = c.Line(feature)
	case Spectra:
		for _, rhythm := range rhythms {
			if lowestHertz+feature%spectrumBins >= rhythm[0] {
				band = hertzName(rhythm[0], rhythm[1])
			}
		}
	case BandPower:
		band = hertzName(rhythms[feature%len(rhythms)][0], rhythms[feature%len(rhythms)][1])
	case Waveform:
		_, count := waveformBins(&c.Preprocess)
		band = c.Preprocess.BandName(feature / count % c.Preprocess.SignalsPerChannel())
	}
	return band
}

// ReadFeatures fills a case's row from the record that its job gave, in a form without spikes.
func (c *Cohort) ReadFeatures(form string, record []byte, row []float32) {
	if form != Spectra && form != BandPower {
		recording.LittleFloats.Decode(row, record)
		return
	}
	power := make([]float32, len(c.Channels)*spectrumBins)
	recording.LittleFloats.Decode(power, record)
	takeLogs(row, power, form == BandPower)
}

// CountSpikes fills the rows of one recording's cases with the mean over samples of log(1 + count).
func (c *Cohort) CountSpikes(ctx context.Context, recording, first int, rows []float32) error {
	counts := make([]int32, c.Lines())
	return c.EachSample(ctx, recording, first, func(which int, trains encode.Trains) error {
		clear(counts)
		trains.AddCounts(counts)
		row, share := rows[which*len(counts):], 1/float32(c.Cases[which].Count)
		for line, count := range counts {
			row[line] += float32(share * float32(kernel.Log(float64(1+count))))
		}
		return nil
	})
}
