// Package engine simulates spiking networks event by event, in fixed point.
package engine

// Wiring is a network's synapses, grouped by source. The sources are the neurons and then the input
// lines, and a synapse's place in Targets is its number wherever one is named.
type Wiring struct {
	Neurons, Inputs int
	// Starts has an item for each source and one more: source j has the synapses from Starts[j] up
	// to Starts[j+1], in rising order of target.
	Starts  []uint32
	Targets []uint32
	// Weights are in the unit of the threshold, and negative for inhibition.
	Weights []float32
	// Delays are in steps, from 1. Nil stands for 1 everywhere.
	Delays []uint8
	// Inhibitory has an item for each neuron.
	Inhibitory []bool
}
