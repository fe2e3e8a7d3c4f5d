package eeglab

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/recording"
)

const (
	maxSamples = 1 << 40
	minRate    = 1e-6
)

// extent is the size of a dataset. Continuous data is one epoch.
type extent struct{ channels, points, epochs int64 }

func (e extent) samples() int64 { return e.points * e.epochs }

func (d *dataset) extent() (extent, error) {
	if d.shape == nil && d.dataFile == "" {
		return extent{}, errors.New("not an EEGLAB dataset with samples: data is missing or empty")
	}
	var e extent
	if _, stated := d.numbers["trials"]; !stated {
		d.numbers["trials"] = 1
	}
	for _, size := range []struct {
		name  string
		value *int64
		limit float64
	}{{"nbchan", &e.channels, recording.MaxChannels}, {"pnts", &e.points, maxSamples}, {"trials", &e.epochs, recording.MaxAnnotations}} {
		value, stated := d.numbers[size.name]
		if !stated {
			return e, fmt.Errorf("%s is missing", size.name)
		}
		if value < 1 || value > size.limit || value != math.Trunc(value) {
			return e, fmt.Errorf("%s is %g, but must be a whole number from 1 to %.0f", size.name, value, size.limit)
		}
		*size.value = int64(value)
	}
	switch {
	case e.samples() > maxSamples:
		return e, fmt.Errorf("pnts × trials is %d, which passes the limit of %d", e.samples(), int64(maxSamples))
	case d.shape != nil && !e.fits(d.shape):
		return e, fmt.Errorf("data has the shape %v, but nbchan, pnts and trials are %d, %d and %d", d.shape, e.channels, e.points, e.epochs)
	case d.locations != nil && int64(len(d.locations)) != e.channels:
		return e, fmt.Errorf("chanlocs lists %d channels but nbchan is %d, so the labels cannot be matched to the data", len(d.locations), e.channels)
	}
	return e, nil
}

// fits allows for sizes of 1 being dropped, and for epochs being stored end to end.
func (e extent) fits(shape []int) bool {
	squeezed := func(sizes ...int) []int {
		return slices.DeleteFunc(slices.Clone(sizes), func(size int) bool { return size == 1 })
	}
	shape = squeezed(shape...)
	return slices.Equal(shape, squeezed(int(e.channels), int(e.points), int(e.epochs))) ||
		slices.Equal(shape, squeezed(int(e.channels), int(e.samples())))
}

// describe fills in the header, and returns the sample at which each stretch ends.
func (d *dataset) describe(h *recording.Header, e extent) (ends []int64, err error) {
	rate, stated := d.numbers["srate"]
	if !stated {
		return nil, errors.New("srate is missing")
	}
	if math.IsNaN(rate) || rate < minRate || rate > recording.MaxRate {
		return nil, fmt.Errorf("srate is %g, but must be from %g to %g Hz", rate, minRate, recording.MaxRate)
	}
	h.Format = "EEGLAB"
	d.addChannels(h, e, rate)
	ends = d.addEvents(h, e.samples(), rate)
	if h.Epoched = e.epochs > 1 || d.hasEpochs && d.numbers["xmin"] < 0; h.Epoched {
		if h.EpochStart = d.numbers["xmin"]; math.IsNaN(h.EpochStart) || math.IsInf(h.EpochStart, 0) {
			return nil, errors.New("xmin, the time at which each epoch starts, is not a number")
		}
		ends = nil
		for epoch := range e.epochs - 1 {
			ends = append(ends, (epoch+1)*e.points)
		}
	}
	ends = append(ends, e.samples())
	var start int64
	for _, end := range ends {
		h.Stretches = append(h.Stretches, recording.Stretch{Onset: float64(start) / rate, Seconds: float64(end-start) / rate})
		start = end
	}
	if d.unreadable > 0 {
		h.Notes = append(h.Notes, fmt.Sprintf("labels or types that are neither characters nor one number are left blank (%d); in MATLAB, convert strings with char()", d.unreadable))
	}
	return ends, nil
}

func (d *dataset) addChannels(h *recording.Header, e extent, rate float64) {
	unnamed := 0
	for i := range int(e.channels) {
		var l location
		if d.locations != nil {
			l = d.locations[i]
		}
		if l.label == "" {
			l.label = strconv.Itoa(i + 1)
			unnamed++
		}
		h.Channels = append(h.Channels, recording.Channel{Name: l.label, Kind: l.measures(), Rate: rate, Samples: e.samples()})
	}
	if unnamed > 0 {
		h.Notes = append(h.Notes, fmt.Sprintf("channels without a label are named by number (%d of %d)", unnamed, e.channels))
	}
}

// measures takes a channel to be in µV, as EEGLAB does, unless its type says otherwise. The label
// stands in for a missing type.
func (l location) measures() recording.Kind {
	kind := strings.TrimRight(strings.ToLower(cmp.Or(l.kind, l.label)), " 0123456789")
	switch kind {
	case "stim", "sti", "trig", "trigger", "status", "event", "marker":
		return recording.Trigger
	case "misc", "other", "resp", "gsr", "eda", "temp", "temperature", "ppg", "pleth", "spo", "audio", "pd", "sysclock",
		"eye", "eyegaze", "pupil", "acc", "accel", "gyro", "meg", "mag", "grad", "megmag", "meggrad", "nirs":
		return recording.Other
	}
	return recording.Voltage
}

// addEvents returns the samples that follow a boundary, where data was cut out or joined.
func (d *dataset) addEvents(h *recording.Header, samples int64, rate float64) (breaks []int64) {
	var unplaced, outside int
	for _, e := range d.events {
		place, duration := e.latency-1, e.duration
		if math.IsNaN(place) {
			unplaced++
			continue
		}
		if place < -1 || place > float64(samples) {
			outside++
			continue
		}
		// Where types are numbers, EEGLAB marks a boundary with -99.
		boundary := strings.EqualFold(e.text, "boundary") || e.text == "-99"
		if next := int64(math.Ceil(place)); boundary && next > 0 && next < samples {
			breaks = append(breaks, next)
		}
		// A boundary's duration is that of the data removed, which takes up no time here.
		if boundary || math.IsNaN(duration) || duration < 0 || duration > maxSamples {
			duration = 0
		}
		h.Annotations = append(h.Annotations, recording.Annotation{Onset: max(place, 0) / rate, Duration: duration / rate, Text: e.text})
	}
	if unplaced > 0 {
		h.Notes = append(h.Notes, fmt.Sprintf("events without a latency are left out (%d)", unplaced))
	}
	if outside > 0 {
		h.Notes = append(h.Notes, fmt.Sprintf("events outside the recording are left out (%d)", outside))
	}
	slices.SortStableFunc(h.Annotations, func(a, b recording.Annotation) int { return cmp.Compare(a.Onset, b.Onset) })
	slices.Sort(breaks)
	return slices.Compact(breaks)
}
