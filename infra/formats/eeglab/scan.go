package eeglab

import (
	"fmt"
	"io"

	"github.com/lesionlab/lesionlab/infra/formats/eeglab/matfile"
	"github.com/lesionlab/lesionlab/models/recording"
)

// valuesPerVisit keeps the stored bytes in the processor's cache until they are decoded.
const valuesPerVisit = 1 << 16

func (r *reader) Scan(channels []int, visit recording.Visit) error {
	width, total := len(r.header.Channels), r.ends[len(r.ends)-1]
	step := min(int64(max(valuesPerVisit/width, 256)), total)
	p := pass{reader: r, channels: channels, stored: make([]byte, int(step)*width*r.storage.Number.Size())}
	if r.inline != nil {
		var err error
		if p.values, err = r.inline.Open(); err != nil {
			return fmt.Errorf("%s: %w", r.culprit, err)
		}
	}
	room, samples := make([]float32, int(step)*len(channels)), make([][]float32, len(channels))
	var first int64
	for stretch, end := range r.ends {
		for first < end {
			count := int(min(step, end-first))
			for i := range samples {
				samples[i] = room[i*count:][:count:count]
			}
			if err := p.read(samples, first, count); err != nil {
				return fmt.Errorf("%s: from sample %d of %d: %w", r.culprit, first+1, total, err)
			}
			if err := visit(stretch, samples); err != nil {
				return err
			}
			first += int64(count)
		}
	}
	if r.inline != nil {
		if err := p.values.Finish(); err != nil {
			return fmt.Errorf("%s: %w", r.culprit, err)
		}
	}
	return nil
}

// pass is one scan's way through the samples.
type pass struct {
	*reader
	channels []int
	values   matfile.Values
	stored   []byte
}

func (p *pass) read(samples [][]float32, first int64, count int) (err error) {
	width, size := len(p.header.Channels), p.storage.Number.Size()
	if p.byChannel {
		for i, channel := range p.channels {
			if err := p.readAt(p.stored[:count*size], int64(channel)*p.header.Channels[channel].Samples+first); err != nil {
				return err
			}
			p.storage.Decode(samples[i], p.stored)
		}
		return nil
	}
	frames := p.stored[:count*width*size]
	if p.inline != nil {
		err = p.values.Fill(frames)
	} else {
		err = p.readAt(frames, first*int64(width))
	}
	if err == nil && len(samples) > 0 {
		p.storage.DecodeFrames(samples, frames, width, p.channels)
	}
	return err
}

func (p *pass) readAt(stored []byte, value int64) error {
	_, err := io.ReadFull(io.NewSectionReader(p.File, value*int64(p.storage.Number.Size()), int64(len(stored))), stored)
	return err
}
