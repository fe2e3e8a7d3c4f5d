package delimited

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/recording"
)

const (
	plainFormat   = "delimited text"
	museFormat    = "Muse Monitor CSV"
	openBCIFormat = "OpenBCI GUI text"

	museLandmark = "RAW_TP9"
)

var (
	timeName   = regexp.MustCompile(`^(?i:t|ms|sec(ond)?s?|((unix|lsl|elapsed|date)[ _]?)?time[ _]?(stamp)?s?([ _]?(\(.*\)|\[.*\])|[ _:].*)?)$`)
	indexName  = regexp.MustCompile(`^(?i:#|n|idx|index|row|(eeg\.)?counter|(sample|packet|frame)s?([ _]?(index|number|num|no\.?|id|#|count(er)?))?)$`)
	eventsName = regexp.MustCompile(`^(?i:(marker|event|trigger|annotation)s?([ _]?(channel|id|code|value|\d+))?|stim(ulus)?|elements)$`)
	otherName  = regexp.MustCompile(`(?i)(^|[ _.])(aux|acc[xyz]?|accel[a-z]*|gyro?[a-z]*|ppg|battery|analog|digital|cq|hsi|interpolated)($|[ _.\d])|` +
		`^(label|class|target|condition|epoch|trial|run|session|subject|status|delta|theta|alpha|beta|gamma)s?($|[ _.])`)
	unitSuffix  = regexp.MustCompile(`^(.+?)[ _]*(?:\((.+)\)|\[(.+)\]|[ _]([nuµμm]?V|[uµμmn]?s))$`)
	otherUnit   = regexp.MustCompile(`^(?i:g|%|bpm|hz|°c|degc|k?ohms?|[uµμm]?s|mmhg|a\.?u\.?|deg/s|m/s.*)$`)
	statedCount = regexp.MustCompile(`(?i)number of channels *= *(\d{1,3})\b`)
)

// newSheet settles what each column is for.
func newSheet(table *tables.Signals, names []string) (*sheet, error) {
	s := &sheet{table: table, header: recording.Header{Format: plainFormat}}
	if len(table.Columns) > recording.MaxChannels {
		return nil, fmt.Errorf("the table has %d columns, but the limit is %d; each row must be a sample and each column a channel", len(table.Columns), recording.MaxChannels)
	}
	if slices.ContainsFunc(table.Comments, func(line string) bool { return strings.HasPrefix(line, "%OpenBCI") }) {
		s.header.Format = openBCIFormat
	}
	if err := s.nameColumns(names); err != nil {
		return nil, err
	}
	// These two recorders add dozens of columns of derived values and other sensors.
	onlyPrefix := ""
	for _, column := range table.Columns {
		if strings.EqualFold(column.Name, museLandmark) {
			s.header.Format, onlyPrefix = museFormat, "raw_"
		} else if strings.EqualFold(column.Name, "EXG Channel 0") {
			s.header.Format, onlyPrefix = openBCIFormat, "exg channel"
		}
	}
	for i, column := range table.Columns {
		name, unit := splitUnit(column.Name)
		switch {
		case eventsName.MatchString(column.Name):
			s.events = append(s.events, textsOf(column))
		case timeName.MatchString(column.Name):
			if s.clock == nil {
				s.clock = &clockColumn{column, unit}
			}
		case indexName.MatchString(name), !strings.HasPrefix(strings.ToLower(name), onlyPrefix):
		case column.IsText():
			s.note("column %q holds text, and is left out", column.Name)
		default:
			s.addChannel(name, unit, column.Numbers, i == 0)
		}
	}
	if len(s.signals) == 0 {
		return nil, errors.New("no column holds a signal; each row must be a sample and each column a channel")
	}
	return s, nil
}

func (s *sheet) nameColumns(names []string) error {
	columns := s.table.Columns
	if s.table.HasHeader {
		return nil
	}
	if len(names) > 0 && len(names) != len(columns) {
		return fmt.Errorf("the file has %d columns, but %d names are given for them", len(columns), len(names))
	}
	count := statedCount.FindStringSubmatch(strings.Join(s.table.Comments, "\n"))
	for i := range columns {
		switch {
		case len(names) > 0:
			columns[i].Name = names[i]
		case s.header.Format == openBCIFormat && count != nil:
			channels, _ := strconv.Atoi(count[1]) // three digits at most
			columns[i].Name = oldOpenBCIName(i, channels, columns[i])
		default:
			columns[i].Name = strconv.Itoa(i + 1)
		}
	}
	return nil
}

// oldOpenBCIName names a column of the files before version 5, which have no header.
func oldOpenBCIName(index, channels int, column dataset.Column) string {
	switch {
	case index == 0:
		return "Sample Index"
	case index <= channels:
		return fmt.Sprint("EXG Channel ", index-1)
	case column.IsText():
		return "Timestamp"
	}
	return "Aux"
}

func (s *sheet) addChannel(name, unit string, values []float64, isFirst bool) {
	channel := recording.Channel{Name: name, Kind: recording.Voltage, FileUnit: unit}
	gain, isVoltage := recording.Microvolts(unit)
	switch {
	case otherName.MatchString(name), unit != "" && !isVoltage:
		channel.Kind, gain = recording.Other, 1
	case isFirst && unit == "" && !recording.IsScalp(recording.Canonical(name)) && onlyRises(values):
		channel.Kind = recording.Other
		s.note("column %q only rises, like a clock or counter, and is not taken for a voltage; if it is the time, name it \"time\"", name)
	}
	s.header.Channels, s.signals = append(s.header.Channels, channel), append(s.signals, signal{values, gain})
}

func onlyRises(values []float64) bool {
	const enough = 16
	return len(values) >= enough && slices.IsSorted(values) && values[0] < values[len(values)/2] && values[len(values)/2] < values[len(values)-1]
}

// splitUnit parts "Fp1 (mV)" into name and unit.
func splitUnit(heading string) (name, unit string) {
	if match := unitSuffix.FindStringSubmatch(heading); match != nil {
		unit = strings.TrimSpace(match[2] + match[3] + match[4])
		if _, isVoltage := recording.Microvolts(unit); isVoltage || otherUnit.MatchString(unit) || secondsIn(unit) > 0 {
			return match[1], unit
		}
	}
	return heading, ""
}
