package intake

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/infra/formats/recordings"
	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/parts"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/study"
)

// timing is all that the store keeps of a header. Each record of a stored signal is the number of
// its stretch in 4 bytes, and then equally many little-endian float32 of each channel in turn.
type timing struct {
	Channels   []string            `json:"channels"`
	Kind       recording.Kind      `json:"kind"`
	Rate       float64             `json:"rate_hz"`
	Samples    int64               `json:"samples"`
	Stretches  []recording.Stretch `json:"stretches"`
	Epoched    bool                `json:"epoched,omitempty"`
	EpochStart float64             `json:"epoch_start,omitempty"`
}

// SignalKey returns where the store keeps the signal with this digest.
func SignalKey(digest string) string { return study.Key("signals", digest) }

// Supply makes sure that the store holds the signal of each recording that is wanted.
func (e *Examined) Supply(ctx context.Context, objects *store.Store, wanted func(recording int) (bool, error)) error {
	return onEveryCore(ctx, len(e.members), func(i int) error {
		if isWanted, err := wanted(i); !isWanted || err != nil {
			return err
		}
		err := parts.Check(ctx, objects, SignalKey(e.members[i].entry.Signal))
		if store.Lacking(err) {
			err = e.save(ctx, objects, e.members[i])
		}
		return err
	})
}

func (e *Examined) save(ctx context.Context, objects *store.Store, m *member) error {
	var saveErr error
	reader, channels, err := e.open(m, func() bool { return saveErr != nil || ctx.Err() != nil })
	if err != nil {
		return fmt.Errorf("%s: %w", m.Path, err)
	}
	defer reader.Close()
	conformed, err := prepare.Conform(reader, channels, &e.Cohort.Preprocess)
	if err != nil {
		return fmt.Errorf("%s: %w", m.Path, err)
	}
	header, writer := conformed.Header(), parts.NewWriter(objects, SignalKey(m.entry.Signal), false)
	var record []byte
	err = conformed.Scan(header.All(), func(stretch int, samples [][]float32) error {
		record = binary.LittleEndian.AppendUint32(record[:0], uint32(stretch))
		for _, run := range samples {
			record = recording.AppendFloats(record, run)
		}
		if saveErr = ctx.Err(); saveErr == nil {
			saveErr = writer.Add(ctx, record)
		}
		return saveErr
	})
	if saveErr != nil {
		return saveErr
	}
	if err != nil {
		// The parts just written must not complete an earlier stream that had lost one.
		return errors.Join(fmt.Errorf("%s: %w", m.Path, err), objects.Delete(ctx, SignalKey(m.entry.Signal)))
	}
	first := header.Channels[0]
	kept := timing{Kind: first.Kind, Rate: first.Rate, Samples: first.Samples, Stretches: header.Stretches, Epoched: header.Epoched, EpochStart: header.EpochStart}
	for _, channel := range e.Cohort.Channels {
		kept.Channels = append(kept.Channels, channel.Name)
	}
	return writer.Finish(ctx, kept)
}

// open reads a recording again. Its key comes from the first reading, so the samples must be the same.
func (e *Examined) open(m *member, abandoned func() bool) (reader recording.Reader, channels []int, err error) {
	if m.image == nil {
		opened, err := recordings.Open(m.Path, m.text)
		if err != nil {
			return nil, nil, err
		}
		if reader, err = m.signal.Unchanged(opened, abandoned); err != nil {
			return nil, nil, errors.Join(err, opened.Close())
		}
		return reader, m.channels, nil
	}
	image, err := recordings.OpenImage(m.Path)
	if err != nil {
		return nil, nil, err
	}
	defer image.Close()
	voxels, err := prepare.Voxels(m.voxels.Unchanged(image), e.layout, m.seconds, m.runs)
	if err != nil {
		return nil, nil, err
	}
	return voxels, voxels.Head.All(), nil
}

// storedSignal reads a signal back from the store.
type storedSignal struct {
	header recording.Header
	each   func(visit func(record []byte) error) error
}

// OpenSignal returns the stored signal with this digest.
func OpenSignal(ctx context.Context, objects *store.Store, digest string) (recording.Reader, error) {
	var kept timing
	stream, err := parts.Open(ctx, objects, SignalKey(digest), &kept)
	if err != nil {
		return nil, err
	}
	s := &storedSignal{header: recording.Header{Stretches: kept.Stretches, Epoched: kept.Epoched, EpochStart: kept.EpochStart}}
	for _, name := range kept.Channels {
		s.header.Channels = append(s.header.Channels, recording.Channel{Name: name, Kind: kept.Kind, Rate: kept.Rate, Samples: kept.Samples})
	}
	s.each = func(visit func([]byte) error) error { return stream.Each(ctx, visit) }
	return s, nil
}

func (s *storedSignal) Header() *recording.Header { return &s.header }

func (s *storedSignal) Close() error { return nil }

func (s *storedSignal) Scan(channels []int, visit recording.Visit) error {
	samples := make([][]float32, len(channels))
	return s.each(func(record []byte) error {
		stretch, values := int(binary.LittleEndian.Uint32(record)), record[4:]
		count := len(values) / 4 / len(s.header.Channels)
		for i, channel := range channels {
			samples[i] = slices.Grow(samples[i][:0], count)[:count]
			recording.LittleFloats.Decode(samples[i], values[4*count*channel:])
		}
		return visit(stretch, samples)
	})
}
