package spiking

import (
	"context"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// activity is the task of responding at all. Its baseline is each neuron's spikes, as a high and a
// low part so that float32 holds them exactly, and then the steps likewise.
type activity struct{ *model }

func (a *activity) describe() string { return a.stimuli.methods }

func (a *activity) metrics() []results.Metric {
	return []results.Metric{
		{Name: "spikes", Label: "Spikes", NonNegative: true, Meaning: "The spikes of all neurons in all samples."},
		{
			Name: "overlap", Label: "Overlap", Rate: true, Chance: new(0.0), Headline: true,
			Meaning: "The spikes that each neuron's count has in common with the healthy network's, over those that either has.",
		},
		{Name: "active", Label: "Active neurons", Rate: true, Meaning: "The share of the neurons that fired at all."},
		a.firingRate(),
	}
}

func (*activity) networks() int           { return 1 }
func (a *activity) baselineSize() int     { return 2 * (a.neurons() + 1) }
func (*activity) costs() (float64, int64) { return 0, 0 }

func (a *activity) sit(replicate random.Source) (sitting, error) {
	return &listening{unsupervised: unsupervised{a.model, replicate}}, nil
}

// unsupervised is what the tasks without labels share.
type unsupervised struct {
	*model
	replicate random.Source
}

func (u unsupervised) learn(ctx context.Context, r *reservoir, _ int, chosen []string) error {
	return r.eachLesson(ctx, u.stimuli, func(s stimulus) (err error) {
		if chosen == nil || slices.Contains(chosen, strconv.Itoa(s.which+1)) {
			_, err = r.run(s, engine.RunOptions{Learn: true})
		}
		return err
	})
}

func (u unsupervised) examples(ctx context.Context) ([]stimulus, error) {
	return u.firstFew(ctx, u.stimuli, u.replicate)
}

type listening struct {
	unsupervised
	// healthy holds each neuron's spikes, and then the steps.
	healthy []int64
}

func (l *listening) count(ctx context.Context, r *reservoir) ([]int64, error) {
	totals, counts, pending := make([]int64, l.neurons()+1), make([]int32, l.neurons()), 0
	flush := func() {
		for neuron, count := range counts {
			totals[neuron] += int64(count)
		}
		clear(counts)
	}
	err := l.stimuli.each(ctx, l.replicate, func(s stimulus) error {
		response, err := r.run(s, engine.RunOptions{})
		if err != nil {
			return err
		}
		response.AddCounts(counts)
		totals[len(counts)] += int64(s.Steps)
		if pending += s.Steps; pending > 1<<30 {
			flush()
			pending = 0
		}
		return nil
	})
	flush()
	return totals, err
}

const exactBits = 24

func (l *listening) measure(ctx context.Context, r *reservoir, _ int, baseline []float32) error {
	totals, err := l.count(ctx, r)
	for i, total := range totals {
		baseline[2*i], baseline[2*i+1] = float32(total>>exactBits), float32(total&(1<<exactBits-1))
	}
	return err
}

func (l *listening) prime(_ context.Context, _ *reservoir, _ int, baseline []float32) error {
	l.healthy = make([]int64, len(baseline)/2)
	for i := range l.healthy {
		l.healthy[i] = int64(baseline[2*i])<<exactBits + int64(baseline[2*i+1])
	}
	return nil
}

func (l *listening) score(ctx context.Context, r *reservoir, _ int, scores []float64) (err error) {
	totals := l.healthy
	if !r.intact {
		if totals, err = l.count(ctx, r); err != nil {
			return err
		}
	}
	neurons := l.neurons()
	var spikes, shared, either, active int64
	for neuron, count := range totals[:neurons] {
		spikes, active = spikes+count, active+min(count, 1)
		shared, either = shared+min(count, l.healthy[neuron]), either+max(count, l.healthy[neuron])
	}
	overlap := 1.0 // two silences are alike
	if either > 0 {
		overlap = float64(shared) / float64(either)
	}
	copy(scores, []float64{float64(spikes), overlap, float64(active) / float64(neurons), float64(spikes) / float64(neurons) / float64(totals[neurons])})
	return nil
}
