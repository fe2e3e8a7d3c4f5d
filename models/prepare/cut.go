package prepare

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/signal"
)

// Cut emits the samples of a recording that Conform has made, in the order of time. The Sample is
// reused, and emit may overwrite its values. Scaling takes a scan of its own.
func Cut(ctx context.Context, conformed recording.Reader, job *Job, emit func(*Sample) error) (Tally, error) {
	return cutSamples(ctx, conformed, job, false, emit)
}

// CutUnfiltered emits the same samples of EEG as Cut, but with each channel whole, as one signal.
func CutUnfiltered(ctx context.Context, conformed recording.Reader, job *Job, emit func(*Sample) error) (Tally, error) {
	return cutSamples(ctx, conformed, job, true, emit)
}

func cutSamples(ctx context.Context, conformed recording.Reader, job *Job, unfiltered bool, emit func(*Sample) error) (Tally, error) {
	source, err := newSource(conformed, job)
	if err != nil {
		return Tally{}, err
	}
	if job.Cutting == Volumes {
		return cutVolumes(ctx, source, emit)
	}
	c := &cutter{source: source, emit: emit, unfiltered: unfiltered}
	if job.Cutting == Epochs {
		c.spans, c.tally.Incomplete, err = source.epochs()
	} else {
		c.spans = source.windows()
	}
	if err != nil {
		return Tally{}, err
	}
	if c.tally.Scale, err = source.findGains(ctx); err != nil {
		return Tally{}, err
	}
	filters := make([]signal.Filter, job.Settings.SignalsPerChannel())
	for i, band := range job.Settings.Bands {
		filters[i] = signal.Butterworth(band[0], band[1], source.rate)
	}
	if unfiltered {
		if job.Settings.Reject == 0 { // the bands serve only to find artefacts
			filters = nil
		}
		filters = append(filters, nil)
	}
	signals := len(source.gains) * len(filters)
	c.held, c.sample.Signals = make([][]float32, signals), make([][]float32, signals)
	err = source.filter(ctx, filters, c.take)
	return c.tally, err
}

// source is a conformed recording with its job.
type source struct {
	reader recording.Reader
	header *recording.Header
	*Job
	rate float64
	// good lists the channels that are not bad. Gains multiply the channels, and are 0 for the bad.
	good  []int
	gains []float32
}

func newSource(reader recording.Reader, job *Job) (*source, error) {
	s := &source{reader: reader, header: reader.Header(), Job: job}
	s.gains = slices.Repeat([]float32{1}, len(s.header.Channels))
	for _, channel := range job.Bad {
		s.gains[channel] = 0
	}
	for channel, gain := range s.gains {
		if gain != 0 {
			s.good = append(s.good, channel)
		}
	}
	if len(s.good) == 0 {
		return nil, errors.New("every channel is marked bad")
	}
	s.rate = s.header.Channels[0].Rate
	if s.rate <= 0 || job.Cutting != Volumes && s.rate != job.Settings.Rate {
		return nil, fmt.Errorf("the recording is at %g Hz, so it has not been conformed to these settings", s.rate)
	}
	return s, nil
}

func (s *source) samplesIn(stretch int) int { return int(s.header.Stretches[stretch].Samples(s.rate)) }

func (s *source) time(stretch, position int) float64 {
	return s.header.Stretches[stretch].Onset + float64(position)/s.rate
}

// cutter gathers filtered signals into samples.
type cutter struct {
	*source
	emit  func(*Sample) error
	spans []span
	// unfiltered says that each channel's last signal is the channel itself, and alone is emitted.
	unfiltered bool
	whole      Sample
	// held has the values just before the next run, as far back as the first span needs.
	held   [][]float32
	sample Sample
	tally  Tally
}

// take receives the run of each signal that starts at a position in a stretch.
func (c *cutter) take(stretch, position int, runs [][]float32) error {
	end, keep := position+len(runs[0]), 0
	for len(c.spans) > 0 && c.spans[0].stretch == stretch {
		next := &c.spans[0]
		if next.start+next.length > end {
			keep = max(0, end-next.start)
			break
		}
		for i, run := range runs {
			c.sample.Signals[i] = appendAcross(c.sample.Signals[i][:0], c.held[i], run, next.start-position, next.length)
		}
		c.sample.Onset, c.sample.Stretch, c.sample.Class = c.time(stretch, next.start), stretch, next.class
		if next.start, next.count = next.start+next.length, next.count-1; next.count == 0 {
			c.spans = c.spans[1:]
		}
		if c.hasArtefact() {
			c.tally.Rejected++
			continue
		}
		if err := c.emit(c.emitted()); err != nil {
			return err
		}
		c.tally.Samples++
	}
	for i, run := range runs {
		c.held[i] = appendAcross(c.held[i][:0], c.held[i], run, len(run)-keep, keep)
	}
	return nil
}

func (c *cutter) emitted() *Sample {
	if !c.unfiltered {
		return &c.sample
	}
	signals := c.whole.Signals[:0]
	for channel := range slices.Chunk(c.sample.Signals, len(c.sample.Signals)/len(c.gains)) {
		signals = append(signals, channel[len(channel)-1])
	}
	c.whole = c.sample
	c.whole.Signals = signals
	return &c.whole
}

// appendAcross appends count values from start in run. A negative start reaches back into before.
func appendAcross(dst, before, run []float32, start, count int) []float32 {
	if start < 0 {
		return append(append(dst, before[len(before)+start:]...), run[:count+start]...)
	}
	return append(dst, run[start:start+count]...)
}

func (c *cutter) hasArtefact() bool {
	if c.Settings.Reject == 0 {
		return false
	}
	each := len(c.sample.Signals) / len(c.gains)
	for i, values := range c.sample.Signals {
		if c.unfiltered && i%each == each-1 {
			continue
		}
		low, high := values[0], values[0]
		for _, value := range values {
			if value < low {
				low = value
			} else if value > high {
				high = value
			}
		}
		if float64(high-low) > c.Settings.Reject*float64(c.gains[i/each]) {
			return true
		}
	}
	return false
}
