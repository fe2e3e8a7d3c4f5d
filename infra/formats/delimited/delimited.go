// Package delimited reads recordings saved as text, a row for each sample: plain tables and the
// exports of muse-lsl, Muse Monitor and the OpenBCI GUI. A file is held in memory, up to the limits
// of a table: 2 GiB and 20 million rows.
package delimited

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/recording"
)

// Options says what a file may leave unsaid.
type Options struct {
	// Rate is in Hz, and overrides the file's. With 0 it comes from a comment or a time column.
	Rate float64
	// Decimal is "point", "comma", or "" to tell from the numbers.
	Decimal string
	// Names names every column of a file that has no header.
	Names []string
}

// Open reads a text recording. Values are in µV unless a column's name says otherwise, as in
// "Fp1 (mV)". Errors omit the path.
func Open(path files.Path, options Options) (recording.Reader, error) {
	if options.Rate != 0 && !isRate(options.Rate) {
		return nil, fmt.Errorf("the rate is %g Hz, but must be from %g to %.0f", options.Rate, leastRate, recording.MaxRate)
	}
	table, err := tables.ReadSignals(path, tables.SignalOptions{
		Decimal: options.Decimal, Landmark: museLandmark, Spare: []string{"Not Used", "Other"}, IsEvents: eventsName.MatchString,
	})
	if err != nil {
		return nil, err
	}
	s, err := newSheet(table, options.Names)
	if err != nil {
		return nil, err
	}
	s.findSamples()
	if len(s.rows) == 0 {
		return nil, errors.New("the file holds events but no samples")
	}
	if err := s.settleTime(options.Rate); err != nil {
		return nil, err
	}
	if err := s.addAnnotations(); err != nil {
		return nil, err
	}
	return s.reader()
}

const leastRate = 0.001

func isRate(rate float64) bool { return rate >= leastRate && rate <= recording.MaxRate }

// sheet is a table on its way to being a recording.
type sheet struct {
	table   *tables.Signals
	header  recording.Header
	signals []signal
	events  [][]string
	clock   *clockColumn
	// rows are those that hold samples, and starts the first of them in each stretch.
	rows, starts []int
	rate         float64
}

// signal is the column of a channel.
type signal struct {
	values []float64
	gain   float64
}

func (s *sheet) note(format string, arguments ...any) {
	s.header.Notes = append(s.header.Notes, fmt.Sprintf(format, arguments...))
}

// findSamples leaves out the rows that only report an event.
func (s *sheet) findSamples() {
	s.rows = make([]int, 0, s.table.Rows())
	for row := range s.table.Rows() {
		if slices.ContainsFunc(s.signals, func(c signal) bool { return !math.IsNaN(c.values[row]) }) ||
			!slices.ContainsFunc(s.events, func(texts []string) bool { return eventText(texts[row]) != "" }) {
			s.rows = append(s.rows, row)
		}
	}
}
