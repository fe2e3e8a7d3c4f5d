package feedforward

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

const weightsKey = "model.weights"

// givenNetwork is a user's trained network.
type givenNetwork struct {
	architecture architecture
	parameters   []float32
	// standardiser is nil unless the file carries one.
	standardiser *classify.Standardiser
}

func readNetwork(arrays []dataset.Array) (givenNetwork, error) {
	var given givenNetwork
	var mean, deviation []float32
	var others []dataset.Array
	for _, array := range arrays {
		switch {
		case !finite(array.Values):
			return given, fmt.Errorf("array %q holds a value that is not finite", array.Name)
		case array.Name == meanArray:
			mean = array.Values
		case array.Name == deviationArray:
			deviation = array.Values
		default:
			others = append(others, array)
		}
	}
	stored, err := orderedLayers(others)
	if err != nil {
		return given, err
	}
	var widths []int
	for _, s := range stored {
		widths = append(widths, s.out)
	}
	last := len(widths) - 1
	given.architecture = newArchitecture(stored[0].in, widths[:last], nil, widths[last])
	given.parameters = make([]float32, given.architecture.parameters)
	for depth, s := range stored {
		s.copyTo(given.parameters, &given.architecture.layers[depth])
	}
	if mean != nil || deviation != nil {
		if len(mean) != stored[0].in || len(deviation) != stored[0].in {
			return given, fmt.Errorf("%s and %s go together, each with one value for each of the %d inputs", meanArray, deviationArray, stored[0].in)
		}
		given.standardiser = &classify.Standardiser{Mean: mean, Deviation: deviation}
	}
	return given, nil
}

func (s *storedLayer) copyTo(parameters []float32, l *layer) {
	weights := l.weights(parameters)
	if copy(weights, s.weights.Values); s.rowsAreTargets {
		for i, weight := range s.weights.Values {
			weights[i%l.in*l.out+i/l.in] = weight
		}
	}
	if s.biases != nil {
		copy(l.biases(parameters), s.biases.Values)
	}
}

// check compares the network with the settings and the task.
func (g *givenNetwork) check(network *networkSettings, task *material) error {
	a, classes := &g.architecture, task.classes.Names
	switch outputs := a.last().out; {
	case a.layers[0].in != len(task.inputNames):
		return settings.Problemf(weightsKey, "the network has %d inputs, but the task has %d: %.200s", a.layers[0].in, len(task.inputNames), strings.Join(task.inputNames, ", "))
	case outputs != len(classes) && (outputs != 1 || len(classes) != 2):
		return settings.Problemf(weightsKey, "the network has %d outputs, but the task has %d classes: %.200s", outputs, len(classes), strings.Join(classes, ", "))
	case a.neurons > 0 && isClassical(network.Rule):
		return settings.Problemf("model.rule", "%s is for a single layer, but the file has %d", network.Rule, len(a.layers))
	case a.neurons > 0 && network.Activation == "":
		return settings.Under(weightsKey, errors.New("a file of weights does not say how its hidden units respond; set model.activation to logistic, tanh or relu"))
	}
	return nil
}
