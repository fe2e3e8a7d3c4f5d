package prepare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/signal"
)

// filter scans the recording, re-referenced and multiplied by the gains, through the filters.
func (s *source) filter(ctx context.Context, filters []signal.Filter, take func(stretch, position int, runs [][]float32) error) error {
	reference, err := s.newReference()
	if err != nil {
		return err
	}
	current, position := 0, 0
	stream, err := signal.NewZeroPhase(filters, len(s.gains), func(runs [][]float32) error {
		start := position
		position += len(runs[0])
		return take(current, start, runs)
	})
	if err != nil {
		return err
	}
	err = s.reader.Scan(s.header.All(), func(stretch int, samples [][]float32) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if stretch != current {
			if err := stream.End(); err != nil {
				return err
			}
			current, position = stretch, 0
		}
		if err := reference.subtract(samples); err != nil {
			return err
		}
		return stream.Write(samples)
	})
	if err != nil {
		return err
	}
	return stream.End()
}

// reference is the mean of some channels, or 0 if there are none.
type reference struct {
	*source
	// members and others divide the good channels.
	members, others []int
	sums            []float64
	means           []float32
}

func (s *source) newReference() (*reference, error) {
	switch s.Settings.Reference {
	case averageReference:
		return &reference{source: s, members: s.good}, nil
	case noReference:
		return &reference{source: s, others: s.good}, nil
	}
	var named []int
	for name := range strings.FieldsSeq(s.Settings.Reference) {
		channel, err := s.header.Find(name)
		if err != nil {
			return nil, fmt.Errorf("the reference must be among the channels in use: %w", err)
		}
		named = append(named, channel)
	}
	r := &reference{source: s}
	for _, channel := range s.good {
		if slices.Contains(named, channel) {
			r.members = append(r.members, channel)
		} else {
			r.others = append(r.others, channel)
		}
	}
	if len(r.members) == 0 {
		return nil, fmt.Errorf("every channel of the reference %q is marked bad", s.Settings.Reference)
	}
	return r, nil
}

// subtract also applies the gains, and refuses values that a filter would spread over everything.
func (r *reference) subtract(samples [][]float32) error {
	count := len(samples[0])
	r.sums, r.means = append(r.sums[:0], make([]float64, count)...), slices.Grow(r.means[:0], count)[:count]
	for _, channel := range r.members {
		kernel.AddWidened(r.sums, samples[channel])
	}
	for i, sum := range r.sums {
		r.means[i] = float32(sum / float64(max(1, len(r.members))))
	}
	for _, channel := range r.others {
		kernel.AddWidened(r.sums, samples[channel])
	}
	if i := slices.IndexFunc(r.sums, notFinite); i >= 0 {
		culprit := slices.IndexFunc(r.good, func(channel int) bool { return notFinite(float64(samples[channel][i])) })
		return r.notFiniteError(r.good[culprit])
	}
	for channel, gain := range r.gains {
		if gain == 0 {
			clear(samples[channel])
		} else {
			kernel.SubtractAndScale(samples[channel], r.means, gain)
		}
	}
	return nil
}

func notFinite(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) }

func (s *source) notFiniteError(channel int) error {
	return fmt.Errorf("channel %q has values that are not finite numbers", s.header.Channels[channel].Name)
}

// findGains sets the gains from each channel's SD at 1-30 Hz, and returns the common scale if
// there is one. At 60 Hz or less it takes all above 1 Hz, and at 2 Hz or less the upper half.
func (s *source) findGains(ctx context.Context) (float64, error) {
	if s.Settings.Scale == "none" {
		return 0, nil
	}
	low, high := 1.0, 30.0
	if s.rate/2 <= high {
		high = 0
	}
	if s.rate/2 <= low {
		low = s.rate / 4
	}
	sums, deviations, count := make([]float64, len(s.gains)), make([]float64, len(s.gains)), 0.0
	err := s.filter(ctx, []signal.Filter{signal.Butterworth(low, high, s.rate)}, func(_, _ int, runs [][]float32) error {
		for channel, run := range runs {
			sum, squares := sums[channel], deviations[channel]
			for _, value := range run {
				wide := float64(value)
				sum, squares = sum+wide, squares+float64(wide*wide)
			}
			sums[channel], deviations[channel] = sum, squares
		}
		count += float64(len(runs[0]))
		return nil
	})
	if err != nil {
		return 0, err
	}
	for channel, sum := range sums {
		deviations[channel] = math.Sqrt(max(0, deviations[channel]-sum*sum/count) / count)
	}
	scale, err := s.commonScale(deviations)
	for _, channel := range s.good {
		s.gains[channel] = float32(inverse(s.divisor(scale, deviations[channel])))
	}
	return scale, err
}

// commonScale returns the median SD of the good channels if the settings ask for it, or else 0.
func (s *source) commonScale(deviations []float64) (float64, error) {
	sorted := make([]float64, len(s.good))
	for i, channel := range s.good {
		sorted[i] = deviations[channel]
	}
	switch {
	case s.Settings.Scale == "channel" && slices.Max(sorted) == 0:
		return 0, errors.New("the recording cannot be scaled, because every channel is flat")
	case s.Settings.Scale != "recording":
		return 0, nil
	}
	slices.Sort(sorted)
	if sorted[len(sorted)/2] == 0 {
		return 0, errors.New("the recording cannot be scaled, because most of its channels are flat")
	}
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2, nil
}

func (s *source) divisor(common, own float64) float64 {
	switch s.Settings.Scale {
	case "recording":
		return common
	case "channel":
		return own
	}
	return 1
}

// inverse makes a flat channel come out as zeros.
func inverse(deviation float64) float64 {
	if deviation == 0 {
		return 0
	}
	return 1 / deviation
}
