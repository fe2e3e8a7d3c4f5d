package hopfield

import "github.com/lesionlab/lesionlab/models/random"

// UpdateOrders returns the order in which a network visits its neurons in each sweep.
func UpdateOrders(network random.Source, neurons int) func(sweep int) []uint32 {
	o := &orders{neurons: neurons}
	o.restart(network)
	return o.of
}
