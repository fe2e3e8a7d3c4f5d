package brainvision

import (
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/recording"
)

type binaryData struct {
	*layout
	number    recording.Number
	bigEndian bool
	// leading and trailing bytes surround the samples.
	leading, trailing int64
	samples           int64
}

var binaryFormats = map[string]struct {
	number    recording.Number
	low, high float64
}{
	"INT_16":        {recording.Int16, math.MinInt16, math.MaxInt16},
	"UINT_16":       {recording.Uint16, 0, math.MaxUint16},
	"INT_32":        {recording.Int32, math.MinInt32, math.MaxInt32},
	"IEEE_FLOAT_32": {number: recording.Float32},
}

// newBinaryData also sets the channels' ranges.
func newBinaryData(s *settings, common *layout, channels []recording.Channel) *binaryData {
	format := binaryFormats[s.choice("BinaryFormat", "", "INT_16", "UINT_16", "INT_32", "IEEE_FLOAT_32")]
	for i, gain := range common.gains {
		channels[i].Low, channels[i].High = min(format.low*gain, format.high*gain), max(format.low*gain, format.high*gain)
	}
	s.choice("ChannelOffset", "0", "0")
	s.choice("SegmentHeaderSize", "0", "0")
	return &binaryData{
		layout: common, number: format.number, bigEndian: s.choice("UseBigEndianOrder", "NO", "NO", "YES") == "YES",
		leading: s.count("DataOffset", 0, maxCount), trailing: s.count("TrailerSize", 0, maxCount),
	}
}

func (d *binaryData) measure(claimed int64) (int64, error) {
	size, frame := max(0, d.file.Size()-d.leading-d.trailing), int64(len(d.gains)*d.number.Size())
	switch d.samples = size / frame; {
	case claimed > d.samples:
		return 0, truncated(claimed, d.samples)
	case size%frame != 0 && claimed != d.samples:
		return 0, fmt.Errorf("truncated, or not the header's data: %d bytes do not divide among %d channels of %d-byte samples", size, len(d.gains), d.number.Size())
	case d.vectorized && claimed > 0 && claimed < d.samples:
		return 0, fmt.Errorf("it holds %d samples for each channel and the header claims %d, so where each channel starts is unclear", d.samples, claimed)
	}
	return d.samples, nil
}

func (d *binaryData) storage(channel int) recording.Storage {
	return recording.Storage{Number: d.number, BigEndian: d.bigEndian, Gain: d.gains[channel]}
}

func (d *binaryData) start(channels []int) func([][]float32) error {
	pass := &binaryPass{binaryData: d, channels: channels}
	if d.vectorized {
		pass.ahead = make([][]byte, len(channels))
		return pass.nextRuns
	}
	return pass.nextFrames
}

type binaryPass struct {
	*binaryData
	channels []int
	position int64
	frames   []byte
	// ahead holds each vectorized channel's bytes from the sample aheadStart to aheadEnd.
	ahead                [][]byte
	aheadStart, aheadEnd int64
}

// read fills a buffer with count numbers, from the one at index on.
func (d *binaryData) read(buffer *[]byte, index, count int64) error {
	size := int64(d.number.Size())
	*buffer = slices.Grow((*buffer)[:0], int(count*size))[:count*size]
	if n, err := d.file.ReadAt(*buffer, d.leading+index*size); n < len(*buffer) {
		return fmt.Errorf("reading at byte %d: %w", d.leading+index*size+int64(n), err)
	}
	return nil
}

func (p *binaryPass) nextFrames(samples [][]float32) error {
	count, width := int64(len(samples[0])), len(p.gains)
	if err := p.read(&p.frames, p.position*int64(width), count*int64(width)); err != nil {
		return err
	}
	// Neighbours of one resolution are decoded together.
	for first, end := 0, 0; first < len(samples); first = end {
		for end < len(samples) && p.gains[p.channels[end]] == p.gains[p.channels[first]] {
			end++
		}
		p.storage(p.channels[first]).DecodeFrames(samples[first:end], p.frames, width, p.channels[first:end])
	}
	p.position += count
	return nil
}

// nextRuns reads far ahead, because each jump to another channel may cost a request.
func (p *binaryPass) nextRuns(samples [][]float32) error {
	const numbersAhead = 4 << 20
	count := int64(len(samples[0]))
	if p.position+count > p.aheadEnd {
		p.aheadStart, p.aheadEnd = p.position, min(p.samples, p.position+max(count, int64(numbersAhead/len(samples))))
		for i, channel := range p.channels {
			if err := p.read(&p.ahead[i], int64(channel)*p.samples+p.aheadStart, p.aheadEnd-p.aheadStart); err != nil {
				return err
			}
		}
	}
	for i, channel := range p.channels {
		p.storage(channel).Decode(samples[i], p.ahead[i][int(p.position-p.aheadStart)*p.number.Size():])
	}
	p.position += count
	return nil
}
