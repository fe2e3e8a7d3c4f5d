package delimited

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// clockColumn is the column of times, with the unit that its name gives.
type clockColumn struct {
	dataset.Column
	unit string
}

func secondsIn(unit string) float64 {
	switch strings.ToLower(unit) {
	case "s", "sec", "secs", "second", "seconds":
		return 1
	case "ms", "msec", "millisecond", "milliseconds":
		return 1e-3
	case "us", "µs", "μs", "microseconds":
		return 1e-6
	case "ns":
		return 1e-9
	case "min", "minutes":
		return 60
	}
	return 0
}

// readTimes returns the seconds from the first sample to each, or nil if the file does not tell.
// Messages never quote a time, which may hold the date of a visit.
func (s *sheet) readTimes(statedRate float64) ([]float64, error) {
	if s.clock == nil || len(s.rows) < 2 {
		return nil, nil
	}
	times := make([]float64, len(s.rows))
	var wall wallClock
	for i, row := range s.rows {
		if s.clock.IsText() {
			times[i] = wall.read(s.clock.Text[row])
		} else {
			times[i] = s.clock.Numbers[row] - s.clock.Numbers[s.rows[0]]
		}
		if !(math.Abs(times[i]) < 1e20) {
			return nil, fmt.Errorf("%s: column %q holds no time that can be read; correct it, or delete the column and state the rate", s.table.Line(row), s.clock.Name)
		}
	}
	if s.clock.IsText() {
		return times, nil
	}
	unit := s.timeUnit(typicalStep(times), statedRate)
	if unit == 0 {
		return nil, nil
	}
	for i := range times {
		times[i] *= unit
	}
	return times, nil
}

// timeUnit returns the seconds in one unit of a numeric time column, or 0 if that is unclear.
func (s *sheet) timeUnit(step, statedRate float64) float64 {
	if unit := max(secondsIn(s.clock.unit), secondsIn(s.clock.Name)); unit > 0 {
		return unit
	}
	for _, unit := range []float64{1, 1e-3, 1e-6, 1e-9} {
		// Unix time, from 2001 to 2096.
		if first := s.clock.Numbers[s.rows[0]] * unit; first > 1e9 && first < 4e9 {
			return unit
		}
	}
	if statedRate > 0 {
		for _, unit := range []float64{1, 1e-3, 1e-6, 1 / statedRate} {
			if ratio := step * unit * statedRate; ratio > 0.5 && ratio < 2 {
				return unit
			}
		}
	}
	switch {
	case step < 0.2:
		return 1
	case step <= 20 && step != 1: // steps of 1 may only count the samples
		s.note("column %q is taken to be in ms; name it \"time (ms)\" or \"time (s)\" to be sure", s.clock.Name)
		return 1e-3
	}
	s.note("the unit of column %q is unclear; name it \"time (ms)\" or \"time (s)\"", s.clock.Name)
	return 0
}

var wallTime = regexp.MustCompile(`^(?:(.*?)[ T]+)?(?:(\d\d?):)?(\d\d?):(\d\d(?:[.,]\d+)?) ?(?i:([ap])m|z|utc|([-+]\d\d):?(\d\d))?$`)

// wallClock reads dates and times in order. Only an ISO date is read as such: the others are
// ambiguous, and the passing of midnight shows in the time.
type wallClock struct {
	started           bool
	date              string
	day               float64 // the start of date
	origin, last, add float64
}

// read returns the seconds since its first call, or NaN.
func (w *wallClock) read(text string) float64 {
	const hour, day = 3600.0, 86400.0
	match := wallTime.FindStringSubmatch(text)
	if match == nil {
		return math.NaN()
	}
	number := func(group int) float64 {
		value, _ := strconv.ParseFloat(strings.Replace(match[group], ",", ".", 1), 64) // 0 for an absent group
		return value
	}
	hours, cycle := number(2), day
	if match[2] == "" {
		cycle = hour // as a spreadsheet shortens a time with decimals
	}
	if match[5] != "" {
		if hours = math.Mod(hours, 12); strings.EqualFold(match[5], "p") {
			hours += 12
		}
	}
	if match[1] != w.date {
		if date, err := time.Parse(time.DateOnly, match[1]); err == nil {
			w.day = float64(date.Unix())
		} else {
			w.day += day
		}
		w.date = match[1]
	}
	seconds := (hours-number(6))*hour + (number(3)-math.Copysign(number(7), number(6)))*60 + number(4)
	if !w.started {
		w.started, w.origin, w.add = true, w.day, -seconds
	}
	now := w.day - w.origin + w.add + seconds
	if w.date == "" && now < w.last-cycle/2 {
		w.add, now = w.add+cycle, now+cycle
	}
	w.last = now
	return now
}
