package spiking

import (
	"context"
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

var forCues = random.For("cue-channels")

// recollection is the task of giving a sample's whole response to a part of it. Its baseline is the
// healthy network's full responses, and then the scores of the network before it learnt.
type recollection struct{ *model }

// The order of its metrics.
const (
	recalledMetric = iota
	overlapMetric
	orderMetric
	recallMetrics
)

func newRecollection(m *model) (*recollection, error) {
	const mostSamples = 2000
	switch channels := m.channels(); {
	case m.stimuli.samples < 2 || m.stimuli.samples > mostSamples:
		return nil, settings.Problemf("task", "recall takes from 2 to %d samples, and there are %d", mostSamples, m.stimuli.samples)
	case m.task.Cue.Channels > 0 && settings.Count(m.task.Cue.Channels, channels)%channels == 0:
		return nil, settings.Problemf("task.cue.channels", "shows all or none of the %d channels", channels)
	case m.task.Cue.Beginning > 0 && settings.Count(m.task.Cue.Beginning, m.stimuli.steps)%m.stimuli.steps == 0:
		return nil, settings.Problemf("task.cue.beginning", "shows all or none of the %d steps", m.stimuli.steps)
	}
	return &recollection{m}, nil
}

// channels counts anonymous lines as one each.
func (m *model) channels() int {
	if named := len(m.stimuli.feed.Channels); named > 0 {
		return named
	}
	return m.stimuli.feed.Lines
}

func (c *recollection) describe() string {
	text, cue := c.stimuli.methods+" The frozen cube was shown", c.task.Cue
	if cue.Channels > 0 {
		text += fmt.Sprintf(" a random %g of the channels of", cue.Channels)
	}
	if cue.Beginning > 0 {
		return text + fmt.Sprintf(" the first %g of each sample. What it did after that was compared with the healthy cube's response to the whole sample.", cue.Beginning)
	}
	return text + " each sample. Its response was compared with the healthy cube's to the whole sample."
}

func (c *recollection) metrics() []results.Metric {
	metrics := []results.Metric{
		recalledMetric: {
			Name: "recall", Label: "Recall", Rate: true, Chance: new(1 / float64(c.stimuli.samples)),
			Meaning: "The share of the cues whose response is more like their own sample's than any other's. Ties share the credit.",
		},
		overlapMetric: {
			Name: "overlap", Label: "Overlap", Rate: true, Chance: new(0.0), Headline: true,
			Meaning: "The spikes that each neuron's count has in common with the full response, over those that either has.",
		},
		orderMetric: {
			Name: "order", Label: "First-spike order",
			Meaning: "The correlation of first-spike times with those of the full response, over the neurons that fire in both.",
		},
	}
	if c.network.STDP != nil {
		for _, metric := range metrics[overlapMetric:] {
			metrics = append(metrics, results.Metric{
				Name: metric.Name + "_gain", Label: metric.Label + ": gain from learning", Only: []string{results.None},
				Meaning: fmt.Sprintf("How far %s exceeds that of the same cube before it learnt.", metric.Name),
			})
		}
	}
	return append(metrics, c.firingRate())
}

func (*recollection) networks() int       { return 1 }
func (c *recollection) baselineSize() int { return 2*c.neurons()*c.stimuli.samples + recallMetrics }

func (c *recollection) costs() (float64, int64) {
	return 1e-9 * float64(c.stimuli.samples*c.stimuli.samples*c.neurons()), 0
}

func (c *recollection) sit(replicate random.Source) (sitting, error) {
	return &cueing{unsupervised: unsupervised{c.model, replicate}}, nil
}

type cueing struct {
	unsupervised
	baseline []float32
}

// trace is each neuron's spikes after the cue's beginning, and the step of its first, from 1.
type trace struct{ counts, firsts []float32 }

func (c *cueing) traceAt(values []float32, sample int) trace {
	n := c.neurons()
	return trace{values[2*n*sample:][:n], values[2*n*sample+n:][:n]}
}

func (c *cueing) fill(t trace, response *engine.Activity) {
	clear(t.counts)
	clear(t.firsts)
	for step := settings.Count(c.task.Cue.Beginning, response.Steps()); step < response.Steps(); step++ {
		for _, neuron := range response.At(step) {
			if t.counts[neuron]++; t.firsts[neuron] == 0 {
				t.firsts[neuron] = float32(step + 1)
			}
		}
	}
}

func (c *cueing) cue(s stimulus) stimulus {
	order, stream := make([]uint32, c.channels()), c.replicate.Part(s.number).Stream(forCues)
	random.Ascending(order)
	steps := s.Steps
	if share := c.task.Cue.Beginning; share > 0 {
		steps = settings.Count(share, steps)
	}
	if share := c.task.Cue.Channels; share > 0 {
		stream.Shuffle(order, 0, len(order))
		order = order[:settings.Count(share, len(order))]
	}
	shown, linesEach := encode.NewTrains(s.Lines, 1), s.Lines/c.channels()
	for _, channel := range order {
		for line := range linesEach {
			shown.Set(0, int(channel)*linesEach+line)
		}
	}
	cue := stimulus{encode.NewTrains(s.Lines, s.Steps), s.which, s.number}
	for i, word := range s.Bits[:steps*s.Words()] {
		cue.Bits[i] = word & shown.Bits[i%s.Words()]
	}
	return cue
}

func (c *cueing) respondInFull(ctx context.Context, r *reservoir, responses []float32) error {
	return c.stimuli.each(ctx, c.replicate, func(s stimulus) error {
		response, err := r.run(s, engine.RunOptions{})
		if err == nil {
			c.fill(c.traceAt(responses, s.number), response)
		}
		return err
	})
}

func (c *cueing) measure(ctx context.Context, r *reservoir, _ int, baseline []float32) error {
	if learnt := r.learnt; c.network.STDP != nil {
		if err := r.restore(nil); err != nil {
			return err
		}
		if err := c.respondInFull(ctx, r, baseline); err != nil {
			return err
		}
		untrained, _, err := c.compare(ctx, r, baseline)
		if err != nil {
			return err
		}
		for i, score := range untrained {
			baseline[len(baseline)-recallMetrics+i] = float32(score)
		}
		if err := r.restore(learnt); err != nil {
			return err
		}
	}
	return c.respondInFull(ctx, r, baseline)
}

func (c *cueing) prime(_ context.Context, _ *reservoir, _ int, baseline []float32) error {
	c.baseline = baseline
	return nil
}

func (c *cueing) compare(ctx context.Context, r *reservoir, responses []float32) (means [recallMetrics]float64, fired firing, err error) {
	cued, samples := c.traceAt(make([]float32, 2*c.neurons()), 0), c.stimuli.samples
	err = c.stimuli.each(ctx, c.replicate, func(s stimulus) error {
		response, err := r.run(c.cue(s), engine.RunOptions{})
		if err != nil {
			return err
		}
		c.fill(cued, response)
		fired.add(response)
		full := c.traceAt(responses, s.number)
		own, ties := overlapOf(cued.counts, full.counts), 0.0
		for other := range samples {
			if overlap := overlapOf(cued.counts, c.traceAt(responses, other).counts); overlap > own {
				ties = math.Inf(1)
			} else if overlap == own {
				ties++
			}
		}
		for i, score := range [recallMetrics]float64{1 / ties, own, correlation(cued.firsts, full.firsts)} {
			means[i] += score
		}
		return nil
	})
	for i := range means {
		means[i] /= float64(samples)
	}
	return means, fired, err
}

func (c *cueing) score(ctx context.Context, r *reservoir, _ int, scores []float64) error {
	means, fired, err := c.compare(ctx, r, c.baseline)
	copy(scores, means[:])
	for i := overlapMetric; c.network.STDP != nil && i < recallMetrics; i++ {
		scores[recallMetrics+i-overlapMetric] = float64(float32(means[i]) - c.baseline[len(c.baseline)-recallMetrics+i])
	}
	scores[len(scores)-1] = fired.rate()
	return err
}

func (c *cueing) examples(ctx context.Context) ([]stimulus, error) {
	few, err := c.unsupervised.examples(ctx)
	for i := range few {
		few[i] = c.cue(few[i])
	}
	return few, err
}

// overlapOf is 0 for two silences, in which nothing was recalled.
func overlapOf(a, b []float32) float64 {
	var shared, either int64
	for i := range a {
		x, y := int64(a[i]), int64(b[i])
		shared, either = shared+min(x, y), either+max(x, y)
	}
	return float64(shared) / float64(max(either, 1))
}

// correlation leaves out the pairs that have a 0, and is 0 where it is undefined.
func correlation(a, b []float32) float64 {
	var n, meanA, meanB, squaresA, squaresB, products float64
	for i := range a {
		if x, y := float64(a[i]), float64(b[i]); x > 0 && y > 0 {
			n++
			dx, dy := x-meanA, y-meanB
			meanA, meanB = meanA+dx/n, meanB+dy/n
			squaresA, squaresB, products = squaresA+float64(dx*(x-meanA)), squaresB+float64(dy*(y-meanB)), products+float64(dx*(y-meanB))
		}
	}
	if squaresA == 0 || squaresB == 0 {
		return 0
	}
	return products / math.Sqrt(squaresA*squaresB)
}
