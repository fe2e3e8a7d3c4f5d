package matfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/lesionlab/lesionlab/infra/formats/internal/inflate"
)

// stream reads one variable's content, inflated if need be.
type stream struct {
	variable
	content io.Reader
	buffer  *bufio.Reader
	place   int64
	// used means that values were taken, which the checksum must vouch for.
	used    bool
	scratch []byte
}

func (v variable) open() *stream {
	s := &stream{variable: v, content: io.NewSectionReader(v.file, v.start, v.size)}
	if v.compressed {
		s.content = inflate.Zlib(s.content)
	}
	s.buffer = bufio.NewReader(s.content)
	return s
}

func (s *stream) fill(bytes []byte) error {
	count, err := io.ReadFull(s.buffer, bytes)
	s.place += int64(count)
	return explain(err)
}

// take returns the next bytes, which last until it is called again.
func (s *stream) take(count int) ([]byte, error) {
	if count > len(s.scratch) {
		s.scratch = make([]byte, 2*count)
	}
	return s.scratch[:count], s.fill(s.scratch[:count])
}

func (s *stream) skipTo(place int64) (err error) {
	gap := place - s.place
	s.place = place
	if seeker, ok := s.content.(io.Seeker); ok && gap > int64(s.buffer.Buffered()) {
		_, err = seeker.Seek(place, io.SeekStart)
		s.buffer.Reset(s.content)
		return err
	}
	_, err = s.buffer.Discard(int(gap))
	return explain(err)
}

// finish reads compressed content to its end, where the checksum is.
func (s *stream) finish() error {
	if !s.compressed {
		return nil
	}
	_, err := io.Copy(io.Discard, s.buffer)
	return explain(err)
}

// tag announces an element. Its data ends after size bytes, and its padding at next.
type tag struct {
	kind       uint32
	size, next int64
}

// tag reads the tag of an element that must lie before end.
func (s *stream) tag(end int64) (tag, error) {
	start := s.place
	if end-start < tagBytes {
		return tag{}, errors.New("damaged: an array ends before its content")
	}
	word, err := s.take(4)
	if err != nil {
		return tag{}, err
	}
	t := tag{kind: s.order.Uint32(word)}
	if short := t.kind >> 16; short != 0 {
		t, end = tag{t.kind & 0xffff, int64(short), start + tagBytes}, start+tagBytes
	} else {
		if word, err = s.take(4); err != nil {
			return tag{}, err
		}
		t.size = int64(s.order.Uint32(word))
		t.next = min(s.place+(t.size+7)&^7, end)
	}
	if t.size > end-s.place {
		return tag{}, fmt.Errorf("damaged: an element claims %d bytes where at most %d can be", t.size, end-s.place)
	}
	return t, nil
}

func explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("truncated: it ends too soon")
	}
	return err
}
