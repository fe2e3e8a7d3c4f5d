package readout

import (
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/ridge"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// Classifier is a fitted readout. It keeps nothing of the Responses that it was fitted on.
type Classifier interface {
	// Probabilities sets into, which has a place for each class, for a case of any Responses with
	// the same settings, neurons and steps. They sum to 1, and the greatest is the readout's decision.
	Probabilities(r *Responses, which int, into []float64)
}

// Responses keeps what a readout needs of each case's spikes. Add is not safe for concurrent use.
type Responses struct {
	settings Settings
	shape    Shape
	// vectors holds each case's mean over the samples so far, and added counts those.
	vectors ridge.Rows
	added   []int
	// peaks holds each case's mean PSPmax, for the readouts whose neurons race.
	peaks []float64
	// samples holds what is needed of each case's samples at recall.
	samples [][]kept

	counter *counter
	ranker  *ranker
}

// kept is one sample: its order of first spikes for eSNN, its raster for deSNNm, or its spikes for SPAN.
type kept struct {
	order  []uint32
	raster []uint64
	spikes *engine.Activity
}

// NewResponses returns empty responses for resolved settings.
func NewResponses(s *Settings, shape Shape) (*Responses, error) {
	if err := s.Check(shape); err != nil {
		return nil, err
	}
	r := &Responses{settings: *s, shape: shape, added: make([]int, shape.Cases)}
	width := s.width(shape)
	r.vectors = ridge.Rows{Width: width, Values: make([]float32, shape.Cases*width), Noise: countNoise}
	r.peaks, r.samples = make([]float64, shape.Cases), make([][]kept, shape.Cases)
	switch s.Kind {
	case Ridge:
		r.counter = newCounter(shape.Neurons, s.binSteps(shape))
	case ESNN, DeSNN, DeSNNm:
		r.ranker = newRanker(s, shape.Neurons)
	}
	return r, nil
}

// Clear forgets every sample.
func (r *Responses) Clear() {
	clear(r.vectors.Values)
	clear(r.added)
	clear(r.peaks)
	clear(r.samples)
}

// Add takes in one of a case's samples, which the caller may then reuse.
func (r *Responses) Add(which int, a *engine.Activity) {
	if a.Steps() > r.shape.Steps {
		panic(fmt.Sprintf("readout: a sample has %d steps, but the shape allows %d", a.Steps(), r.shape.Steps))
	}
	r.added[which]++
	// A running mean keeps a constant exact, however many samples a case has.
	mean, share := r.vectors.Row(which), 1/float32(r.added[which])
	if r.counter != nil {
		r.counter.blend(mean, a, share)
	}
	if r.ranker != nil {
		r.ranker.learn(a)
		for neuron, weight := range r.ranker.weights {
			mean[neuron] += float32((float32(weight) - mean[neuron]) * share)
		}
	}
	switch r.settings.Kind {
	case ESNN:
		r.samples[which] = append(r.samples[which], kept{order: slices.Clone(r.ranker.order)})
		r.peaks[which] += (r.ranker.rankedPeak() - r.peaks[which]) / float64(r.added[which])
	case DeSNNm:
		r.samples[which] = append(r.samples[which], kept{raster: raster(a, r.shape.Neurons)})
		r.peaks[which] += (r.ranker.replayedPeak() - r.peaks[which]) / float64(r.added[which])
	case SPAN:
		spikes := &engine.Activity{Neurons: a.Neurons, Fired: slices.Clone(a.Fired), Ends: slices.Clone(a.Ends)}
		r.samples[which] = append(r.samples[which], kept{spikes: spikes})
	}
}

// Vectors returns a row for each case, sharing its memory, or no Width if the readout needs spikes.
func (r *Responses) Vectors() ridge.Rows {
	if r.settings.VectorWidth(r.shape) == 0 {
		return ridge.Rows{}
	}
	return r.vectors
}

// SetVectors copies back what Vectors returned. Call Clear before adding samples again.
func (r *Responses) SetVectors(vectors ridge.Rows) {
	own := r.Vectors()
	if vectors.Width != own.Width || len(vectors.Values) != len(own.Values) {
		panic("readout: the vectors are of another shape")
	}
	copy(own.Values, vectors.Values)
}

// Fit trains the readout on some cases, at least one. classes has an entry for every case.
func (r *Responses) Fit(training []int, classes []int, classCount int, stream random.Stream) Classifier {
	switch r.settings.Kind {
	case Ridge:
		return linear{ridge.Classifier(r.vectors, training, classes, classCount, r.settings.Penalty)}
	case SPAN:
		return r.fitSpan(training, classes, classCount, stream)
	case DeSNN:
		return newVote(r.evolve(training, classes), classCount, r.settings.Neighbours)
	}
	return newRace(r.evolve(training, classes), r.settings.Fraction)
}
