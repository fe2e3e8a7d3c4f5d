package dynamics

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
)

// delayLines turn each delayed output into a further source, a tap, so that the coupling need not
// know of delays. The history is a ring of rows, each with a column for every delayed cell.
type delayLines struct {
	cells []int32
	taps  []tap
	size  int
}

// tap reads a column of the history so many values behind the newest row.
type tap struct{ behind, column int }

// newDelayLines also returns the source of each link: its cell, or a tap, numbered from firstTap.
func newDelayLines(links []circuit.Link, s Settings, firstTap int) (lines delayLines, sources []int32) {
	type signal struct {
		steps int
		cell  int32
	}
	signalOf := func(link circuit.Link) signal { return signal{int(s.stepsIn(link.DelayMS)), link.From} }
	tapOf, columnOf := map[signal]int32{}, map[int32]int{}
	for _, link := range links {
		if link.DelayMS != 0 {
			tapOf[signalOf(link)], columnOf[link.From] = 0, 0
		}
	}
	lines.cells = slices.Sorted(maps.Keys(columnOf))
	for column, cell := range lines.cells {
		columnOf[cell] = column
	}
	inOrder := func(a, b signal) int { return cmp.Or(cmp.Compare(a.steps, b.steps), cmp.Compare(a.cell, b.cell)) }
	for i, delayed := range slices.SortedFunc(maps.Keys(tapOf), inOrder) {
		tapOf[delayed] = int32(firstTap + i)
		lines.taps = append(lines.taps, tap{delayed.steps * len(lines.cells), columnOf[delayed.cell]})
		lines.size = (delayed.steps + 1) * len(lines.cells)
	}
	sources = make([]int32, len(links))
	for i, link := range links {
		sources[i] = link.From
		if link.DelayMS != 0 {
			sources[i] = tapOf[signalOf(link)]
		}
	}
	return lines, sources
}

// remember adds the present outputs to the history.
func (s *Simulator) remember() {
	if s.newest += len(s.delays.cells); s.newest == len(s.history) {
		s.newest = 0
	}
	for column, cell := range s.delays.cells {
		s.history[s.newest+column] = s.outputs[cell]
	}
}

// readTaps sets the taps for a time that is 0, 1 or 2 half steps ahead.
func (s *Simulator) readTaps(halfSteps int) {
	values, width := s.outputs[len(s.x):], len(s.delays.cells)
	for i, t := range s.delays.taps {
		values[i] = s.recall(t.behind-halfSteps/2*width, t.column)
		if halfSteps == 1 {
			values[i] = (values[i] + s.recall(t.behind-width, t.column)) / 2
		}
	}
}

func (s *Simulator) recall(behind, column int) float64 {
	row := s.newest - behind
	if row < 0 {
		row += len(s.history)
	}
	return s.history[row+column]
}
