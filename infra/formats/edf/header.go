package edf

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/internal/ansi"
	"github.com/lesionlab/lesionlab/models/recording"
)

// headerUnit is the size of the header's fixed part, and of its part for each signal.
const headerUnit = 256

// field is a place in the header. For a signal's field, it is the place if there were one signal.
type field struct {
	name         string
	start, width int
}

// The fields of the fixed part. The patient, the recording and the date are never read.
var (
	versionField     = field{"version", 0, 8}
	headerBytesField = field{"header size", 184, 8}
	variantField     = field{"reserved field", 192, 44}
	recordsField     = field{"number of records", 236, 8}
	secondsField     = field{"record duration", 244, 8}
	signalsField     = field{"number of signals", 252, 4}
)

// The fields of a signal.
var (
	labelField       = field{"label", 0, 16}
	unitField        = field{"unit", 96, 8}
	physicalMinField = field{"physical minimum", 104, 8}
	physicalMaxField = field{"physical maximum", 112, 8}
	digitalMinField  = field{"digital minimum", 120, 8}
	digitalMaxField  = field{"digital maximum", 128, 8}
	samplesField     = field{"number of samples per record", 216, 8}
)

// of returns where the field lies for one of several signals.
func (f field) of(signal, signals int) field {
	return field{fmt.Sprintf("%s of signal %d", f.name, signal+1), headerUnit + f.start*signals + f.width*signal, f.width}
}

// headerText is a header's bytes. Its errors quote nothing, because in a damaged file any field
// may hold the patient's details.
type headerText []byte

func (h headerText) text(f field) string {
	content, _, _ := bytes.Cut(bytes.TrimLeft(h[f.start:][:f.width], "\x00 "), []byte{0})
	return strings.TrimSpace(ansi.Decode(content))
}

func (h headerText) number(f field) (float64, error) {
	value, err := strconv.ParseFloat(strings.Replace(h.text(f), ",", ".", 1), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, f.fault("is not a number")
	}
	return value, nil
}

func (h headerText) count(f field, least, most int) (int, error) {
	value, err := h.number(f)
	if err == nil && (value != math.Trunc(value) || value < float64(least) || value > float64(most)) {
		return 0, f.fault(fmt.Sprintf("is not a whole number from %d to %d", least, most))
	}
	return int(value), err
}

func (f field) fault(cause string) error {
	return fmt.Errorf("header, byte %d: the %s %s", f.start, f.name, cause)
}

// maxCount is the most that a field of eight digits holds.
const maxCount = 99_999_999

// readHeader returns the whole header, and the type of the samples that follow it.
func readHeader(file *files.File) (headerText, recording.Number, error) {
	if file.Size() < headerUnit {
		return nil, 0, fmt.Errorf("the file has %d bytes, too few for an EDF or BDF header", file.Size())
	}
	header, number := make(headerText, headerUnit), recording.Int16
	if err := readAt(file, header, 0); err != nil {
		return nil, 0, err
	}
	if bytes.HasPrefix(header, []byte("\xffBIOSEMI")) {
		number = recording.Int24
	} else if header.text(versionField) != "0" {
		return nil, 0, errors.New("not an EDF or BDF file: it starts with neither format's version")
	}
	signals, err := header.count(signalsField, 1, recording.MaxChannels)
	if err != nil {
		return nil, 0, err
	}
	size, err := header.count(headerBytesField, 0, maxCount)
	switch {
	case err != nil:
		return nil, 0, err
	case size != headerUnit*(1+signals):
		return nil, 0, headerBytesField.fault("does not fit the number of signals")
	case int64(size) > file.Size():
		return nil, 0, fmt.Errorf("truncated: the file ends at byte %d, within the header", file.Size())
	}
	header = make(headerText, size)
	return header, number, readAt(file, header, 0)
}

func readAt(file *files.File, buffer []byte, offset int64) error {
	if n, err := file.ReadAt(buffer, offset); n < len(buffer) {
		return fmt.Errorf("reading at byte %d: %w", offset+int64(n), err)
	}
	return nil
}
