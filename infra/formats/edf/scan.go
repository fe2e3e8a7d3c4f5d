package edf

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/recording"
)

const (
	// blockBytes of records and their samples stay in the second-level cache.
	blockBytes = 128 << 10
	// pieceBytes is the most that is read of one record at a time. Some files are a single record.
	pieceBytes = 8 << 20
)

func (r *reader) Scan(channels []int, visit recording.Visit) error {
	if len(channels) == 0 {
		return nil
	}
	s := scan{reader: r, channels: channels, visit: visit, buffers: make([][]float32, len(channels)), samples: make([][]float32, len(channels))}
	step, read := max(1, int(blockBytes/r.recordBytes)), s.wholeRecords
	if r.recordBytes > pieceBytes {
		read = s.recordInPieces
	}
	first := 0
	for stretch, end := range r.stretchEnds {
		for ; first < end; first = min(first+step, end) {
			if err := read(stretch, first, min(step, end-first)); err != nil {
				return err
			}
		}
	}
	return nil
}

// scan is one pass through the records.
type scan struct {
	*reader
	channels []int
	visit    recording.Visit
	stored   []byte
	// samples are views of buffers, which the visitor is free to replace.
	buffers, samples [][]float32
}

func (s *scan) read(offset, size int64) error {
	s.stored = slices.Grow(s.stored[:0], int(size))[:size]
	return readAt(s.file, s.stored, s.dataStart+offset)
}

func (s *scan) room(i, samples int) []float32 {
	s.buffers[i] = slices.Grow(s.buffers[i][:0], samples)
	s.samples[i] = s.buffers[i][:samples]
	return s.samples[i]
}

func (s *scan) wholeRecords(stretch, first, records int) error {
	if err := s.read(int64(first)*s.recordBytes, int64(records)*s.recordBytes); err != nil {
		return err
	}
	for i, channel := range s.channels {
		signal := &s.signals[channel]
		samples := s.room(i, records*signal.samples)
		for record := range records {
			signal.storage.Decode(samples[record*signal.samples:][:signal.samples], s.stored[int64(record)*s.recordBytes+signal.offset:])
		}
	}
	return s.visit(stretch, s.samples)
}

func (s *scan) recordInPieces(stretch, record, _ int) error {
	pieces, size := s.recordBytes/pieceBytes+1, int64(s.number.Size())
	for piece := range pieces {
		for i, channel := range s.channels {
			signal := &s.signals[channel]
			from, to := int64(signal.samples)*piece/pieces, int64(signal.samples)*(piece+1)/pieces
			if err := s.read(int64(record)*s.recordBytes+signal.offset+from*size, (to-from)*size); err != nil {
				return err
			}
			signal.storage.Decode(s.room(i, int(to-from)), s.stored)
		}
		if err := s.visit(stretch, s.samples); err != nil {
			return err
		}
	}
	return nil
}
