// Package parts stores a stream of records of any length, in bounded memory.
//
// The object under the stream's key is a line of JSON, which says how many other parts there are,
// followed by the last part. It is written last, so a stream is there whole or not at all, and a
// short one is a single object. Each record follows its length in 4 bytes.
package parts

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/lesionlab/lesionlab/infra/store"
)

const partBytes = 8 << 20

// The options are valid, so neither can fail. The store has its own checksum.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true), zstd.WithWindowSize(1<<17))
		return encoder
	})
	expander = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil)
		return decoder
	})
)

type head struct {
	Earlier    int             `json:"earlier"`
	Compressed bool            `json:"compressed,omitempty"`
	About      json.RawMessage `json:"about"`
}

func partKey(key string, part int) string { return fmt.Sprintf("%s.%d", key, part) }

// Writer stores one stream.
type Writer struct {
	objects *store.Store
	key     string
	head    head
	pending []byte
}

// NewWriter starts a stream.
func NewWriter(objects *store.Store, key string, compressed bool) *Writer {
	return &Writer{objects: objects, key: key, head: head{Compressed: compressed}}
}

// Add appends the pieces as one record.
func (w *Writer) Add(ctx context.Context, pieces ...[]byte) error {
	if len(w.pending) >= partBytes {
		if err := w.objects.Save(ctx, partKey(w.key, w.head.Earlier), w.packed()); err != nil {
			return err
		}
		w.pending, w.head.Earlier = w.pending[:0], w.head.Earlier+1
	}
	start, size := len(w.pending), 4
	for _, piece := range pieces {
		size += len(piece)
	}
	if start+size > cap(w.pending) { // append grows by a quarter, and would copy a part five times over
		w.pending = slices.Grow(w.pending, size+min(start, partBytes-start))
	}
	w.pending = binary.LittleEndian.AppendUint32(w.pending, uint32(size-4))
	for _, piece := range pieces {
		w.pending = append(w.pending, piece...)
	}
	return nil
}

func (w *Writer) packed() []byte {
	if !w.head.Compressed {
		return w.pending
	}
	return compressor().EncodeAll(w.pending, nil)
}

// Finish completes the stream with a description of it.
func (w *Writer) Finish(ctx context.Context, about any) (err error) {
	if w.head.About, err = json.Marshal(about); err != nil {
		return err
	}
	line, err := json.Marshal(w.head)
	if err != nil {
		return err
	}
	return w.objects.Save(ctx, w.key, append(line, '\n'), w.packed())
}

type loader func(ctx context.Context, key string) ([]byte, error)

// Stream is a stored stream.
type Stream struct {
	load loader
	key  string
	head head
	last []byte
}

// Open finds a stream, and decodes its description into about unless that is nil.
func Open(ctx context.Context, objects *store.Store, key string, about any) (*Stream, error) {
	return open(ctx, objects.LoadCached, key, about)
}

func open(ctx context.Context, load loader, key string, about any) (*Stream, error) {
	content, err := load(ctx, key)
	if err != nil {
		return nil, err
	}
	line, last, _ := bytes.Cut(content, []byte{'\n'})
	s := &Stream{load: load, key: key, last: last}
	if err := json.Unmarshal(line, &s.head); err != nil || about == nil {
		return s, err
	}
	return s, json.Unmarshal(s.head.About, about)
}

// Check returns the store's error for a stream that is absent, or has a part that is lost or corrupt.
func Check(ctx context.Context, objects *store.Store, key string) error {
	s, err := open(ctx, objects.Load, key, nil)
	for part := 0; err == nil && part < s.head.Earlier; part++ {
		_, err = objects.Load(ctx, partKey(key, part))
	}
	return err
}

// Each visits the records in order.
func (s *Stream) Each(ctx context.Context, visit func(record []byte) error) (err error) {
	var expanded []byte
	for part := 0; part <= s.head.Earlier; part++ {
		records := s.last
		if part < s.head.Earlier {
			if records, err = s.load(ctx, partKey(s.key, part)); err != nil {
				return err
			}
		}
		if s.head.Compressed {
			if expanded, err = expander().DecodeAll(records, expanded[:0]); err != nil {
				return err
			}
			records = expanded
		}
		for len(records) > 0 {
			end := 4 + int(binary.LittleEndian.Uint32(records))
			if err := visit(records[4:end]); err != nil {
				return err
			}
			records = records[end:]
		}
	}
	return nil
}
