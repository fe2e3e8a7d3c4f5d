package feedforward

import (
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/results"
)

// architecture is the wiring of a network. Its parameters are the synapses, by layer, source and
// target, and then the biases, by layer and target.
type architecture struct {
	layers                        []layer
	synapses, parameters, neurons int
	hidden, output                response
}

// layer joins one row of cells to the next. A neuron is a hidden unit: a single cell or, in a
// two-tier network, its share of the cells of several layers.
type layer struct {
	in, out int
	// blocks is the number of equal parts that are wired apart: 1, or inside units their number.
	blocks int
	// units is the number of neurons that the targets belong to, or 0 for the outputs.
	units int
	// inner means that the targets lie inside their neurons and are not their outputs.
	inner                                bool
	firstSynapse, firstBias, firstNeuron int
}

func newArchitecture(inputs int, hidden, unit []int, outputs int) architecture {
	var a architecture
	add := func(l layer) {
		l.in, l.firstSynapse, l.firstNeuron = inputs, a.synapses, a.neurons
		a.layers, a.synapses, inputs = append(a.layers, l), a.synapses+l.in*l.fanOut(), l.out
	}
	for _, units := range hidden {
		blocks := 1
		for _, cells := range unit {
			add(layer{out: units * cells, blocks: blocks, units: units, inner: true})
			blocks = units
		}
		add(layer{out: units, blocks: blocks, units: units})
		a.neurons += units
	}
	add(layer{out: outputs, blocks: 1})
	a.parameters = a.synapses
	for i := range a.layers {
		a.layers[i].firstBias = a.parameters
		a.parameters += a.layers[i].out
	}
	return a
}

func (a *architecture) last() *layer { return &a.layers[len(a.layers)-1] }

// denseSize counts the weights as they are held, absent ones between blocks included.
func (a *architecture) denseSize() (size float64) {
	for _, l := range a.layers {
		size += float64(l.in+1) * float64(l.out)
	}
	return size
}

func (l *layer) fanOut() int { return l.out / l.blocks }
func (l *layer) fanIn() int  { return l.in / l.blocks }

// firstTarget returns the first of the fanOut cells that a source feeds.
func (l *layer) firstTarget(source int) int { return source / l.fanIn() * l.fanOut() }

// outgoing returns the part of parameters that holds a source's synapses.
func (l *layer) outgoing(parameters []float32, source int) []float32 {
	return parameters[l.firstSynapse+source*l.fanOut():][:l.fanOut()]
}

func (l *layer) weights(parameters []float32) []float32 {
	return parameters[l.firstSynapse:][:l.in*l.fanOut()]
}

func (l *layer) biases(parameters []float32) []float32 { return parameters[l.firstBias:][:l.out] }

// glorotLimit bounds uniform weights that keep the variance of signals and gradients alike.
func (l *layer) glorotLimit() float64 { return math.Sqrt(6 / float64(l.fanIn()+l.fanOut())) }

// neuronOf returns the neuron that a target belongs to, or -1 for an output.
func (l *layer) neuronOf(target int) int {
	if l.units == 0 {
		return -1
	}
	return l.firstNeuron + target/(l.out/l.units)
}

func (a *architecture) findSynapse(synapse int) (depth, source, target int) {
	for depth+1 < len(a.layers) && a.layers[depth+1].firstSynapse <= synapse {
		depth++
	}
	l := &a.layers[depth]
	source = (synapse - l.firstSynapse) / l.fanOut()
	return depth, source, l.firstTarget(source) + (synapse-l.firstSynapse)%l.fanOut()
}

// findNeuron returns the layer and target that are a neuron's output.
func (a *architecture) findNeuron(neuron int) (depth, target int) {
	depth = slices.IndexFunc(a.layers, func(l layer) bool { return !l.inner && neuron < l.firstNeuron+l.units })
	return depth, neuron - a.layers[depth].firstNeuron
}

// atlas numbers layers from 1, and draws each as a matrix with a row for each target.
func (a *architecture) atlas(inputNames []string) family.Atlas {
	cell := func(depth, index int) string {
		switch depth {
		case -1:
			return inputNames[index]
		case len(a.layers) - 1:
			return fmt.Sprintf("output %d", index)
		}
		l := &a.layers[depth]
		if l.inner {
			return fmt.Sprintf("neuron %d (layer %d, cell %d)", l.neuronOf(index), depth+1, index%(l.out/l.units))
		}
		return fmt.Sprintf("neuron %d", l.neuronOf(index))
	}
	return family.Atlas{
		Neuron: func(neuron int) results.Site {
			depth, target := a.findNeuron(neuron)
			columns := max(16, int(math.Ceil(math.Sqrt(float64(a.layers[depth].units)))))
			return results.Site{Name: cell(depth, target), Sheet: fmt.Sprintf("layer %d", depth+1), Row: target / columns, Column: target % columns}
		},
		Synapse: func(synapse int) results.Site {
			depth, source, target := a.findSynapse(synapse)
			return results.Site{Name: cell(depth-1, source) + " to " + cell(depth, target), Sheet: fmt.Sprintf("layer %d", depth+1), Row: target, Column: source}
		},
		Ends: func(synapse int) (from, to int) {
			depth, source, target := a.findSynapse(synapse)
			if from = -1; depth > 0 {
				from = a.layers[depth-1].neuronOf(source)
			}
			return from, a.layers[depth].neuronOf(target)
		},
	}
}
