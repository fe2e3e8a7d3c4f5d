package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// Engine runs one network, on one goroutine.
type Engine struct {
	wiring *Wiring
	config Config
	// scale is the number of units of potential in a weight of 1.
	scale float64
	// weights are in units of potential, with kernel.FineBits more in the rows that can learn.
	weights []int32
	// living has a bit for each neuron that can fire.
	living       []uint64
	mostIncoming int

	// bundles are the weights laid out for speed, if the network is small enough.
	// Once packed, they stay right but for what has been learnt since.
	bundles                                         kernel.Bundles
	isBundled, isPacked, isForPotentials, hasLearnt bool

	potentials  []int32
	crossed     []uint64
	sources     []uint32
	fixed, fine []uint32

	cells    cells
	post     post
	learning learning
	activity Activity
}

// New returns an engine with the wiring's weights. It never changes the wiring, which may be shared.
func New(w *Wiring, c Config) (*Engine, error) {
	return start(w, c, w.Weights, kernel.Make[int32](len(w.Targets)))
}

// Adopt is New, but takes the weights from the wiring and keeps its own in their memory.
func Adopt(w *Wiring, c Config) (*Engine, error) {
	weights := w.Weights
	w.Weights = nil
	return start(w, c, weights, kernel.View[int32](weights))
}

func start(w *Wiring, c Config, weights []float32, memory []int32) (*Engine, error) {
	// The caller's settings may be shared too.
	if c.ShortTerm != nil {
		c.ShortTerm = new(*c.ShortTerm)
	}
	if c.STDP != nil {
		c.STDP = new(*c.STDP)
	}
	if err := c.Resolve(); err != nil {
		return nil, err
	}
	mostIncoming, err := w.check()
	if err != nil {
		return nil, err
	}
	_, exponent := math.Frexp(c.Neuron.Threshold)
	words := (w.Neurons + 63) / 64
	e := &Engine{
		wiring: w, config: c, scale: math.Ldexp(1, thresholdBits-exponent), mostIncoming: mostIncoming,
		weights: memory, living: make([]uint64, words), crossed: make([]uint64, words),
		potentials: kernel.Make[int32](64*words + kernel.BundleSize),
		sources:    make([]uint32, w.Neurons+w.Inputs+kernel.ListSlack),
	}
	if c.STDP != nil {
		e.fixed, e.fine = make([]uint32, len(e.sources)), make([]uint32, len(e.sources))
	}
	e.post.depth = 1
	if len(w.Delays) > 0 {
		e.post.depth = int(slices.Max(w.Delays))
	}
	if err := e.SetWeights(weights, nil); err != nil {
		return nil, err
	}
	return e, nil
}

// check returns the most synapses that one neuron receives. The kernels rely on what it checks.
func (w *Wiring) check() (mostIncoming int, err error) {
	switch synapses := len(w.Targets); {
	case w.Neurons < 1 || w.Inputs < 0 || len(w.Starts) != w.Neurons+w.Inputs+1 || len(w.Inhibitory) != w.Neurons:
		return 0, errors.New("the wiring's lists do not match its numbers of neurons and inputs")
	case w.Starts[0] != 0 || !slices.IsSorted(w.Starts) || int(w.Starts[len(w.Starts)-1]) != synapses:
		return 0, errors.New("the wiring's sources do not cover its synapses in order")
	case w.Delays != nil && (len(w.Delays) != synapses || slices.Contains(w.Delays, 0)):
		return 0, errors.New("each synapse needs a delay of at least one step")
	}
	incoming := make([]uint32, w.Neurons)
	for synapse, target := range w.Targets {
		if int(target) >= len(incoming) {
			return 0, fmt.Errorf("synapse %d leads to neuron %d, but there are only %d", synapse, target, w.Neurons)
		}
		incoming[target]++
	}
	return int(slices.Max(incoming)), nil
}

// Bytes estimates the memory of an Engine, without its Wiring, the spikes of a sample, and the 8
// bytes a neuron that each step of the longest delay takes.
func Bytes(neurons, synapses int, c Config) int64 {
	perNeuron, perSynapse := int64(48), int64(4)
	if c.Neuron.Kind == Receptors {
		perNeuron += 64
	}
	if c.ShortTerm != nil {
		perNeuron += 24
	}
	if c.STDP != nil {
		perNeuron, perSynapse = perNeuron+40, perSynapse+4
		if c.STDP.Kind == Rewarded {
			perSynapse += 4
		}
	}
	bundled := 5 * min(int64(synapses)+4*int64(neurons), kernel.MostBundles*kernel.BundleSize)
	return perNeuron*int64(neurons) + perSynapse*int64(synapses) + bundled
}

// zeroed returns n zeros, in the memory of old if that is enough.
func zeroed[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n)
	}
	clear(old[:n])
	return old[:n]
}
