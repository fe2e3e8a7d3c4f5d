package rhythm

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
	"github.com/lesionlab/lesionlab/models/kset/dynamics"
	"github.com/lesionlab/lesionlab/models/results"
)

const (
	comparedMS = 100
	// mostWork bounds a circuit's size, in links, times the steps in a ms. It allows a few seconds.
	mostWork, linksPerCell = 1.5e6, 10
)

// stepsPerMS is the ladder of steps. All of them meet at every whole ms.
var stepsPerMS = []int{1, 2, 4, 10, 20, 50, 100}

// errorTrial measures methods against a reference, before even a chaotic circuit can forget its start.
type errorTrial struct {
	*Comparison
	opening        []dynamics.Segment
	cells          []int32
	ladder         []int
	reference      [][]float64
	referencePerMS int
	caption        string
}

func (in *Comparison) newErrorTrial(ctx context.Context) (*errorTrial, error) {
	const fewestSteps, mostOutputs = 3, 64
	t := &errorTrial{Comparison: in, referencePerMS: 1}
	size := float64(len(in.Circuit.Links) + linksPerCell*len(in.Circuit.Cells))
	t.ladder = slices.DeleteFunc(slices.Clone(stepsPerMS), func(steps int) bool { return size*float64(steps) > mostWork })
	if len(t.ladder) < fewestSteps {
		return nil, fmt.Errorf("a circuit of %d links is too large; compare on fewer cells", len(in.Circuit.Links))
	}
	for _, port := range in.Circuit.Outputs[:min(len(in.Circuit.Outputs), mostOutputs)] {
		t.cells = append(t.cells, port.Cell)
	}
	total := 0.0
	for _, segment := range in.Segments {
		if ms := min(math.Ceil(segment.DurationMS), comparedMS-total); ms > 0 {
			t.opening, total = append(t.opening, dynamics.Segment{DurationMS: ms, Input: segment.Input}), total+ms
		}
	}
	exact := method{"the adaptive reference", dynamics.Adaptive, dynamics.Sync}
	if slices.ContainsFunc(in.Circuit.Links, func(link circuit.Link) bool { return link.DelayMS > 0 }) {
		t.referencePerMS = 4 * t.ladder[len(t.ladder)-1]
		exact = method{fmt.Sprintf("Runge-Kutta at %.3g ms", 1/float64(t.referencePerMS)), dynamics.RK4, dynamics.Sync}
	}
	t.caption = fmt.Sprintf("The outputs' error over the first %g ms without noise or learning, against %s, at steps from 1 to %g ms.",
		total, exact.name, 1/float64(t.ladder[len(t.ladder)-1]))
	r, err := in.simulate(ctx, exact, 1/float64(t.referencePerMS), t.opening, t.cells)
	t.reference = r.traces
	return t, err
}

func (t *errorTrial) plot(ctx context.Context, title string, methods []method, againstCost bool) results.Plot {
	plot := results.Plot{Title: title, Caption: t.caption, X: "Step (ms)", Y: "RMS error (a.u.)", LogX: true, LogY: true}
	if againstCost {
		plot.X = "Evaluations of the circuit"
	}
	unstable := false
	for _, m := range methods {
		line := results.Line{Name: m.name, Marked: true}
		for _, steps := range t.ladder {
			x := 1 / float64(steps)
			r, err := t.simulate(ctx, m, x, t.opening, t.cells)
			if err != nil {
				unstable = true
				continue
			}
			if againstCost {
				x = r.cost
			}
			line.X, line.Y = append(line.X, float32(x)), append(line.Y, short(t.errorOf(r.traces, steps)))
		}
		plot.Lines = append(plot.Lines, line)
	}
	if unstable {
		plot.Caption += " Steps too coarse for a method or for the delays are left out."
	}
	return plot
}

func (t *errorTrial) errorOf(traces [][]float64, perMS int) float64 {
	var squares, count float64
	for i, trace := range traces {
		for ms := 1; ms*perMS <= len(trace); ms++ {
			difference := trace[ms*perMS-1] - t.reference[i][ms*t.referencePerMS-1]
			squares, count = squares+float64(difference*difference), count+1
		}
	}
	return math.Sqrt(squares / count)
}
