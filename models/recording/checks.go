package recording

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// A channel is partly flat from one sample in flatShare, and clipped from one in clippedShare.
	flatShare    = 10
	clippedShare = 10_000
	leastClipped = 5
	// Scalp EEG spreads over 10 to 500 µV, and a few thousand with mains hum.
	leastSpread, mostSpread = 1.0, 10_000.0
)

// NoRate is the text of a problem that each command has its own remedy for.
const NoRate = "the file gives no sampling rate, so it must be stated"

// Problems returns what is wrong with these channels, fatal problems first. File is left empty.
func (s *Survey) Problems(channels []int) []Problem {
	var problems []Problem
	report := func(fatal bool, format string, applies func(Channel, *ChannelSurvey) bool) {
		if found := s.where(channels, applies); len(found) > 0 {
			problems = append(problems, Problem{Fatal: fatal, Text: fmt.Sprintf(format, s.named(found))})
		}
	}
	if len(s.where(channels, func(_ Channel, c *ChannelSurvey) bool { return c.Samples > 0 })) == 0 {
		return append([]Problem{{Fatal: true, Text: "the recording holds no samples"}}, warnings(s.Header.Notes)...)
	}
	if len(s.where(channels, func(h Channel, _ *ChannelSurvey) bool { return h.Rate == 0 })) > 0 {
		problems = append(problems, Problem{Fatal: true, Text: NoRate})
	}
	report(true, "there are no samples in %s", func(_ Channel, c *ChannelSurvey) bool { return c.Samples == 0 })
	report(true, "samples are missing or not finite in %s", func(_ Channel, c *ChannelSurvey) bool { return c.NonFinite > 0 })
	signals := s.where(channels, func(h Channel, c *ChannelSurvey) bool { return h.Kind != Trigger && c.NonFinite < c.Samples })
	if channels = signals; len(signals) > 0 && !slices.ContainsFunc(signals, func(i int) bool { return !s.Channels[i].isFlat() }) {
		return append(append(problems, Problem{Fatal: true, Text: "every channel is flat"}), warnings(s.Header.Notes)...)
	}
	report(false, "the signal is flat throughout in %s", func(_ Channel, c *ChannelSurvey) bool { return c.isFlat() })
	report(false, "the signal is flat for a tenth of the time or more in %s", func(_ Channel, c *ChannelSurvey) bool {
		return !c.isFlat() && c.Flat*flatShare >= c.Samples
	})
	report(false, "the signal is clipped, staying at its least or greatest value, in %s", func(_ Channel, c *ChannelSurvey) bool {
		return !c.isFlat() && c.Held >= max(leastClipped, c.Samples/clippedShare)
	})
	return slices.Concat(problems, s.checkUnits(channels), warnings(s.Header.Notes))
}

func (c *ChannelSurvey) isFlat() bool { return c.Min == c.Max }

// checkUnits names the voltages that are far too small or large for EEG.
func (s *Survey) checkUnits(channels []int) (problems []Problem) {
	for _, band := range []struct {
		from, to float64
		unit     string
	}{{0, leastSpread / 1000, "V"}, {leastSpread / 1000, leastSpread, "mV"}, {mostSpread, 1e39, "nV or an amplifier's counts"}} {
		found := s.where(channels, func(h Channel, c *ChannelSurvey) bool {
			return h.Kind == Voltage && c.Spread > band.from && c.Spread <= band.to
		})
		if len(found) == 0 {
			continue
		}
		text := fmt.Sprintf("the amplitude is implausible for EEG in %s (about %.2g µV from peak to peak)", s.named(found), s.Channels[found[0]].Spread)
		// A wrong unit affects a whole montage, and a bad electrode only itself.
		if 2*len(found) > len(s.where(channels, func(h Channel, c *ChannelSurvey) bool { return h.Kind == Voltage && c.Spread > 0 })) {
			text += "; what is read as µV is probably " + band.unit
		}
		problems = append(problems, Problem{Text: text})
	}
	return problems
}

func (s *Survey) where(channels []int, applies func(Channel, *ChannelSurvey) bool) []int {
	return slices.DeleteFunc(slices.Clone(channels), func(i int) bool { return !applies(s.Header.Channels[i], &s.Channels[i]) })
}

func (s *Survey) named(channels []int) string {
	const mostNamed = 8
	var names []string
	for _, i := range channels[:min(len(channels), mostNamed)] {
		names = append(names, strconv.Quote(s.Header.Channels[i].Name))
	}
	switch list := strings.Join(names, ", "); {
	case len(channels) == 1:
		return "channel " + list
	case len(channels) > mostNamed:
		return fmt.Sprintf("channels %s and %d more", list, len(channels)-mostNamed)
	default:
		return "channels " + list
	}
}

func warnings(notes []string) (problems []Problem) {
	for _, note := range notes {
		problems = append(problems, Problem{Text: note})
	}
	return problems
}
