package kset

import (
	"context"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/kset/dynamics"
	"github.com/lesionlab/lesionlab/models/kset/rhythm"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

var forShowing = random.For("showcase")

// showing is a run of the task's showcase.
type showing struct {
	// traces are those of model.shown, and their steady part is the second half of the last segment.
	traces     [][]float64
	steadyFrom int
	lyapunov   float64
	// learnt holds the weights at its end, if they adapted during it.
	learnt []float64
}

func (s *showing) steady() [][]float64 {
	steady := make([][]float64, len(s.traces))
	for i, trace := range s.traces {
		steady[i] = trace[s.steadyFrom:]
	}
	return steady
}

// liveLearning returns what adapts during the showcase, which is nothing in a task with lessons.
func (b *brain) liveLearning() *dynamics.Learning {
	if b.task.Kind != responseTask {
		return nil
	}
	return b.learning.online(b.surviving)
}

// show runs the showcase from rest, and leaves the weights as they were. The Lyapunov exponent is
// that of the last segment, carried on for as long again.
func (b *brain) show(ctx context.Context, withLyapunov bool) (*showing, error) {
	s, cells, stimulus := &b.last, b.shown(), b.exam.showcase(b.replicate)
	b.simulator.Reset(b.replicate.Stream(forShowing))
	if b.liveLearning() != nil {
		defer b.simulator.SetWeights(b.weights, b.lost, b.sensitivity)
	}
	for k, part := range stimulus {
		traces, err := b.run(part, b.liveLearning(), cells)
		if err != nil {
			return nil, err
		} else if err := ctx.Err(); err != nil {
			return nil, err
		}
		if k == 0 {
			b.simulator.KeepTraces()
			s.traces = traces
		} else {
			for i, trace := range traces {
				s.traces[i] = append(s.traces[i], trace...)
			}
		}
		s.steadyFrom = len(s.traces[0]) - (len(traces[0])+1)/2
	}
	if b.liveLearning() != nil {
		s.learnt = slices.Clone(b.weights)
		b.simulator.Weights(s.learnt)
	}
	var err error
	if withLyapunov {
		s.lyapunov, err = b.simulator.Lyapunov(b.segment(stimulus[len(stimulus)-1], nil))
	}
	return s, settings.Under("model", err)
}

func (m *model) rhythmMetrics() []results.Metric {
	metrics := rhythm.Metrics()
	if m.task.Lyapunov != nil && !*m.task.Lyapunov {
		return metrics
	}
	return append(metrics, results.Metric{
		Name: "lyapunov", Label: "Lyapunov exponent (1/s)",
		Meaning: "How fast two nearby states part: positive in chaos or where cells sit on an unstable equilibrium, near 0 on a limit cycle, and negative at stable rest.",
	})
}

func (b *brain) scoreRhythm(ctx context.Context, scores []float64) error {
	withLyapunov := len(scores) > len(rhythm.Metrics())
	s, err := b.show(ctx, withLyapunov)
	if err == nil {
		copy(scores, append(rhythm.Measure(s.steady()[:len(b.outputs)], b.network.StepMS).Values(), s.lyapunov))
	}
	return err
}

func (m *model) shownNames() (names []string) {
	for _, port := range slices.Concat(m.circuit.Outputs, m.circuit.Probes) {
		names = append(names, m.circuit.Cells[port.Cell].Name)
	}
	return names
}

// Scene draws the first output and the probes, with the loudest and the quietest of any other outputs.
func (w *workspace) Scene() *results.Scene {
	b, names := w.brain, w.shownNames()
	chosen := []int{0}
	for probe := range w.circuit.Probes {
		chosen = append(chosen, len(w.outputs)+probe)
	}
	amplitudes := amplitudesOf(b.last.steady()[:len(w.outputs)])
	if others := amplitudes[1:]; len(others) > 0 {
		extremes := []int{1 + slices.Index(others, slices.Max(others)), 1 + slices.Index(others, slices.Min(others))}
		chosen = slices.Insert(chosen, min(2, len(chosen)), slices.Compact(extremes)...)
	}
	var drawn [][]float64
	var labels []string
	for _, i := range chosen[:min(len(chosen), 4)] {
		drawn, labels = append(drawn, b.last.traces[i]), append(labels, names[i])
	}
	scene := &results.Scene{Caption: "The response to the stimulus.", Plots: rhythm.Plots(labels, drawn, w.network.StepMS, b.last.steadyFrom)}
	if w.task.Kind != responseTask {
		scene.Caption = "The response to the task's first input."
	}
	if len(amplitudes) > 2 {
		line := results.Line{Name: "amplitude", Step: 1, Marked: true}
		for _, amplitude := range amplitudes {
			line.Y = append(line.Y, float32(amplitude))
		}
		scene.Plots = append(scene.Plots, results.Plot{Title: "Amplitude pattern", X: "Output cell", Y: "Amplitude (SD of the state, a.u.)", Lines: []results.Line{line}})
	}
	if len(w.task.Compare) > 0 && w.isHealthy {
		plots, err := w.compare()
		if scene.Plots = append(scene.Plots, plots...); err != nil {
			scene.Caption += fmt.Sprintf(" The comparisons could not be made: %v.", err)
		}
	}
	return scene
}

func (w *workspace) compare() ([]results.Plot, error) {
	comparison := &rhythm.Comparison{
		Circuit: w.circuit, Settings: w.network.Integration, Weights: w.brain.weights, Stream: w.brain.replicate.Stream(forShowing),
		Integrators: slices.Contains(w.task.Compare, "integrators"), Firing: slices.Contains(w.task.Compare, "firing"),
	}
	for _, s := range w.task.Stimulus {
		comparison.Segments = append(comparison.Segments, w.brain.segment(s, nil))
	}
	return rhythm.Compare(context.Background(), comparison)
}

// Signals returns the last showcase.
func (w *workspace) Signals(context.Context) (*recording.Memory, error) {
	var marks []recording.Annotation
	onset := 0.0
	for i, s := range w.exam.showcase(w.brain.replicate) {
		marks = append(marks, recording.Annotation{Onset: onset, Duration: s.MS / 1000, Text: fmt.Sprintf("segment %d", i+1)})
		onset += s.MS / 1000
	}
	return rhythm.Recording(w.shownNames(), w.brain.last.traces, w.network.StepMS, marks)
}
