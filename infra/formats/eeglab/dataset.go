package eeglab

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/infra/formats/eeglab/matfile"
	"github.com/lesionlab/lesionlab/models/recording"
)

// maxText limits the bytes of all labels and event types together.
const maxText = 1 << 28

// dataset holds the fields of a .set file that are read. The descriptive ones are not among them.
type dataset struct {
	numbers   map[string]float64
	locations []location
	events    []event
	hasEpochs bool
	// The samples are either inline, with this shape, or in a file. Its name must never be shown.
	inline   matfile.Block
	shape    []int
	dataFile string

	textBytes, unreadable int
}

type location struct{ label, kind string }

// event counts in samples, and its latency from 1.
type event struct {
	text              string
	latency, duration float64
}

// variable takes either the EEG struct or, from a flat file, one of its fields.
func (d *dataset) variable(name string, array *matfile.Array) error {
	if name != "EEG" && name != "ALLEEG" || array.Class != matfile.Struct {
		return d.field(name, array)
	}
	if array.Count != 1 {
		return fmt.Errorf("it holds %d datasets; save each in a file of its own", array.Count)
	}
	return array.Fields(func(_ int, name string, field *matfile.Array) error { return d.field(name, field) })
}

func (d *dataset) field(name string, array *matfile.Array) (err error) {
	if array.Count == 0 {
		return nil
	}
	switch name {
	case "nbchan", "pnts", "trials", "srate", "xmin":
		d.numbers[name], err = number(array)
	case "data":
		err = d.readData(array)
	case "chanlocs":
		err = d.readLocations(array)
	case "event":
		err = d.readEvents(array)
	case "epoch":
		d.hasEpochs = array.Class == matfile.Struct
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (d *dataset) readData(array *matfile.Array) (err error) {
	switch {
	case d.shape != nil || d.dataFile != "":
		return errors.New("the file holds more than one dataset; save each in a file of its own")
	case array.Class == matfile.Characters:
		d.dataFile, err = d.text(array)
	case array.Class == matfile.Numeric:
		d.shape = slices.Clone(array.Shape)
		d.inline, err = array.Block()
	default:
		return errors.New("neither real numbers nor the name of a file")
	}
	return err
}

func checkTable(array *matfile.Array, limit int) error {
	if array.Class != matfile.Struct {
		return errors.New("not a struct array")
	}
	if array.Count > limit {
		return fmt.Errorf("%d entries pass the limit of %d", array.Count, limit)
	}
	return nil
}

func (d *dataset) readLocations(array *matfile.Array) error {
	if err := checkTable(array, recording.MaxChannels); err != nil {
		return err
	}
	d.locations = nil
	return array.Fields(func(index int, name string, field *matfile.Array) (err error) {
		if index == len(d.locations) {
			d.locations = append(d.locations, location{})
		}
		switch name {
		case "labels":
			d.locations[index].label, err = d.text(field)
		case "type":
			d.locations[index].kind, err = d.text(field)
		}
		return inEntry(index, name, err)
	})
}

func (d *dataset) readEvents(array *matfile.Array) error {
	if err := checkTable(array, recording.MaxAnnotations); err != nil {
		return err
	}
	d.events = nil
	return array.Fields(func(index int, name string, field *matfile.Array) (err error) {
		if index == len(d.events) {
			d.events = append(d.events, event{latency: math.NaN()})
		}
		switch name {
		case "type":
			d.events[index].text, err = d.text(field)
		case "latency":
			d.events[index].latency, err = number(field)
		case "duration":
			d.events[index].duration, err = number(field)
		}
		return inEntry(index, name, err)
	})
}

func inEntry(index int, name string, err error) error {
	if err != nil {
		return fmt.Errorf("entry %d, %s: %w", index+1, name, err)
	}
	return nil
}

// unwrapped reads an array, or the content of a cell that holds just one.
func unwrapped(array *matfile.Array, read func(*matfile.Array) error) error {
	if array.Class == matfile.Cell && array.Count == 1 {
		return array.Cells(func(_ int, content *matfile.Array) error { return read(content) })
	}
	return read(array)
}

// number returns NaN for an array that is not one number.
func number(array *matfile.Array) (float64, error) {
	value := math.NaN()
	err := unwrapped(array, func(array *matfile.Array) (err error) {
		if array.Class == matfile.Numeric && array.Count == 1 {
			value, err = array.Number()
		}
		return err
	})
	return value, err
}

// text reads characters or spells out one number.
func (d *dataset) text(array *matfile.Array) (string, error) {
	var text string
	err := unwrapped(array, func(array *matfile.Array) (err error) {
		switch {
		case array.Count == 0:
		case array.Class == matfile.Characters:
			text, err = array.Text()
		case array.Class == matfile.Numeric && array.Count == 1:
			var value float64
			value, err = array.Number()
			text = strconv.FormatFloat(value, 'f', -1, 64)
		default:
			d.unreadable++
		}
		return err
	})
	if d.textBytes += len(text); d.textBytes > maxText {
		return "", fmt.Errorf("the texts pass the limit of %d MiB", maxText>>20)
	}
	return strings.Trim(text, " \t\r\n\x00"), err
}
