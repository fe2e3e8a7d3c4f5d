package spiking

import (
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/groups"
	"github.com/lesionlab/lesionlab/models/random"
)

// grouping offers the cube's regions of neurons, and the input synapses of channels and bands.
func (m *model) grouping(kind string) *family.Grouping {
	if kind == family.Regions {
		return m.regions()
	}
	recorded := m.stimuli.recorded
	if recorded == nil {
		return nil
	}
	grouping := groups.OfInputs(recorded, kind, m.cube.Inputs, func(line int) (int, string) {
		channel, band, _ := recorded.Line(line)
		if c, classifies := m.exam.(*classification); classifies && !c.cases.Used[channel] {
			return -1, ""
		}
		return channel, band
	}, "Removing one cuts the synapses by which its spikes enter the cube.")
	if grouping == nil {
		return nil
	}
	lines := grouping.Members
	grouping.Members = func(replicate random.Source) [][]uint32 {
		starts := m.cube.Wire(replicate).Starts[m.cube.Neurons:]
		synapses := make([][]uint32, len(grouping.Sites))
		for group, own := range lines(replicate) {
			for _, line := range own {
				for synapse := starts[line]; synapse < starts[line+1]; synapse++ {
					synapses[group] = append(synapses[group], synapse)
				}
			}
		}
		return synapses
	}
	return grouping
}

func (m *model) regions() (grouping *family.Grouping) {
	const removal = "Removing one silences its neurons."
	if c := m.cube; c.Regions != nil {
		names := make([]string, c.Neurons)
		for neuron, region := range c.Regions {
			if region >= 0 {
				names[neuron] = c.RegionNames[region]
			}
		}
		grouping = groups.ByName(family.Regions, names, removal)
	} else if c.Positions != nil {
		positions := make([][3]float64, c.Neurons)
		for neuron, p := range c.Positions {
			positions[neuron] = [3]float64{float64(p[0]), float64(p[1]), float64(p[2])}
		}
		names, methods := groups.SectorsOf(positions, c.Space)
		grouping = groups.ByName(groups.Sectors, names, methods+" "+removal)
	}
	if grouping != nil {
		grouping.OfNeurons = true
	}
	return grouping
}
