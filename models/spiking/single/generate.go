package single

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/span"
)

var forPattern = random.For("single pattern")

// generator is one replicate of the task of firing at chosen times.
type generator struct {
	*GenerateSettings
	lesson      span.Lesson
	weightScale float64
	neuron      span.Neuron
}

func (s *GenerateSettings) open(source random.Source) subject {
	ticks, stream := s.Milliseconds*ticksPerMillisecond, source.Stream(forPattern)
	spikes := make([]spike, s.Inputs)
	for input := range spikes {
		spikes[input] = spike{uint32(stream.Below(ticks)), uint32(input)}
	}
	pattern := span.Pattern{Activity: &engine.Activity{Neurons: s.Inputs}, TicksPerStep: 1}
	extend(pattern.Activity, spikes, ticks)
	weightScale, rateScale := span.Scales([]span.Pattern{pattern})
	lesson := span.Lesson{Pattern: pattern, Tolerance: ticksOf(s.Tolerance), Rate: s.Rate * rateScale}
	for _, target := range s.Targets {
		lesson.Desired = append(lesson.Desired, ticksOf(target))
	}
	return &generator{GenerateSettings: s, lesson: lesson, weightScale: weightScale}
}

func (g *generator) untrained(quantile float64) float64 {
	return span.StartingWeight * g.weightScale * quantile
}

func (g *generator) train(ctx context.Context, c *cell) error { return g.retrain(ctx, c, 0) }

func (g *generator) retrain(ctx context.Context, c *cell, epochs int) error {
	g.neuron.Weights, g.neuron.Fixed = c.weights, c.fixed
	limit := cmp.Or(epochs, g.Epochs)
	used, learnt := g.neuron.Teach(ctx, g.lesson, limit)
	if c.epochs = float64(used); !learnt {
		c.epochs = -float64(limit)
	}
	return ctx.Err()
}

func (g *generator) score(c *cell, scores []float64) {
	g.neuron.Weights = c.weights
	desired, actual := g.lesson.Desired, g.neuron.Respond(g.lesson.Pattern, nil)
	match := span.Compare(desired, actual, g.lesson.Tolerance)
	missedBy := 0
	for _, target := range desired {
		nearest := g.lesson.Pattern.Ticks()
		next, _ := slices.BinarySearch(actual, target)
		for _, at := range actual[max(next-1, 0):min(next+1, len(actual))] {
			nearest = min(nearest, max(at-target, target-at))
		}
		missedBy += nearest
	}
	scores[matchedMetric] = float64(match.Hits) / float64(len(desired)+match.Extras)
	scores[timingMetric] = milliseconds(missedBy) / float64(len(desired))
	scores[epochsMetric] = c.epochs
}

func (g *generator) scene(c *cell) *results.Scene {
	pattern := g.lesson.Pattern
	potential := make([]float32, pattern.Ticks())
	g.neuron.Weights = c.weights
	g.neuron.Respond(pattern, potential)
	ticks := min(pattern.Ticks(), shownTicks)
	targets, _ := slices.BinarySearch(g.lesson.Desired, ticks)
	var weights results.Line
	for tick := range ticks {
		for _, input := range pattern.At(tick) {
			if int(input) < shownWeights {
				weights.X, weights.Y = append(weights.X, float32(milliseconds(tick))), append(weights.Y, float32(c.weights[input]))
			}
		}
	}
	weights.Name = "Weight"
	raster := rasterOf(pattern.Activity, ticks)
	return &results.Scene{
		Caption: fmt.Sprintf("The pattern that the neuron learnt to answer, on %d of its %d inputs.", raster.Rows, pattern.Neurons),
		Raster:  raster,
		Plots: []results.Plot{
			potentialPlot(potential[:ticks], "mV", span.Threshold, "Targets", g.lesson.Desired[:targets]),
			{Title: "Weights", X: "When the input fires (ms)", Y: "Weight (pA)", Lines: []results.Line{weights}},
		},
	}
}
