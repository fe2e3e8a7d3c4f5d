// Package cube lays out a spiking reservoir: where its neurons lie, where the inputs enter, and how
// they are linked.
package cube

import (
	"fmt"
	"strings"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

// The limits lie far above real use and keep a slip from exhausting memory.
const (
	MaxNeurons  = 4_000_000
	MaxSynapses = 400_000_000
	MaxInputs   = 4_000_000
	// MaxDelay is in steps.
	MaxDelay = 255

	maxCandidates = 2_000_000_000
	maxCells      = 1 << 27
)

// Feed describes the spike trains that drive a cube.
type Feed struct {
	// Lines may be 0 with input_synapses, for as many as that table names.
	Lines int
	// Channels share the lines equally, in order. Without them each line is a channel of its own.
	Channels []cohort.Channel
	// Voxels means that the channels have positions, in Space.
	Voxels bool
	Space  string
}

// Cube is all that the replicates of a network share. Nothing changes it once it is built.
type Cube struct {
	// Synapses counts recurrent and input links, and is the same in every replicate.
	Neurons, Inputs, Synapses int
	// Positions point right, forward and up. They are in mm, or for a grid in spacings from its
	// centre, and nil for a network that has none.
	Positions [][3]float32
	// Spacing is the distance between neighbours, in the unit of Positions.
	Spacing float64
	// Space is "mni", "talairach" or "".
	Space string
	// Regions is nil, or each neuron's index in RegionNames, with -1 for none.
	Regions     []int
	RegionNames []string
	// Sites holds the neuron at which each channel enters. It is nil without positions, and with
	// input_synapses.
	Sites []int
	// Random is false if Wire always gives the same.
	Random bool

	rule    Rule
	kind    string
	lattice *lattice // nil for scattered points
	tree    *tree
	// ownLinks and ownInputs are the user's. Where they are nil, local and input are drawn.
	ownLinks, ownInputs *links
	local, input        quota
	tracts              *tracts
	notes               []string
}

// Build lays out the cube from resolved settings and the tables that Inputs names, in that order.
func (s *Settings) Build(tables []*dataset.Table, feed Feed) (*Cube, error) {
	c := &Cube{Inputs: feed.Lines, rule: s.Wiring}
	if s.IsNone() {
		return c, nil
	}
	files := map[string]*dataset.Table{}
	for i, input := range s.Inputs() {
		files[input.Key] = tables[i]
		if input.Key != keyFile && input.Key != keyImage && input.Key != keySynapses && tables[i].Rows() == 0 {
			return nil, settings.Problemf(input.Key, "%s must be a text table with at least one row", input.Source.File)
		}
	}
	if err := c.layOut(s, files[keyFile]); err != nil {
		return nil, err
	}
	if err := c.readNetwork(s, files[keySynapses]); err != nil {
		return nil, err
	}
	labels, err := c.label(files[keyImage], files[keyNames])
	if err != nil {
		return nil, err
	}
	if table := files[keyInputSynapses]; table != nil {
		err = c.readInputs(table)
	} else {
		err = c.place(feed, files[keyElectrodes])
	}
	if err != nil {
		return nil, err
	}
	if err := c.count(); err != nil {
		return nil, err
	}
	if table := files[keyConnectivity]; table != nil {
		if err := c.planTracts(s.Atlas, table, labels); err != nil {
			return nil, err
		}
	}
	return c, c.checkDelays()
}

// Describe says in a sentence what the cube is, and in further ones what is odd about it.
func (c *Cube) Describe() string {
	if c.Neurons == 0 {
		return fmt.Sprintf("No cube: the readout sees the %d input lines.", c.Inputs)
	}
	shape := map[string]string{
		"brain":       fmt.Sprintf(" in the shape of a brain, %g mm apart", c.Spacing),
		"mask":        fmt.Sprintf(" inside a mask, %g mm apart", c.Spacing),
		"grid":        " on a grid",
		"eeg-32":      " on the 5×5×5 map of 32 EEG channels",
		"coordinates": fmt.Sprintf(" at given positions, about %.3g apart", c.Spacing),
	}[c.kind] + map[string]string{mni: " in MNI space", talairach: " in Talairach space"}[c.Space]
	first := fmt.Sprintf("%d neurons%s, with %d synapses and %d input lines.", c.Neurons, shape, c.Synapses, c.Inputs)
	return strings.Join(append([]string{first}, c.notes...), " ")
}

func (c *Cube) note(format string, arguments ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, arguments...))
}

// few lists the first names.
func few(names []string) string {
	const most = 4
	if len(names) > most {
		return strings.Join(names[:most], ", ") + fmt.Sprintf(" and %d more", len(names)-most)
	}
	return strings.Join(names, ", ")
}
