package recording

import "slices"

// Memory is a recording whose samples are all in memory.
type Memory struct {
	Head Header
	// Samples holds each channel's stretches end to end.
	Samples [][]float32
}

// Header implements Reader.
func (m *Memory) Header() *Header { return &m.Head }

// Close implements Reader.
func (m *Memory) Close() error { return nil }

// Scan implements Reader.
func (m *Memory) Scan(channels []int, visit Visit) error { return ScanHeld(m, channels, visit) }

// Length implements Held.
func (m *Memory) Length(channel int) int { return len(m.Samples[channel]) }

// Fill implements Held.
func (m *Memory) Fill(dst []float32, channel, first int) { copy(dst, m.Samples[channel][first:]) }

// Held is a recording that can give any of its samples at once, with the stretches end to end.
type Held interface {
	Header() *Header
	Length(channel int) int
	Fill(dst []float32, channel, first int)
}

// ScanHeld is the Scan of such a recording.
func ScanHeld(held Held, channels []int, visit Visit) error {
	const valuesPerVisit = 1 << 18
	header, runs := held.Header(), make([][]float32, len(channels))
	done, counts := make([]int, len(channels)), make([]int, len(channels))
	for s, stretch := range header.Stretches {
		total := 0
		for i, channel := range channels {
			if counts[i] = held.Length(channel) - done[i]; s < len(header.Stretches)-1 {
				counts[i] = min(counts[i], int(stretch.Samples(header.Channels[channel].Rate)))
			}
			total += counts[i]
		}
		for visits := (total + valuesPerVisit - 1) / valuesPerVisit; visits > 0; visits-- {
			for i, channel := range channels {
				count := (counts[i] + visits - 1) / visits
				runs[i] = slices.Grow(runs[i][:0], count)[:count]
				held.Fill(runs[i], channel, done[i])
				done[i], counts[i] = done[i]+count, counts[i]-count
			}
			if err := visit(s, runs); err != nil {
				return err
			}
		}
	}
	return nil
}

// All returns the index of every channel.
func (h *Header) All() []int {
	channels := make([]int, len(h.Channels))
	for i := range channels {
		channels[i] = i
	}
	return channels
}

// Load reads a whole recording into memory.
func Load(reader Reader) (*Memory, error) {
	m := &Memory{Head: *reader.Header(), Samples: make([][]float32, len(reader.Header().Channels))}
	return m, reader.Scan(m.Head.All(), func(_ int, samples [][]float32) error {
		for i, run := range samples {
			m.Samples[i] = append(m.Samples[i], run...)
		}
		return nil
	})
}
