package recording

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
func (m *Memory) Scan(channels []int, visit Visit) error {
	const valuesPerVisit = 1 << 18
	copies, rests := make([][]float32, len(channels)), make([][]float32, len(channels))
	for i, channel := range channels {
		rests[i] = m.Samples[channel]
	}
	counts := make([]int, len(channels))
	for s, stretch := range m.Head.Stretches {
		total := 0
		for i, channel := range channels {
			if counts[i] = len(rests[i]); s < len(m.Head.Stretches)-1 {
				counts[i] = min(counts[i], int(stretch.Samples(m.Head.Channels[channel].Rate)))
			}
			total += counts[i]
		}
		for visits := (total + valuesPerVisit - 1) / valuesPerVisit; visits > 0; visits-- {
			for i, rest := range rests {
				count := (counts[i] + visits - 1) / visits
				copies[i], rests[i], counts[i] = append(copies[i][:0], rest[:count]...), rest[count:], counts[i]-count
			}
			if err := visit(s, copies); err != nil {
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
