package feedforward

import "github.com/lesionlab/lesionlab/models/internal/kernel"

// stimuli are the inputs of some cases, laid out for a pack.
type stimuli struct {
	kernel.Grid
	// signs, if it has any columns, stands in for the values, which makes the first layer quicker.
	signs kernel.Signs
}

// stimuliOf lays out the inputs of each lane, to be shown so many cases at a time.
func (p *pack) stimuliOf(singles []kernel.Grid, atOnce int) stimuli {
	const leastForSigns = 16
	s := stimuli{Grid: p.interleave(singles)}
	// Signs round differently, so they are not for a network that could run in a lane.
	if p.denseSize() > mostLaneWeights && min(atOnce, s.Columns) >= leastForSigns {
		s.signs, _ = kernel.SignsOf(&s.Grid)
	}
	return s
}

func (s *stimuli) signed() bool { return s.signs.Columns > 0 }

func (s *stimuli) slice(first, end int) stimuli {
	return stimuli{s.Slice(first, end), s.signs.Slice(first, end)}
}
