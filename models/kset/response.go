package kset

import (
	"context"
	"fmt"
	"strings"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

// response is the task of answering a stimulus. Its baseline is the healthy outputs' amplitudes. Scoring
// the healthy circuit gives those anyway, so they are not stored.
type response struct {
	task          *taskSettings
	width, inputs int
	outputs       int
}

func newResponse(task *taskSettings) (*response, error) {
	r := &response{task: task}
	for i, s := range task.Stimulus {
		if len(s.Input) > 1 && r.width > 0 && len(s.Input) != r.width {
			return nil, settings.Problemf(settings.Item("task.stimulus", i), "has %d inputs, but an earlier segment has %d", len(s.Input), r.width)
		} else if len(s.Input) > 1 {
			r.width = len(s.Input)
		}
	}
	return r, nil
}

func (r *response) channels() int { return r.width }

func (r *response) fit(m *model) error {
	r.inputs, r.outputs = len(m.circuit.Inputs), len(m.outputs)
	return nil
}

func (r *response) cellsPerPattern() float64           { return float64(r.inputs) }
func (*response) networks() int                        { return 1 }
func (*response) baselineSize() int                    { return 0 }
func (*response) lessons(random.Source, int) []pattern { return nil }
func (r *response) showcase(random.Source) []segment   { return r.task.Stimulus }
func (*response) duration() (evaluation, pass float64) { return 0, 0 }

func (r *response) describe() string {
	var parts []string
	for _, s := range r.task.Stimulus[:min(len(r.task.Stimulus), 8)] {
		input := "no input"
		if len(s.Input) == 1 {
			input = fmt.Sprintf("input %g", s.Input[0])
		} else if len(s.Input) > 1 {
			input = "a value for each input"
		}
		parts = append(parts, fmt.Sprintf("%s for %g ms", input, s.MS))
	}
	if more := len(r.task.Stimulus) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("%d more segments", more))
	}
	return "From rest, the circuit had " + strings.Join(parts, ", then ") + "."
}

func (*response) metrics() []results.Metric {
	return []results.Metric{{
		Name: "overlap", Label: "Overlap", Rate: true, Chance: new(0.0), Headline: true,
		Meaning: "The amplitude that each output has in common with the healthy circuit's, over the greater of the two.",
	}}
}

func (*response) measure(context.Context, *brain, int, []float64) error { return nil }

// score relies on the showcase having just been run, and on the healthy circuit if b has no reference yet.
func (r *response) score(_ context.Context, b *brain, _ int, _, scores []float64) error {
	const atRest = 1e-6
	amplitudes := amplitudesOf(b.last.steady()[:r.outputs])
	if b.reference == nil {
		b.reference = amplitudes
	}
	var shared, either float64
	for i, amplitude := range amplitudes {
		shared, either = shared+min(amplitude, b.reference[i]), either+max(amplitude, b.reference[i])
	}
	if scores[0] = 1; either > atRest {
		scores[0] = shared / either
	}
	return nil
}
