package delimited

import (
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/models/recording"
)

// reader turns a table's columns into samples as they are scanned, which spares a second copy.
type reader struct {
	header  recording.Header
	signals []signal
	rows    []int
}

func (s *sheet) reader() (recording.Reader, error) {
	for i, column := range s.signals {
		channel := &s.header.Channels[i]
		channel.Rate, channel.Samples = s.rate, int64(len(s.rows))
		for row, value := range column.values {
			if scaled := value * column.gain; scaled*scaled > math.MaxFloat32*math.MaxFloat32 {
				return nil, fmt.Errorf("%s: %g in column %q is too large for a sample", s.table.Line(row), value, channel.Name)
			}
		}
	}
	return &reader{s.header, s.signals, s.rows}, nil
}

func (r *reader) Header() *recording.Header { return &r.header }

func (r *reader) Close() error { return nil }

func (r *reader) Scan(channels []int, visit recording.Visit) error {
	return recording.ScanHeld(r, channels, visit)
}

func (r *reader) Length(int) int { return len(r.rows) }

func (r *reader) Fill(dst []float32, channel, first int) {
	values, gain := r.signals[channel].values, r.signals[channel].gain
	for i, row := range r.rows[first:][:len(dst)] {
		dst[i] = float32(values[row] * gain)
	}
}
