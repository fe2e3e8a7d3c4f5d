package circuit

import (
	"cmp"
	"fmt"

	"github.com/lesionlab/lesionlab/models/settings"
)

// Settings are the keys of a study's model section that choose a circuit.
type Settings struct {
	Circuit    string      `json:"circuit,omitempty" help:"k0, ki, kii, kii-array (the default), kiii, or the name of one of the components."`
	Cells      int         `json:"cells,omitempty" min:"0" help:"KII cells in an array or in each layer of a KIII. By default, as many as the task has inputs."`
	Weights    Weights     `json:"weights,omitzero" help:"Weights within each KII. By default gate for kii, bulb for kii-array and ferreira for kiii."`
	LateralE   *float64    `json:"lateral_e,omitempty" min:"0" help:"Gain between the E1 cells of an array, which is divided by their number. By default 0.15."`
	LateralI   *float64    `json:"lateral_i,omitempty" min:"0" help:"Size of the negative gain between the I2 cells of an array, which is divided by their number. By default 0.1."`
	A          float64     `json:"a,omitempty" above:"0" help:"First rate of each population, per ms. By default 0.22."`
	B          float64     `json:"b,omitempty" above:"0" help:"Second rate of each population, per ms. By default 0.72."`
	Q          float64     `json:"q,omitempty" above:"0" help:"Upper asymptote of each population's output. By default 5, or 1.824 for ki."`
	Components []Component `json:"components,omitempty" help:"Your own circuits, made of cells, built-in sets and each other."`
}

// Weights give the parameters ee, ei, ie and ii, or choose a KIII.
type Weights struct {
	Set string   `json:"set,omitempty" shorthand:"true" oneof:"bulb p1 p2 p3 gate piazentin ferreira chaotic" help:"A named set. The last three are for kiii."`
	EE  *float64 `json:"ee,omitempty" min:"0" help:"Weight between excitatory cells."`
	EI  *float64 `json:"ei,omitempty" min:"0" help:"Weight from excitatory to inhibitory cells."`
	IE  *float64 `json:"ie,omitempty" min:"0" help:"Size of the negative weight from inhibitory to excitatory cells."`
	II  *float64 `json:"ii,omitempty" min:"0" help:"Size of the negative weight between inhibitory cells."`
}

// Component is a named graph of cells and other components.
type Component struct {
	Name     string      `json:"name" required:"true" help:"The name by which circuit and other components use it."`
	Weights  Weights     `json:"weights,omitzero" help:"Weights of the KIIs within it, unless they are given further out."`
	Defaults []Parameter `json:"defaults,omitempty" help:"Values of parameters that are not given further out."`
	Parts    []Part      `json:"parts" required:"true" help:"Its cells and components."`
	Links    []Wiring    `json:"links,omitempty" help:"Links between its parts."`
	Inputs   []Terminal  `json:"inputs,omitempty" help:"Ports that receive the task's input."`
	Outputs  []Terminal  `json:"outputs,omitempty" help:"Ports that the task reads."`
	Probes   []Terminal  `json:"probes,omitempty" help:"Further ports. The first cell of each is recorded."`
}

// Part is a cell or a component within a component.
type Part struct {
	Name       string      `json:"name" required:"true" shorthand:"true" help:"The name by which links and ports refer to it."`
	Of         string      `json:"of,omitempty" help:"The component that it copies. Without one it is a cell."`
	Inhibitory bool        `json:"inhibitory,omitempty" help:"Makes a cell inhibitory."`
	Count      string      `json:"count,omitempty" help:"The number of copies, or a parameter such as n, which is the model's cells."`
	Weights    Weights     `json:"weights,omitzero" help:"Weights of the KIIs within it."`
	Parameters []Parameter `json:"parameters,omitempty" help:"Values of parameters, such as q or n, for everything within it."`
	Defaults   []Parameter `json:"defaults,omitempty" help:"Values of parameters that are not given further out."`
}

// Parameter names a number.
type Parameter struct {
	Name  string `json:"name" required:"true" help:"The parameter's name."`
	Value string `json:"value" required:"true" help:"A number or another parameter, which may have a minus sign."`
}

// Wiring links the cells of one port to those of another.
type Wiring struct {
	From    string `json:"from" required:"true" help:"A cell, or PART.PORT."`
	To      string `json:"to" required:"true" help:"A cell, or PART.PORT."`
	Weight  string `json:"weight" required:"true" help:"A number or a parameter. It is negative from an inhibitory cell."`
	DelayMS string `json:"delay_ms,omitempty" help:"A number or a parameter. By default 0."`
	Pattern string `json:"pattern,omitempty" oneof:"one-to-one all-to-all mean" help:"By default one-to-one. all-to-all links no cell to itself, and mean gives each target the mean of the sources."`
	Divide  bool   `json:"divide,omitempty" help:"Divides the weight by the number of cells in the port that it comes from."`
	Adapts  bool   `json:"adapts,omitempty" help:"Lets the links learn. They must join excitatory cells, or inhibitory cells, of different units."`
}

// Terminal declares a port.
type Terminal struct {
	At   string `json:"at" required:"true" shorthand:"true" help:"A cell, or PART.PORT."`
	Name string `json:"name,omitempty" help:"The port's name. By default the same as at."`
}

const (
	circuitKey = "model.circuit"
	cellsKey   = "model.cells"
)

// Resolve fills in the circuit and its named weights, and refuses a circuit that cannot be built.
func (s *Settings) Resolve() error {
	if s.Circuit == "" && len(s.Components) > 0 {
		return settings.Problemf("model.components", "none of these is used; choose one with circuit, as in circuit: %.60s", s.Components[len(s.Components)-1].Name)
	}
	laid, err := s.layOut(0)
	if err != nil {
		return err
	}
	s.Circuit = laid.name
	s.Weights.Set = cmp.Or(s.Weights.Set, defaultSet(s.Circuit))
	return nil
}

// Build flattens the circuit for a task with so many input channels, or 0 for any number.
func (s *Settings) Build(channels int) (*Circuit, error) {
	laid, err := s.layOut(channels)
	if err != nil {
		return nil, err
	}
	if inputs := width(laid.ports.inputs); channels > 0 && inputs != channels {
		text := fmt.Sprintf("the number of inputs is %d in %s and %d in the task", inputs, laid.name, channels)
		if s.Cells > 0 {
			return nil, settings.Problemf(cellsKey, "%s; change cells or leave it out", text)
		}
		return nil, settings.Problemf(circuitKey, "%s", text)
	}
	return laid.flatten(), nil
}
