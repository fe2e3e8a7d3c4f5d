package single

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// A replicate's stretches of input, which share only the pattern.
const (
	trainingPart = iota
	testPart
	retrainingPart
)

// detector is one replicate of the task of finding a pattern.
type detector struct {
	*DetectSettings
	source  random.Source
	pattern []spike
	// test is kept for lesion after lesion, since drawing it costs far more than playing it.
	test *engine.Activity
	// present marks the blocks of the test that hold the pattern.
	present []bool
}

func (s *DetectSettings) open(source random.Source) subject {
	return &detector{DetectSettings: s, source: source, pattern: drawPattern(s.involvedInputs(), source.Stream(forPattern))}
}

func (*detector) untrained(float64) float64 { return startingWeight }

func (d *detector) train(ctx context.Context, c *cell) error {
	return d.learn(ctx, c, trainingPart, d.Seconds)
}

func (d *detector) retrain(ctx context.Context, c *cell, epochs int) error {
	return d.learn(ctx, c, retrainingPart, cmp.Or(epochs, d.Seconds))
}

func (d *detector) learn(ctx context.Context, c *cell, part, seconds int) error {
	input, neuron := newStimulus(d.DetectSettings, d.pattern, d.source.Part(part)), newSTDPNeuron(c.weights)
	neuron.startLearning(c.fixed)
	var block engine.Activity
	var fired []int
	for done := 0; done < seconds*blocksPerSecond && ctx.Err() == nil; done++ {
		block.Fired, block.Ends = block.Fired[:0], block.Ends[:0]
		input.next(&block)
		fired = neuron.listen(&block, fired[:0], nil)
	}
	return ctx.Err()
}

func (d *detector) drawTest() {
	if d.test != nil {
		return
	}
	const ampleRate = 66 // Hz
	input := newStimulus(d.DetectSettings, d.pattern, d.source.Part(testPart))
	d.test = &engine.Activity{Neurons: d.Inputs, Fired: make([]uint32, 0, ampleRate*d.Inputs*d.TestSeconds)}
	for range d.TestSeconds * blocksPerSecond {
		d.present = append(d.present, input.next(d.test))
	}
}

func (d *detector) score(c *cell, scores []float64) {
	d.drawTest()
	judge(newSTDPNeuron(c.weights).listen(d.test, nil, nil), d.present, scores)
}

// judge scores spikes against the blocks that hold the pattern.
func judge(fired []int, present []bool, scores []float64) {
	presentations, hits, falseAlarms, waited, lastHit := 0, 0, 0, 0, -1
	for _, holdsPattern := range present {
		if holdsPattern {
			presentations++
		}
	}
	for _, tick := range fired {
		if block := tick / blockTicks; !present[block] {
			falseAlarms++
		} else if block != lastHit {
			hits, waited, lastHit = hits+1, waited+tick%blockTicks, block
		}
	}
	scores[successMetric], scores[latencyMetric] = 0, blockMilliseconds
	scores[hitMetric] = float64(hits) / float64(max(presentations, 1))
	scores[falseAlarmMetric] = float64(falseAlarms*blocksPerSecond) / float64(len(present))
	if hits > 0 {
		scores[latencyMetric] = milliseconds(waited) / float64(hits)
	}
	if scores[hitMetric] > 0.98 && falseAlarms == 0 && scores[latencyMetric] < 10 {
		scores[successMetric] = 1
	}
}

func (d *detector) scene(c *cell) *results.Scene {
	d.drawTest()
	shown := &engine.Activity{Neurons: d.Inputs, Fired: d.test.Fired, Ends: d.test.Ends[:shownTicks]}
	neuron, potential := newSTDPNeuron(c.weights), make([]float32, shownTicks)
	neuron.listen(shown, nil, potential)
	var onsets []int
	for block, present := range d.present[:shownTicks/blockTicks] {
		if present {
			onsets = append(onsets, block*blockTicks)
		}
	}
	involved := d.involvedInputs()
	every := (d.Inputs + shownWeights - 1) / shownWeights
	lineOf := func(name string, first, end int) results.Line {
		line := results.Line{Name: name, Start: float64(first), Step: float64(every)}
		for i := first; i < end; i += every {
			line.Y = append(line.Y, float32(c.weights[i]))
		}
		return line
	}
	weights := results.Plot{Title: "Weights", X: "Input", Y: "Weight", Lines: []results.Line{lineOf("In the pattern", 0, involved)}}
	if involved < d.Inputs {
		weights.Lines = append(weights.Lines, lineOf("Not in the pattern", involved, d.Inputs))
	}
	raster := rasterOf(shown, shownTicks)
	return &results.Scene{
		Caption: fmt.Sprintf("The start of the test, with %d evenly spaced inputs of the %d. The first %d take part in the pattern.", raster.Rows, d.Inputs, involved),
		Raster:  raster,
		Plots:   []results.Plot{potentialPlot(potential, "arbitrary units", neuron.threshold, "Starts of the pattern", onsets), weights},
	}
}
