package kset

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

const (
	// completeAbove is the ratio at which a pattern counts as completed.
	completeAbove = 5
	mostCues      = 10_000
)

// completion is the task of setting off a whole assembly from some of its cells.
type completion struct {
	task          *taskSettings
	cueSize, size int
	cues          []cue
}

// cue is some cells of an assembly.
type cue struct{ assembly, cells []int }

func newCompletion(task *taskSettings) (*completion, error) {
	c := &completion{task: task, cueSize: task.CueSize}
	if c.cueSize == 0 {
		c.cueSize = max(1, len(slices.MinFunc(task.Assemblies, func(a, b []int) int { return len(a) - len(b) }))/2)
	}
	for i, assembly := range task.Assemblies {
		key := settings.Item("task.assemblies", i)
		switch {
		case len(assembly) <= c.cueSize:
			return nil, settings.Problemf(key, "has %d cells, so a cue of %d leaves none to complete", len(assembly), c.cueSize)
		case len(slices.Compact(slices.Sorted(slices.Values(assembly)))) < len(assembly):
			return nil, settings.Problemf(key, "lists a cell twice")
		case float64(len(c.cues))+combin.GeneralizedBinomial(float64(len(assembly)), float64(c.cueSize)) > mostCues:
			return nil, settings.Problemf("task.cue_size", "gives more than the limit of %d cues; choose fewer cells, or nearly all", mostCues)
		}
		for _, places := range combin.Combinations(len(assembly), c.cueSize) {
			for k, place := range places {
				places[k] = assembly[place]
			}
			c.cues = append(c.cues, cue{assembly, places})
		}
	}
	return c, nil
}

func (*completion) channels() int { return 0 }

func (c *completion) fit(m *model) error {
	if c.size = len(m.circuit.Inputs); c.size != len(m.outputs) {
		return settings.Problemf("model.circuit", "completion needs an output for each input, and there are %d and %d", len(m.outputs), c.size)
	}
	for i, assembly := range c.task.Assemblies {
		if key := settings.Item("task.assemblies", i); slices.Max(assembly) >= c.size {
			return settings.Problemf(key, "there is no cell %d: they count from 0, and model.cells is %d", slices.Max(assembly), c.size)
		} else if len(assembly) == c.size {
			return settings.Problemf(key, "holds every cell, which leaves no outsider to compare with")
		}
	}
	return nil
}

func (c *completion) cellsPerPattern() (mean float64) {
	for _, assembly := range c.task.Assemblies {
		mean += float64(len(assembly))
	}
	return mean / float64(len(c.task.Assemblies))
}

func (*completion) networks() int                                         { return 1 }
func (*completion) baselineSize() int                                     { return 0 }
func (*completion) measure(context.Context, *brain, int, []float64) error { return nil }

func (c *completion) duration() (evaluation, pass float64) {
	each := c.task.PresentMS + c.task.RestMS
	return each * float64(len(c.cues)), each * float64(len(c.task.Assemblies))
}

func (c *completion) input(cells []int) []float64 {
	input := make([]float64, c.size)
	for _, cell := range cells {
		input[cell] = 1
	}
	return input
}

func (c *completion) lessons(random.Source, int) (patterns []pattern) {
	for i, assembly := range c.task.Assemblies {
		patterns = append(patterns, pattern{strconv.Itoa(i + 1), c.input(assembly)})
	}
	return patterns
}

func (c *completion) showcase(random.Source) []segment {
	return []segment{{c.task.PresentMS, c.input(c.cues[0].cells)}}
}

func (c *completion) describe() string {
	return fmt.Sprintf("It learnt %d assemblies, and was given each of the %d cues that drive %d of an assembly's cells.", len(c.task.Assemblies), len(c.cues), c.cueSize)
}

func (*completion) metrics() []results.Metric {
	return []results.Metric{
		{
			Name: "response", Label: "Response", Rate: true, Chance: new(0.0), Headline: true,
			Meaning: fmt.Sprintf("The share of the cues whose completion ratio exceeds %d.", completeAbove),
		},
		{
			Name: "completion_ratio", Label: "Completion ratio", NonNegative: true,
			Meaning: "The amplitude of the assembly's weakest uncued cell over that of the strongest cell outside it, for the median cue.",
		},
	}
}

func (c *completion) score(ctx context.Context, b *brain, _ int, _, scores []float64) error {
	// Outsiders count as at least this loud, or a mere tremor would pass for completion.
	const quietest = 1e-3
	ratios, completed := make([]float64, len(c.cues)), 0
	for i, cue := range c.cues {
		amplitudes, err := b.respond(ctx, c.input(cue.cells), i)
		if err != nil {
			return err
		}
		weakest, strongest := math.Inf(1), quietest
		for cell, amplitude := range amplitudes {
			if !slices.Contains(cue.assembly, cell) {
				strongest = max(strongest, amplitude)
			} else if !slices.Contains(cue.cells, cell) {
				weakest = min(weakest, amplitude)
			}
		}
		if ratios[i] = weakest / strongest; ratios[i] > completeAbove {
			completed++
		}
	}
	slices.Sort(ratios)
	scores[0], scores[1] = float64(completed)/float64(len(ratios)), (ratios[len(ratios)/2]+ratios[(len(ratios)-1)/2])/2
	return nil
}
