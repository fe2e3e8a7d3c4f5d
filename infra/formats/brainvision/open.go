// Package brainvision reads recordings in the BrainVision Data Exchange format.
package brainvision

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/recording"
)

// maxCount bounds a header's sizes and positions, so that their products cannot overflow.
const maxCount = 1 << 40

type reader struct {
	header   recording.Header
	file     *files.File
	dataName string
	data     data
	// stretchEnds holds the sample after each stretch.
	stretchEnds []int64
}

// data is the content of a data file.
type data interface {
	// measure returns the number of samples in each channel, given the header's claim or 0.
	measure(claimed int64) (int64, error)
	// start begins a pass. Each call of next fills its slices with the channels' next samples.
	start(channels []int) (next func(samples [][]float32) error)
}

// layout is what binary and text data have in common.
type layout struct {
	file       *files.File
	vectorized bool
	// gains holds each channel's factor from stored numbers to samples.
	gains []float64
}

// Open reads a .vhdr file and the markers beside it. Its errors name only those companions.
func Open(path files.Path) (recording.Reader, error) {
	s, err := readSettings(path)
	if err != nil {
		return nil, err
	}
	r := &reader{header: recording.Header{Format: "BrainVision"}}
	s.choice("DataType", "TIMEDOMAIN", "TIMEDOMAIN")
	common := &layout{gains: r.readChannels(s), vectorized: s.choice("DataOrientation", "MULTIPLEXED", "MULTIPLEXED", "VECTORIZED") == "VECTORIZED"}
	if s.choice("DataFormat", "", "BINARY", "ASCII") == "BINARY" {
		r.data = newBinaryData(s, common, r.header.Channels)
	} else {
		r.data = newTextData(s, common)
	}
	claimed, segments := s.count("DataPoints", 0, maxCount), readSegmentation(s)
	if s.text("DataFile") == "" {
		s.refuse("DataFile", "")
	}
	if s.fault != nil {
		return nil, s.fault
	}
	dataPath, err := r.companion(path, s.text("DataFile"), "data file")
	if err != nil {
		return nil, err
	}
	r.dataName = dataPath.Base()
	if r.file, err = dataPath.Open(); err != nil {
		return nil, r.inData(err)
	}
	common.file = r.file
	if err = r.countSamples(claimed); err == nil {
		err = r.readTimeline(path, s.text("MarkerFile"), segments)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *reader) Header() *recording.Header { return &r.header }

func (r *reader) Close() error { return r.file.Close() }

func (r *reader) note(format string, values ...any) {
	r.header.Notes = append(r.header.Notes, fmt.Sprintf(format, values...))
}

func (r *reader) inData(err error) error { return fmt.Errorf("data file %s: %w", r.dataName, err) }

func (r *reader) readChannels(s *settings) (gains []float64) {
	count := int(s.count("NumberOfChannels", 1, recording.MaxChannels))
	microseconds, ok := parseFinite(strings.Replace(s.text("SamplingInterval"), ",", ".", 1))
	if !ok || microseconds < 1e6/recording.MaxRate {
		s.refuse("SamplingInterval", "must be a number of microseconds, at least 1")
	}
	for number := 1; number <= count; number++ {
		key := "Ch" + strconv.Itoa(number)
		fields := s.entry(key).fields(4)
		name, resolution, unit := fields[0], fields[2], fields[3]
		gain, ok := parseFinite(cmp.Or(resolution, "1"))
		if _, unitIsNumber := parseFinite(unit); !ok || gain == 0 || s.entry(key).line == 0 || unitIsNumber && unit != "1" {
			s.refuse(key, "must give name, reference, resolution and unit, with a decimal point in a resolution other than 0")
		}
		channel := recording.Channel{Name: cmp.Or(name, strconv.Itoa(number)), Kind: recording.Other, Rate: 1e6 / microseconds, FileUnit: unit}
		if microvolts, isVoltage := recording.Microvolts(cmp.Or(unit, "µV")); isVoltage {
			channel.Kind, gain = recording.Voltage, gain*microvolts
		}
		r.header.Channels, gains = append(r.header.Channels, channel), append(gains, gain)
	}
	if extra := "Ch" + strconv.Itoa(count+1); s.text(extra) != "" {
		s.refuse(extra, "lies beyond NumberOfChannels")
	}
	return gains
}

// companion finds a file that the header names, beside the header. People rename a set's files
// without editing them, so the header's own name is the second choice.
func (r *reader) companion(header files.Path, name, role string) (files.Path, error) {
	stem := strings.TrimSuffix(header.Base(), path.Ext(header.Base()))
	name = strings.ReplaceAll(path.Base(strings.ReplaceAll(name, `\`, "/")), "$b", stem)
	named, hasNamed := header.Companion(name)
	namesake, hasNamesake := header.Companion(stem + path.Ext(name))
	hasNamesake = hasNamesake && namesake.Base() != header.Base()
	switch {
	case hasNamed && hasNamesake && !strings.EqualFold(named.Base(), namesake.Base()):
		r.note("%s is not read, because the header names another %s", namesake.Base(), role)
	case !hasNamed && hasNamesake:
		r.note("the %s that the header names is absent, so %s is read instead", role, namesake.Base())
		return namesake, nil
	case !hasNamed:
		return named, fmt.Errorf("the %s %s is missing; it must lie beside the header", role, name)
	}
	return named, nil
}

func (r *reader) countSamples(claimed int64) error {
	held, err := r.data.measure(claimed)
	switch {
	case err != nil:
		return r.inData(err)
	case claimed > held:
		return r.inData(truncated(claimed, held))
	case held == 0:
		return r.inData(errors.New("it holds no samples"))
	case claimed > 0 && claimed < held:
		r.note("%s holds %d samples for each channel, of which the header's %d are read", r.dataName, held, claimed)
	}
	for i := range r.header.Channels {
		r.header.Channels[i].Samples = cmp.Or(claimed, held)
	}
	return nil
}

func truncated(claimed, held int64) error {
	return fmt.Errorf("truncated: the header claims %d samples for each channel, but the file holds %d", claimed, held)
}

func (r *reader) Scan(channels []int, visit recording.Visit) error {
	const valuesPerVisit, leastRun = 1 << 16, 256
	if len(channels) == 0 {
		return nil
	}
	run := min(int64(max(valuesPerVisit/len(r.header.Channels), leastRun)), r.header.Channels[0].Samples)
	buffer, samples := make([]float32, int(run)*len(channels)), make([][]float32, len(channels))
	next, position := r.data.start(channels), int64(0)
	for stretch, end := range r.stretchEnds {
		for position < end {
			count := min(run, end-position)
			for i := range samples {
				samples[i] = buffer[int64(i)*run:][:count:count]
			}
			if err := next(samples); err != nil {
				return r.inData(err)
			}
			if err := visit(stretch, samples); err != nil {
				return err
			}
			position += count
		}
	}
	return nil
}
