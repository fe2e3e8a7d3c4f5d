// Package circuit defines K-sets as named components, and flattens them into cells and links.
package circuit

// Circuit is a flattened component.
type Circuit struct {
	Cells []Cell
	Links []Link
	// Inputs and Outputs have an item for each channel, and the input of a channel is added to that cell's.
	Inputs, Outputs []Port
	// Probes are further cells that are worth recording.
	Probes []Port
	// Units are the cells of each innermost component, such as a KII, which are lost together.
	Units []Unit
}

// Cell is one K0 population, with its rates per ms and its asymptote.
type Cell struct {
	// Name is its path, such as "L1[3].E1".
	Name       string
	A, B, Q    float64
	Inhibitory bool
}

// Link adds its weight times a cell's output to another's input. Inhibition has a negative weight.
type Link struct {
	From, To        int32
	Weight, DelayMS float64
	// Internal marks a link within a unit. Adapts marks one between units that may learn, which
	// joins two excitatory or two inhibitory cells.
	Internal, Adapts bool
}

// Port names a cell.
type Port struct {
	Name string
	Cell int32
}

// Unit is a named group of cells.
type Unit struct {
	Name  string
	Cells []int32
}
