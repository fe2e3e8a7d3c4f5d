package cohort

import (
	"fmt"
	"strings"

	"github.com/lesionlab/lesionlab/models/prepare"
)

// Subjects returns the number of people.
func (c *Cohort) Subjects() (count int) {
	for _, r := range c.Recordings {
		count = max(count, r.Subject+1)
	}
	return count
}

// Describe returns sentences on how the recordings were prepared in a form.
func (c *Cohort) Describe(form string) string {
	s := &c.Preprocess
	var steps []string
	add := func(applies bool, format string, arguments ...any) {
		if applies {
			steps = append(steps, fmt.Sprintf(format, arguments...))
		}
	}
	add(s.FirstSeconds > 0, "cut to its first %g s", s.FirstSeconds)
	if c.Cutting == prepare.Volumes {
		add(s.Cluster == 1, "reduced to %d voxels", len(c.Channels))
		add(s.Cluster > 1, "averaged in %d clusters of up to %d³ voxels", len(c.Channels), s.Cluster)
		add(s.Detrend != "none", "freed of each run's %s", map[string]string{"linear": "linear trend", "mean": "mean"}[s.Detrend])
		add(s.Scale != "none", "scaled within each run")
		add(true, "taken volume by volume, with a delay of %g s", s.Delay)
	} else {
		add(true, "reduced to %d channels", len(c.Channels))
		add(len(s.Notch) > 0, "notch-filtered at %s Hz", strings.Trim(fmt.Sprint(s.Notch), "[]"))
		add(true, "resampled to %g Hz", s.Rate)
		add(s.Reference == "average", "referred to the average")
		add(s.Reference != "average" && s.Reference != "none", "referred to %s", s.Reference)
		add(s.Scale == "recording", "divided by its median channel SD")
		add(s.Scale == "channel", "divided by each channel's SD")
		var bands []string
		for band := range s.SignalsPerChannel() {
			bands = append(bands, s.BandName(band))
		}
		add(bands[0] != "" && SourceOf(form) != Spectra, "filtered forward and backward with order-4 Butterworth bands (%s)", strings.Join(bands, ", "))
		add(c.Cutting == prepare.Windows, "cut into windows of %g s", s.Window)
		if c.Cutting == prepare.Epochs {
			add(true, "cut into epochs from %g to %g s after each event", s.Epoch[0], s.Epoch[1])
		}
	}
	text := fmt.Sprintf("Each recording, on its own, was %s and %s.", strings.Join(steps[:len(steps)-1], ", "), steps[len(steps)-1])
	if s.Reject > 0 {
		text += fmt.Sprintf(" Samples that spanned more than %g µV were dropped.", s.Reject)
	}
	if HasSpikes(form) {
		text += " " + c.Encoder.Describe()
	}
	return text + c.describeFeatures(form)
}

func (c *Cohort) describeFeatures(form string) string {
	const welch = "by Welch's method over a case's samples (Hann segments of 2 s, or of all there is, overlapping by half)."
	switch form {
	case SpikeCounts:
		return " The features were log(1 + count) of each spike train, averaged over a case's samples."
	case Spectra:
		return " The features were each channel's log power in 29 bins of 1 Hz from 1 to 30 Hz, " + welch
	case BandPower:
		return " The features were the log of each channel's relative power at 1-4, 4-8, 8-13 and 13-30 Hz, " + welch
	case Waveform:
		width, _ := waveformBins(&c.Preprocess)
		return fmt.Sprintf(" The features were each epoch's signals, averaged in bins of %.0f ms.", 1000*float64(width)/c.Preprocess.Rate)
	case Voxels:
		return " The features were these values, averaged over a case's volumes."
	}
	return ""
}
