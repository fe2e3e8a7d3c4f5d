package cube

import (
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

// readExport takes the network of an exported cube, and its positions unless the study names a cube.
func (c *Cube) readExport(s *Settings, table *dataset.Table) (err error) {
	refuse := func(format string, arguments ...any) error {
		return settings.Problemf(keySynapses, "%s: %s", s.Synapses, fmt.Sprintf(format, arguments...))
	}
	values := func(name string) []float32 {
		if array := findArray(table, name); array != nil {
			return array.Values
		}
		return nil
	}
	for _, name := range []string{"pre", "post", "weight", "delay"} {
		if array := findArray(table, name); array == nil && name != "delay" {
			return refuse("there is no array %q; a network needs pre, post and weight", name)
		} else if array != nil && len(array.Values) != len(values("pre")) {
			return refuse("%s has %d values, but pre has %d", name, len(array.Values), len(values("pre")))
		}
	}
	marked, position := values("inhibitory"), findArray(table, "position")
	neurons := len(marked)
	if position != nil {
		if len(position.Shape) != 2 || position.Shape[1] != 3 || neurons > 0 && position.Shape[0] != neurons {
			return refuse("position has the shape %v, but needs a row of x, y and z for each neuron", position.Shape)
		}
		if slices.ContainsFunc(position.Values, func(value float32) bool { return !(math.Abs(float64(value)) <= largest) }) {
			return refuse("position holds a value that is not a number of at most %g in size", largest)
		}
		neurons = position.Shape[0]
	}
	if err := c.settleNeurons(s, neurons); err != nil {
		return err
	}
	if len(values("position")) > 0 && c.Positions == nil {
		positions := make([][3]float32, neurons)
		for i := range positions {
			positions[i] = [3]float32(position.Values[3*i:])
		}
		c.adopt(positions)
	}
	r := rows[float32]{"pre", values("pre"), values("post"), values("weight"), values("delay"), func(row int, format string, arguments ...any) error {
		return refuse("synapse %d: %s", row, fmt.Sprintf(format, arguments...))
	}}
	c.ownLinks, err = r.network(c.Neurons, marked)
	return err
}
