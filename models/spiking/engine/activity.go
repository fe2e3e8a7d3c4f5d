package engine

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// Activity is the spikes of one sample.
type Activity struct {
	Neurons int
	// Fired lists the neurons that fired, step after step and in the order of firing. The engine
	// lists those of one step by rising number.
	Fired []uint32
	// Ends says where in Fired each step ends.
	Ends []uint32
}

// Steps returns the length of the sample.
func (a *Activity) Steps() int { return len(a.Ends) }

// At returns the neurons that fired at a step.
func (a *Activity) At(step int) []uint32 {
	if step == 0 {
		return a.Fired[:a.Ends[0]]
	}
	return a.Fired[a.Ends[step-1]:a.Ends[step]]
}

// Clone returns a copy with memory of its own.
func (a *Activity) Clone() *Activity {
	return &Activity{a.Neurons, slices.Clone(a.Fired), slices.Clone(a.Ends)}
}

// AddCounts adds each neuron's number of spikes to its place in perNeuron.
func (a *Activity) AddCounts(perNeuron []int32) {
	for _, neuron := range a.Fired {
		perNeuron[neuron]++
	}
}

// ActivityOf lists the spikes of trains, taking each line as a neuron. It reuses the memory of into.
func ActivityOf(trains encode.Trains, into *Activity) {
	fired, ends := slices.Grow(into.Fired[:0], trains.Count()+kernel.ListSlack), into.Ends[:0]
	for step := range trains.Steps {
		lines := trains.Step(step)
		fired = fired[:len(fired)+kernel.ListBits(fired[len(fired):cap(fired)], lines, lines, 0)]
		ends = append(ends, uint32(len(fired)))
	}
	*into = Activity{trains.Lines, fired, ends}
}
