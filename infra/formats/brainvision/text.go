package brainvision

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
)

// textData has a line for each frame or, if vectorized, for each channel.
type textData struct {
	*layout
	decimalComma           bool
	skipLines, skipColumns int64
	// starts holds the first line of numbers and, if vectorized, the others.
	starts []place
}

// place is the start of a line, whose number counts from 1.
type place struct{ offset, line int64 }

func newTextData(s *settings, common *layout) *textData {
	return &textData{
		layout: common, decimalComma: s.choice("DecimalSymbol", ".", ".", ",") == ",",
		skipLines: s.count("SkipLines", 0, maxCount), skipColumns: s.count("SkipColumns", 0, maxCount),
	}
}

// cursor passes through the words of a file, whose lines may be too long to hold.
type cursor struct {
	*bufio.Scanner
	// offset is that of the next byte. The latest word is on line, in column.
	offset, line, column int64
	lineStart            int64
}

func (d *textData) cursorAt(start place) *cursor {
	c := &cursor{offset: start.offset, line: start.line, lineStart: start.offset}
	c.Scanner = bufio.NewScanner(io.NewSectionReader(d.file, start.offset, d.file.Size()-start.offset))
	c.Split(c.splitWord)
	const bytesAhead = 4 << 20 // for all channels together
	c.Buffer(make([]byte, min(d.file.Size()+1, int64(min(bufio.MaxScanTokenSize, bytesAhead/len(d.gains))))), 0)
	return c
}

func (c *cursor) splitWord(text []byte, atEnd bool) (advance int, word []byte, err error) {
	start := 0
	for ; start < len(text) && text[start] <= ' '; start++ {
		if text[start] == '\n' {
			c.line, c.column, c.lineStart = c.line+1, 0, c.offset+int64(start)+1
		}
	}
	end := start
	for end < len(text) && text[end] > ' ' {
		end++
	}
	if advance = start; end > start && (end < len(text) || atEnd) {
		advance, word, c.column = end, text[start:end], c.column+1
	}
	c.offset += int64(advance)
	return advance, word, nil
}

func (c *cursor) failure() error {
	if errors.Is(c.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is not numbers separated by spaces", c.line)
	}
	return c.Err()
}

func (d *textData) measure(int64) (int64, error) {
	var lines, width, numbers int64
	current := place{line: 1}
	if !d.vectorized {
		width = int64(len(d.gains))
	}
	endLine := func() error {
		if width = cmp.Or(width, numbers); lines > 0 && numbers != width {
			return fmt.Errorf("line %d has %d numbers, not %d", current.line, numbers, width)
		}
		return nil
	}
	mark := make([]byte, len("\ufeff"))
	if n, _ := d.file.ReadAt(mark, 0); string(mark[:n]) == "\ufeff" { // the cursor meets any error again
		current.offset = int64(n)
	}
	c := d.cursorAt(current)
	for c.Scan() {
		if c.line <= d.skipLines {
			continue
		}
		if c.column == 1 {
			if err := endLine(); err != nil {
				return 0, err
			}
			current, lines = place{c.lineStart, c.line}, lines+1
			if lines == 1 || d.vectorized && len(d.starts) < len(d.gains) {
				d.starts = append(d.starts, current)
			}
		}
		numbers = max(0, c.column-d.skipColumns)
	}
	if err := cmp.Or(c.failure(), endLine()); err != nil || !d.vectorized {
		return lines, err
	}
	if lines != int64(len(d.gains)) {
		return 0, fmt.Errorf("it has %d lines of numbers for %d channels", lines, len(d.gains))
	}
	return width, nil
}

// nextWord moves to the next word outside the skipped columns.
func (d *textData) nextWord(c *cursor) error {
	for c.Scan() {
		if c.column > d.skipColumns {
			return nil
		}
	}
	return cmp.Or(c.failure(), io.ErrUnexpectedEOF)
}

func (d *textData) sample(c *cursor, channel int) (float32, error) {
	word, symbol := c.Bytes(), "point"
	ambiguous := d.decimalComma && bytes.IndexByte(word, '.') >= 0
	if d.decimalComma {
		if symbol = "comma"; bytes.IndexByte(word, ',') >= 0 {
			word[bytes.IndexByte(word, ',')] = '.'
		}
	}
	number, err := strconv.ParseFloat(string(word), 64)
	if number *= d.gains[channel]; err != nil || ambiguous || math.Abs(number) > math.MaxFloat32 {
		return 0, fmt.Errorf("line %d, column %d: not a number with a decimal %s, as the header's DecimalSymbol requires", c.line, c.column, symbol)
	}
	return float32(number), nil
}

func (d *textData) start(channels []int) func([][]float32) error {
	if d.vectorized {
		return d.startRuns(channels)
	}
	c, targets := d.cursorAt(d.starts[0]), make([][]int, len(d.gains))
	for i, channel := range channels {
		targets[channel] = append(targets[channel], i)
	}
	return func(samples [][]float32) (err error) {
		for frame := range samples[0] {
			for channel, chosen := range targets {
				if err = d.nextWord(c); err != nil {
					return err
				}
				if len(chosen) == 0 {
					continue
				}
				sample, err := d.sample(c, channel)
				if err != nil {
					return err
				}
				for _, i := range chosen {
					samples[i][frame] = sample
				}
			}
		}
		return nil
	}
}

func (d *textData) startRuns(channels []int) func([][]float32) error {
	cursors := make([]*cursor, len(channels))
	for i, channel := range channels {
		cursors[i] = d.cursorAt(d.starts[channel])
	}
	return func(samples [][]float32) (err error) {
		for i, c := range cursors {
			for frame := range samples[i] {
				if err = d.nextWord(c); err != nil {
					return err
				}
				if samples[i][frame], err = d.sample(c, channels[i]); err != nil {
					return err
				}
			}
		}
		return nil
	}
}
