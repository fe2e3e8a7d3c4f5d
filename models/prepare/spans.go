package prepare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
)

// span is the place of count samples that lie end to end.
type span struct{ stretch, start, length, count, class int }

func (s *source) windows() []span {
	var spans []span
	length, longest := s.Settings.Length(), 0
	for stretch := range s.header.Stretches {
		samples := s.samplesIn(stretch)
		if samples > s.samplesIn(longest) {
			longest = stretch
		}
		if s.header.Epoched && samples > 0 {
			spans = append(spans, span{stretch: stretch, length: samples, count: 1, class: -1})
		} else if samples >= length {
			spans = append(spans, span{stretch: stretch, length: length, count: samples / length, class: -1})
		}
	}
	if len(spans) == 0 {
		return []span{{stretch: longest, length: s.samplesIn(longest), count: 1, class: -1}}
	}
	return spans
}

// epochs starts each span at the value nearest to its time.
func (s *source) epochs() (spans []span, incomplete int, err error) {
	from, length := s.Settings.Epoch[0], s.Settings.Length()
	if s.header.Epoched {
		start := int(math.Round((from - s.header.EpochStart) * s.rate))
		if start < 0 || start+length > s.samplesIn(0) {
			return nil, 0, fmt.Errorf("epoch_s is [%g, %g], but the file's epochs run from %.4g to %.4g s: set epoch_s within them",
				from, s.Settings.Epoch[1], s.header.EpochStart, s.header.EpochStart+s.header.Stretches[0].Seconds)
		}
	}
	for _, event := range s.Events {
		stretch, start := s.nearest(event.Onset + from)
		if start < 0 || start+length > s.samplesIn(stretch) {
			incomplete++
			continue
		}
		spans = append(spans, span{stretch, start, length, 1, event.Class})
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.stretch-b.stretch, a.start-b.start) })
	return spans, incomplete, nil
}

// nearest returns the place of the value nearest to a time, or a position of -1 if none is within
// half a step. Of two that are equally near, give or take rounding, it takes the later.
func (s *source) nearest(time float64) (stretch, position int) {
	stretches := s.header.Stretches
	time += (0.5 + 1e-6) / s.rate
	stretch = max(0, sort.Search(len(stretches), func(i int) bool { return stretches[i].Onset > time })-1)
	if steps := (time - stretches[stretch].Onset) * s.rate; steps >= 0 && steps < float64(s.samplesIn(stretch)) {
		return stretch, int(steps)
	}
	return stretch, -1
}
