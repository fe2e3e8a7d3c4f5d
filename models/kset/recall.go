package kset

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

var forFlips = random.For("flips")

// recall is the task of naming a pattern by the amplitudes that it evokes. Its baseline is the templates.
type recall struct {
	task     *taskSettings
	patterns []pattern
	classes  classify.Levels
	outputs  int
}

func newRecall(task *taskSettings, table *dataset.Table) (r *recall, err error) {
	r = &recall{task: task}
	labels := dataset.Column{Name: "label"}
	for row, label := range table.Columns[0].Text {
		p := pattern{label: cmp.Or(label, strconv.Itoa(row+1))}
		for _, column := range table.Columns[1:] {
			p.input = append(p.input, column.Numbers[row])
		}
		r.patterns, labels.Text = append(r.patterns, p), append(labels.Text, p.label)
	}
	if r.classes, err = classify.LevelsOf(table, labels); err == nil && len(r.classes.Names) < 2 {
		err = settings.Problemf("task.patterns", "every pattern has the same label, so there is nothing to tell apart")
	}
	return r, err
}

func (r *recall) channels() int { return len(r.patterns[0].input) }

func (r *recall) fit(m *model) error {
	r.outputs = len(m.outputs)
	return nil
}

func (r *recall) cellsPerPattern() (total float64) {
	for _, p := range r.patterns {
		total += dot(p.input, p.input)
	}
	return total / float64(len(r.patterns))
}

func (*recall) networks() int                          { return 1 }
func (r *recall) baselineSize() int                    { return len(r.classes.Names)*r.outputs + 1 }
func (r *recall) lessons(random.Source, int) []pattern { return r.patterns }

func (r *recall) showcase(random.Source) []segment {
	return []segment{{r.task.PresentMS, r.patterns[0].input}}
}

func (r *recall) duration() (evaluation, pass float64) {
	pass = (r.task.PresentMS + r.task.RestMS) * float64(len(r.patterns))
	return pass * float64(1+r.task.Copies), pass
}

func (r *recall) describe() string {
	return fmt.Sprintf("It learnt %d patterns, and each was then given whole and in %d copies with %g of its pixels flipped. %s",
		len(r.patterns), r.task.Copies, *r.task.Flip, matching)
}

const matching = "An input was given the class whose mean amplitudes, in the healthy circuit and at unit length, had the largest dot product with its own."

func (r *recall) metrics() []results.Metric {
	chance := new(r.classes.LargestShare())
	return []results.Metric{
		{Name: "recall", Label: "Recall", Rate: true, Chance: chance, Meaning: "The share of the whole patterns that are named correctly."},
		{Name: "response", Label: "Response", Rate: true, Chance: chance, Headline: true, Meaning: "The share of the noisy copies that are named correctly."},
	}
}

func (r *recall) measure(ctx context.Context, b *brain, _ int, baseline []float64) error {
	return templates(baseline).fit(ctx, b, r.patterns, func(pattern int) int { return r.classes.Of[pattern] })
}

func (r *recall) score(ctx context.Context, b *brain, _ int, baseline, scores []float64) error {
	count, probabilities, order := len(r.patterns), make([]float64, len(r.classes.Names)), make([]uint32, r.channels())
	var right [2]int
	for trial := range count * (1 + r.task.Copies) {
		input, isCopy := slices.Clone(r.patterns[trial%count].input), min(trial/count, 1)
		flips, stream := isCopy*settings.Count(*r.task.Flip, len(order)), b.replicate.Part(trial).Stream(forFlips)
		random.Ascending(order)
		stream.Shuffle(order, 0, flips)
		for _, pixel := range order[:flips] {
			input[pixel] = 1 - input[pixel]
		}
		amplitudes, err := b.respond(ctx, input, trial)
		if err != nil {
			return err
		}
		if templates(baseline).match(amplitudes, probabilities); classify.Likeliest(probabilities) == r.classes.Of[trial%count] {
			right[isCopy]++
		}
	}
	scores[0], scores[1] = float64(right[0])/float64(count), float64(right[1])/float64(count*r.task.Copies)
	return nil
}
