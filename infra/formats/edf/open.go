// Package edf reads EDF, EDF+, BDF and BDF+ recordings, and writes EDF+.
package edf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/recording"
)

type reader struct {
	file   *files.File
	header recording.Header
	number recording.Number
	// signals has one entry for each channel, and lists one for each annotation signal.
	signals, lists         []signal
	dataStart, recordBytes int64
	records                int
	recordSeconds          float64
	// stretchEnds holds the record after each stretch.
	stretchEnds []int
}

// signal is the same part of every record.
type signal struct {
	offset  int64
	samples int
	storage recording.Storage
}

// Open reads a recording's header and annotations. Its errors do not name the file.
func Open(path files.Path) (recording.Reader, error) {
	file, err := path.Open()
	if err != nil {
		return nil, err
	}
	r := &reader{file: file}
	if err := r.describe(); err != nil {
		file.Close()
		return nil, err
	}
	return r, nil
}

func (r *reader) Header() *recording.Header { return &r.header }

func (r *reader) Close() error { return r.file.Close() }

func (r *reader) note(format string, values ...any) {
	r.header.Notes = append(r.header.Notes, fmt.Sprintf(format, values...))
}

func (r *reader) describe() error {
	header, number, err := readHeader(r.file)
	if err != nil {
		return err
	}
	r.number, r.dataStart, r.header.Format = number, int64(len(header)), formatOf(header, number)
	if r.recordSeconds, err = header.number(secondsField); err != nil {
		return err
	}
	for index, signals := 0, len(header)/headerUnit-1; index < signals; index++ {
		if err := r.addSignal(header, index, signals); err != nil {
			return err
		}
	}
	if err := r.countRecords(header); err != nil {
		return err
	}
	for i, signal := range r.signals {
		r.header.Channels[i].Samples = int64(r.records) * int64(signal.samples)
	}
	return r.readTimeline()
}

func formatOf(header headerText, number recording.Number) string {
	format := "EDF"
	if number == recording.Int24 {
		format = "BDF"
	}
	for _, variant := range []string{"EDF+C", "EDF+D", "BDF+C", "BDF+D"} {
		if strings.HasPrefix(header.text(variantField), variant) {
			return format + variant[len(format):]
		}
	}
	return format
}

func isAnnotationLabel(label string) bool {
	return strings.EqualFold(label, "EDF Annotations") || strings.EqualFold(label, "BDF Annotations")
}

func (r *reader) addSignal(header headerText, index, signals int) error {
	samples, err := header.count(samplesField.of(index, signals), 0, maxCount)
	if err != nil {
		return err
	}
	place, label := signal{offset: r.recordBytes, samples: samples}, header.text(labelField.of(index, signals))
	r.recordBytes += int64(samples * r.number.Size())
	switch {
	case samples == 0:
		r.note("signal %d has no samples and is left out", index+1)
		return nil
	case isAnnotationLabel(label):
		r.lists = append(r.lists, place)
		return nil
	case r.recordSeconds <= 0 || r.recordSeconds > maxCount:
		return secondsField.fault("gives the signals no sampling rate")
	case float64(samples)/r.recordSeconds > recording.MaxRate:
		return samplesField.of(index, signals).fault(fmt.Sprintf("gives a rate above the limit of %.0f Hz", recording.MaxRate))
	}
	var limits [4]float64
	for i, limit := range []field{physicalMinField, physicalMaxField, digitalMinField, digitalMaxField} {
		if limits[i], err = header.number(limit.of(index, signals)); err != nil {
			return err
		}
	}
	channel := recording.Channel{
		Name: cmp.Or(label, strconv.Itoa(len(r.signals)+1)), Kind: recording.Other,
		Rate: float64(samples) / r.recordSeconds, FileUnit: header.text(unitField.of(index, signals)),
	}
	place.storage = r.calibrate(&channel, limits[0], limits[1], limits[2], limits[3])
	if !(math.Abs(place.storage.Gain)*(1<<23)+math.Abs(place.storage.Offset) < math.MaxFloat32) {
		return physicalMaxField.of(index, signals).fault("and the other limits give values too large to hold")
	}
	r.signals, r.header.Channels = append(r.signals, place), append(r.header.Channels, channel)
	return nil
}

// calibrate sets a channel's kind and range, and returns its scaling.
func (r *reader) calibrate(channel *recording.Channel, physicalMin, physicalMax, digitalMin, digitalMax float64) recording.Storage {
	if strings.EqualFold(channel.Name, "Status") || strings.EqualFold(channel.Name, "Trigger") {
		channel.Kind = recording.Trigger
	}
	if physicalMin == physicalMax || digitalMin == digitalMax {
		r.note("channel %q has an empty physical or digital range, so its numbers are unscaled and not taken as voltages", channel.Name)
		return recording.Storage{Number: r.number, Gain: 1}
	}
	if microvolts, isVoltage := recording.Microvolts(channel.FileUnit); isVoltage && channel.Kind != recording.Trigger {
		channel.Kind, physicalMin, physicalMax = recording.Voltage, float64(physicalMin*microvolts), float64(physicalMax*microvolts)
	}
	channel.Low, channel.High = min(physicalMin, physicalMax), max(physicalMin, physicalMax)
	gain := (physicalMax - physicalMin) / (digitalMax - digitalMin)
	return recording.Storage{Number: r.number, Gain: gain, Offset: physicalMin - float64(digitalMin*gain)}
}

func (r *reader) countRecords(header headerText) error {
	claimed, err := header.count(recordsField, -1, maxCount)
	if err != nil {
		return err
	}
	if r.recordBytes == 0 {
		return errors.New("no signal has any samples")
	}
	dataBytes := r.file.Size() - r.dataStart
	held := int(dataBytes / r.recordBytes)
	switch r.records = claimed; {
	case claimed > held:
		return fmt.Errorf("truncated: the header claims %d records of %d bytes, but the file holds %d", claimed, r.recordBytes, held)
	case held == 0:
		return errors.New("the file holds no complete record")
	case claimed <= 0:
		r.records = held
		r.note("the header does not give the number of records, as when a recording is not closed; the file holds %d", held)
	}
	if extra := dataBytes - int64(r.records)*r.recordBytes; extra > 0 {
		r.note("%d bytes after record %d, the last, are not read", extra, r.records)
	}
	return nil
}
