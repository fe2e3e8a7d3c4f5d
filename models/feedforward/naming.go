package feedforward

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// storedLayer is a dense layer as another tool wrote it.
type storedLayer struct {
	name            string
	weights, biases *dataset.Array
	rowsAreTargets  bool
	in, out         int
}

// arrayName finds an array's role, and around it the name of its layer, in such as fc1.weight,
// dense_1/kernel:0 and coefs_0.
var arrayName = regexp.MustCompile(`^(.*[./_]|)(weight|kernel|coefs|coef|bias|intercepts|intercept)[_.]*(\d*)(?::0)?$`)

// orderedLayers groups arrays into layers in the natural order of their names.
func orderedLayers(arrays []dataset.Array) ([]*storedLayer, error) {
	var layers []*storedLayer
	for i, array := range arrays {
		parts := arrayName.FindStringSubmatch(array.Name)
		if parts == nil {
			return nil, fmt.Errorf("array %.100q is not part of a dense layer; name them as PyTorch does (0.weight, 0.bias), Keras (dense/kernel, dense/bias) or scikit-learn (coefs_0, intercepts_0)", array.Name)
		}
		name, role := strings.TrimRight(parts[1]+parts[3], "./_"), parts[2]
		at := slices.IndexFunc(layers, func(l *storedLayer) bool { return l.name == name })
		if at < 0 {
			at, layers = len(layers), append(layers, &storedLayer{name: name})
		}
		place := &layers[at].biases
		if role != "bias" && !strings.HasPrefix(role, "intercept") {
			place, layers[at].rowsAreTargets = &layers[at].weights, role == "weight" || role == "coef"
		}
		if *place != nil {
			return nil, fmt.Errorf("arrays %q and %q have the same role in one layer", (*place).Name, array.Name)
		} else if len(layers) > maxLayers {
			return nil, fmt.Errorf("the file has more than the limit of %d layers", maxLayers)
		}
		*place = &arrays[i]
	}
	if len(layers) == 0 {
		return nil, errors.New("no layers were found; give a .safetensors or .npz file of dense layers")
	}
	slices.SortFunc(layers, func(a, b *storedLayer) int { return strings.Compare(naturalKey(a.name), naturalKey(b.name)) })
	for _, l := range layers {
		if err := l.measure(); err != nil {
			return nil, err
		}
	}
	return layers, checkOrder(layers)
}

var digits = regexp.MustCompile(`\d+`)

// naturalKey sorts 2 before 10.
func naturalKey(name string) string {
	return digits.ReplaceAllStringFunc(name, func(number string) string { return fmt.Sprintf("%020s", number) })
}

func (s *storedLayer) measure() error {
	if s.weights == nil {
		return fmt.Errorf("array %q has no weights beside it", s.biases.Name)
	}
	if len(s.weights.Shape) != 2 || len(s.weights.Values) == 0 {
		return fmt.Errorf("array %q has shape %v, so it is not a dense layer; convolutions and normalisation layers cannot be lesioned", s.weights.Name, s.weights.Shape)
	}
	if s.in, s.out = s.weights.Shape[0], s.weights.Shape[1]; s.rowsAreTargets {
		s.in, s.out = s.out, s.in
	}
	if s.biases != nil && len(s.biases.Values) != s.out {
		return fmt.Errorf("array %q has %d values, but %q, of shape %v, has %d outputs", s.biases.Name, len(s.biases.Values), s.weights.Name, s.weights.Shape, s.out)
	}
	return nil
}

// checkOrder requires the layers to join up, and in one way only unless numbers order them.
func checkOrder(layers []*storedLayer) error {
	const advice = "number the layers in the order they run, as 0.weight, 1.weight and so on"
	for i, l := range layers[1:] {
		if before := layers[i]; before.out != l.in {
			return fmt.Errorf("in the order of their names, %q gives %d values but %q takes %d; %s", before.weights.Name, before.out, l.weights.Name, l.in, advice)
		}
	}
	stem := func(l *storedLayer) string { return strings.Trim(digits.ReplaceAllString(l.name, ""), "./_") }
	for i, first := range layers {
		for k := i + 1; k < len(layers); k++ {
			// Two runs of layers can change places if they start at one width and end at one width.
			endsAlike := func(a *storedLayer) bool {
				return slices.ContainsFunc(layers[k:], func(b *storedLayer) bool { return a.out == b.out })
			}
			if second := layers[k]; first.in == second.in && stem(first) != stem(second) && slices.ContainsFunc(layers[i:k], endsAlike) {
				return fmt.Errorf("neither names nor shapes say whether %q or %q comes first; %s", first.weights.Name, second.weights.Name, advice)
			}
		}
	}
	return nil
}
