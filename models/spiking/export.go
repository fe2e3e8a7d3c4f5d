package spiking

import (
	"context"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// Export lists the synapses between neurons, those from the input, and the neurons. A lost
// neuron's synapses have weight 0.
func (w *workspace) Export(network int) []dataset.Array {
	r := w.reservoir
	if w.cube == nil || w.turnTo(context.Background(), network) != nil { // its evaluation has reported that
		return nil
	}
	wiring, weights := r.wiring, make([]float32, w.cube.Synapses)
	if w.treatment == nil {
		r.lesioned(weights)
	} else {
		r.engine.Weights(weights)
	}
	silence(weights, wiring, r.lesion.Lost)
	var arrays []dataset.Array
	add := func(name string, values []float32, shape ...int) {
		arrays = append(arrays, dataset.Array{Name: name, Shape: append([]int{len(values) / product(shape)}, shape...), Values: values})
	}
	for _, group := range []struct {
		prefix, source string
		first, end     int
	}{{"", "pre", 0, wiring.Neurons}, {"input_", "channel", wiring.Neurons, wiring.Neurons + wiring.Inputs}} {
		first, end := wiring.Starts[group.first], wiring.Starts[group.end]
		sources := make([]float32, 0, end-first)
		for source := group.first; source < group.end; source++ {
			for range wiring.Starts[source+1] - wiring.Starts[source] {
				sources = append(sources, float32(source-group.first))
			}
		}
		add(group.prefix+group.source, sources)
		add(group.prefix+"post", floats(wiring.Targets[first:end]))
		add(group.prefix+"weight", weights[first:end])
		if wiring.Delays != nil {
			add(group.prefix+"delay", floats(wiring.Delays[first:end]))
		}
	}
	inhibitory, positions := make([]float32, wiring.Neurons), []float32(nil)
	for neuron, is := range wiring.Inhibitory {
		if is {
			inhibitory[neuron] = 1
		}
	}
	for _, position := range w.cube.Positions {
		positions = append(positions, position[:]...)
	}
	if add("inhibitory", inhibitory); positions != nil {
		add("position", positions, 3)
	}
	if counts := w.spikeCounts(); counts != nil {
		add("spike_counts", counts, wiring.Neurons)
	}
	return arrays
}

// spikeCounts returns a row for each sample of the task activity, unless they are too many or lie in the store.
func (w *workspace) spikeCounts() (rows []float32) {
	if w.task.Kind != activityTask || w.task.Data != nil || w.stimuli.samples*w.neurons() > 1<<28 {
		return nil
	}
	counts := make([]int32, w.neurons())
	err := w.stimuli.each(context.Background(), w.reservoir.source, func(s stimulus) error {
		response, err := w.reservoir.run(s, engine.RunOptions{})
		if clear(counts); err == nil {
			response.AddCounts(counts)
			rows = append(rows, floats(counts)...)
		}
		return err
	})
	if err != nil {
		return nil // an evaluation of the same samples has reported it
	}
	return rows
}

// silence sets to 0 the weights to and from lost neurons.
func silence(weights []float32, wiring *engine.Wiring, lost []uint32) {
	isLost := make([]bool, wiring.Neurons)
	for _, neuron := range lost {
		isLost[neuron] = true
		clear(weights[wiring.Starts[neuron]:wiring.Starts[neuron+1]])
	}
	for synapse, target := range wiring.Targets {
		if isLost[target] {
			weights[synapse] = 0
		}
	}
}

func floats[T uint8 | uint32 | int32](numbers []T) []float32 {
	values := make([]float32, len(numbers))
	for i, number := range numbers {
		values[i] = float32(number)
	}
	return values
}

func product(sizes []int) int {
	total := 1
	for _, size := range sizes {
		total *= size
	}
	return total
}
