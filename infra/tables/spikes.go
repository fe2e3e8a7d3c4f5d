package tables

import (
	"fmt"
	"io"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/lesionlab/lesionlab/models/encode"
)

// spikeGroupRows is how many spikes end a row group, at the end of a step.
const spikeGroupRows = 1 << 18

// SpikeLine names one line of the trains.
type SpikeLine struct{ Channel, Band, Line string }

// SpikeWriter streams spikes to Parquet, a row for each in the order of sample, step and line.
// It holds one row group at a time.
type SpikeWriter struct {
	file  parquetFile
	names [3]nameColumn
	// lines has the line of each gathered spike, and the other columns a run for each sample or step.
	lines          []int32
	samples, steps repeatColumn[int32]
	times          repeatColumn[float64]
}

// NewSpikeWriter starts a file for trains with these lines.
func NewSpikeWriter(w io.Writer, lines []SpikeLine) *SpikeWriter {
	return &SpikeWriter{
		file: parquetFile{w: w, columns: []parquetColumn{
			{"sample", format.Int32}, {"step", format.Int32}, {"time_s", format.Double},
			{"channel", format.ByteArray}, {"band", format.ByteArray}, {"line", format.ByteArray},
		}},
		names: [...]nameColumn{
			newNameColumn(lines, func(l SpikeLine) string { return l.Channel }),
			newNameColumn(lines, func(l SpikeLine) string { return l.Band }),
			newNameColumn(lines, func(l SpikeLine) string { return l.Line }),
		},
	}
}

// Write adds the spikes of a sample whose first step is at onset seconds.
func (s *SpikeWriter) Write(sample int, onset, secondsPerStep float64, trains encode.Trains) error {
	if lines := len(s.names[0].indexes); trains.Lines != lines {
		return fmt.Errorf("sample %d has %d lines of spikes, not %d", sample, trains.Lines, lines)
	}
	for step := 0; step < trains.Steps && s.file.err == nil; step++ {
		start := len(s.lines)
		s.lines = appendSetBits(s.lines, trains.Step(step))
		if rows := len(s.lines) - start; rows > 0 {
			s.samples.add(int32(sample), rows)
			s.steps.add(int32(step), rows)
			s.times.add(onset+float64(float64(step)*secondsPerStep), rows)
		}
		if len(s.lines) >= spikeGroupRows {
			s.flush()
		}
	}
	return s.file.err
}

// Close finishes the file, and leaves the underlying writer open.
func (s *SpikeWriter) Close() error {
	if len(s.lines) > 0 {
		s.flush()
	}
	return s.file.close()
}

func appendSetBits(places []int32, words []uint64) []int32 {
	n := len(places)
	places = slices.Grow(places, 64*len(words)+4)[:n+64*len(words)+4]
	for w, word := range words {
		base, end := int32(64*w), n+bits.OnesCount64(word)
		// Four at a time, with the excess overwritten later, makes the loop's end easier to predict.
		for ; n < end; n += 4 {
			four := places[n : n+4 : n+4]
			four[0], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			four[1], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			four[2], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			four[3], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
		}
		n = end
	}
	return places[:n]
}

func (s *SpikeWriter) flush() {
	s.file.beginGroup(len(s.lines))
	s.file.writeChunk(s.samples.drain())
	s.file.writeChunk(s.steps.drain())
	s.file.writeChunk(s.times.drain())
	for i := range s.names {
		s.file.writeChunk(s.names[i].chunk(s.lines))
	}
	s.lines = s.lines[:0]
}
