package prepare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/signal"
)

// conformed is the view that Conform returns.
type conformed struct {
	source recording.Reader
	header recording.Header
	// channels and rates give each channel's place and rate in the source.
	channels []int
	rates    []float64
	notches  []float64
	// kept are the stretches of the source, as far as they are used.
	kept []recording.Stretch
}

// Conform returns a view of these channels, cut to FirstSeconds, notched and resampled to Rate. A
// Rate of 0 keeps the recording's own. A notch at or above half a channel's own rate has nothing
// to remove, and is skipped. Closing the view closes the reader.
func Conform(reader recording.Reader, channels []int, s *Settings) (recording.Reader, error) {
	if len(channels) == 0 {
		return nil, errors.New("there are no channels to use")
	}
	from := reader.Header()
	c := &conformed{source: reader, channels: slices.Clone(channels), notches: s.Notch, kept: firstSeconds(from, s.FirstSeconds)}
	c.header = recording.Header{Format: from.Format, Epoched: from.Epoched, EpochStart: from.EpochStart, Notes: from.Notes}
	c.header.Channels = make([]recording.Channel, len(channels))
	rate := cmp.Or(s.Rate, from.Channels[channels[0]].Rate)
	var distinct []float64
	for i, index := range channels {
		channel := from.Channels[index]
		if c.rates = append(c.rates, channel.Rate); !slices.Contains(distinct, channel.Rate) {
			if err := s.checkRate(channel, rate); err != nil {
				return nil, err
			}
			distinct = append(distinct, channel.Rate)
		}
		if channel.Rate != rate || len(s.Notch) > 0 {
			channel.Low, channel.High = 0, 0
		}
		channel.Rate = rate
		c.header.Channels[i] = channel
	}
	var total int64
	for _, stretch := range c.kept {
		samples := int64(math.MaxInt64)
		for _, native := range distinct {
			samples = min(samples, signal.Resampled(stretch.Samples(native), native, rate))
		}
		total += samples
		c.header.Stretches = append(c.header.Stretches, recording.Stretch{Onset: stretch.Onset, Seconds: float64(samples) / rate})
	}
	if total == 0 {
		return nil, errors.New("the recording has no samples to use")
	}
	for i := range c.header.Channels {
		c.header.Channels[i].Samples = total
	}
	return c, nil
}

func (s *Settings) checkRate(channel recording.Channel, rate float64) error {
	if channel.Rate <= 0 {
		return fmt.Errorf("the rate of channel %q is not known", channel.Name)
	}
	for i, band := range s.Bands {
		if band[1] > channel.Rate/2 {
			return fmt.Errorf("channel %q was recorded at %g Hz, too slowly to hold %s: lower bands_hz", channel.Name, channel.Rate, s.BandName(i))
		}
	}
	if max(rate/channel.Rate, channel.Rate/rate) > signal.MaxRatio {
		return fmt.Errorf("channel %q was recorded at %g Hz, which is over %d times from rate_hz", channel.Name, channel.Rate, signal.MaxRatio)
	}
	return nil
}

// firstSeconds returns the stretches before a time, or all if that is 0. It keeps epochs whole,
// unless not even the first fits.
func firstSeconds(header *recording.Header, limit float64) []recording.Stretch {
	if limit == 0 {
		return header.Stretches
	}
	const rounding = 1e-7
	var kept []recording.Stretch
	for i, stretch := range header.Stretches {
		left := limit - stretch.Onset
		if i > 0 && (left < rounding || header.Epoched && left < stretch.Seconds-rounding) {
			break
		}
		kept = append(kept, recording.Stretch{Onset: stretch.Onset, Seconds: min(left, stretch.Seconds)})
	}
	return kept
}

func (c *conformed) Header() *recording.Header { return &c.header }

func (c *conformed) Close() error { return c.source.Close() }

// errEnough stops a scan whose remaining samples are not needed.
var errEnough = errors.New("enough samples")

func (c *conformed) Scan(channels []int, visit recording.Visit) error {
	if len(channels) == 0 {
		return nil
	}
	m, err := newMerger(c, channels, visit)
	if err != nil {
		return err
	}
	sources := make([]int, len(channels))
	for i, channel := range channels {
		sources[i] = c.channels[channel]
	}
	if err := c.source.Scan(sources, m.write); err != nil && !errors.Is(err, errEnough) {
		return err
	}
	return m.advance(len(c.kept))
}
