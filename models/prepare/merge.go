package prepare

import (
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/signal"
)

// merger is one scan of a conformed recording. It brings channels of each rate to the common one,
// and passes them on in step.
type merger struct {
	*conformed
	visit  recording.Visit
	groups []*rateGroup
	// stretch is the current one, of which passed samples have been visited.
	stretch int
	passed  int64
	// waiting holds the samples of groups that are ahead of others.
	waiting, runs [][]float32
}

// rateGroup is the channels of one native rate.
type rateGroup struct {
	rate    float64
	members []int
	// write feeds the first of the streams, each of which feeds the next.
	write   signal.Emit
	streams []signal.Stream
	taken   int64
	runs    [][]float32
}

func newMerger(c *conformed, channels []int, visit recording.Visit) (*merger, error) {
	m := &merger{conformed: c, visit: visit, waiting: make([][]float32, len(channels)), runs: make([][]float32, len(channels))}
	for i, channel := range channels {
		place := slices.IndexFunc(m.groups, func(g *rateGroup) bool { return g.rate == c.rates[channel] })
		if place < 0 {
			place, m.groups = len(m.groups), append(m.groups, &rateGroup{rate: c.rates[channel]})
		}
		m.groups[place].members = append(m.groups[place].members, i)
	}
	for _, g := range m.groups {
		if err := m.connect(g); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// connect builds a group's streams, from the last to the first.
func (m *merger) connect(g *rateGroup) error {
	g.runs = make([][]float32, len(g.members))
	g.write = func(signals [][]float32) error { return m.collect(g, signals) }
	if rate := m.header.Channels[0].Rate; g.rate != rate {
		resampler, err := signal.NewResampler(g.rate, rate, len(g.members), g.write)
		if err != nil {
			return err
		}
		g.write, g.streams = resampler.Write, []signal.Stream{resampler}
	}
	var notches signal.Filter
	for _, frequency := range m.notches {
		if frequency < g.rate/2 {
			notches = append(notches, signal.Notch(frequency, g.rate)...)
		}
	}
	if len(notches) > 0 {
		filter, err := signal.NewZeroPhase([]signal.Filter{notches}, len(g.members), g.write)
		if err != nil {
			return fmt.Errorf("notch_hz: %w", err)
		}
		g.write, g.streams = filter.Write, slices.Insert(g.streams, 0, signal.Stream(filter))
	}
	return nil
}

func (m *merger) write(stretch int, samples [][]float32) error {
	if stretch >= len(m.kept) {
		return errEnough
	}
	if err := m.advance(stretch); err != nil {
		return err
	}
	surplus := stretch == len(m.kept)-1
	for _, g := range m.groups {
		offered := int64(len(samples[g.members[0]]))
		wanted := m.kept[stretch].Samples(g.rate) - g.taken
		count := min(offered, wanted)
		for i, member := range g.members {
			g.runs[i] = samples[member][:count]
		}
		g.taken, surplus = g.taken+count, surplus && offered > wanted
		if err := g.write(g.runs); err != nil {
			return err
		}
	}
	if surplus {
		return errEnough
	}
	return nil
}

// advance finishes the stretches before that one.
func (m *merger) advance(stretch int) error {
	for ; m.stretch < stretch; m.stretch, m.passed = m.stretch+1, 0 {
		for _, g := range m.groups {
			if stated := m.kept[m.stretch].Samples(g.rate); g.taken < stated {
				return fmt.Errorf("the stretch at %g s ends after %d of its %d samples", m.kept[m.stretch].Onset, g.taken, stated)
			}
			g.taken = 0
			for _, stream := range g.streams {
				if err := stream.End(); err != nil {
					return err
				}
			}
		}
		for i := range m.waiting {
			m.waiting[i] = m.waiting[i][:0]
		}
	}
	return nil
}

// collect takes a group's output, and passes on as much as every group has made.
func (m *merger) collect(g *rateGroup, signals [][]float32) error {
	if len(m.groups) == 1 {
		return m.pass(signals, len(signals[0]))
	}
	for i, member := range g.members {
		m.waiting[member] = append(m.waiting[member], signals[i]...)
	}
	ready := len(slices.MinFunc(m.waiting, func(a, b []float32) int { return len(a) - len(b) }))
	if ready == 0 {
		return nil
	}
	err := m.pass(m.waiting, ready)
	for i, run := range m.waiting {
		m.waiting[i] = slices.Delete(run, 0, ready)
	}
	return err
}

func (m *merger) pass(signals [][]float32, ready int) error {
	count := min(int64(ready), m.header.Stretches[m.stretch].Samples(m.header.Channels[0].Rate)-m.passed)
	if count == 0 {
		return nil
	}
	for i, run := range signals {
		m.runs[i] = run[:count:count]
	}
	m.passed += count
	return m.visit(m.stretch, m.runs)
}
