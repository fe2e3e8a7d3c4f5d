package damage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/settings"
)

// Anatomy says where the neurons that can be lost lie. It is the same in every replicate.
// The Subjects of a family that has one are Wired.
type Anatomy struct {
	// Positions has x to the right of the midline, y forward and z up. It may be nil.
	Positions [][3]float32
	// Regions has each neuron's place in RegionNames, or -1. It is nil without an atlas.
	Regions     []int
	RegionNames []string
	// Signed means that each neuron is excitatory or inhibitory.
	Signed bool
}

// Wired is the Subjects of a family with an Anatomy. Networks differ in their wiring, though not
// in their number of synapses.
type Wired interface {
	// EachSynapse visits a network's synapses. An input line is the source -1.
	EachSynapse(network int, visit func(synapse, from, to int))
	// Inhibitory has an item for each neuron.
	Inhibitory(network int) []bool
}

// Place confines damage to the elements that meet all of its conditions. A synapse lies where
// its target does, and has its source's sign.
type Place struct {
	Sphere     *Sphere  `json:"sphere,omitempty" for:"prune neuron-loss scramble ageing decay" help:"Damage only what lies in this sphere."`
	Hemisphere string   `json:"hemisphere,omitempty" for:"prune neuron-loss scramble ageing decay" oneof:"left right" help:"Damage only this side of the midline."`
	Regions    []string `json:"regions,omitempty" for:"prune neuron-loss scramble ageing decay" help:"Damage only these regions of the model's atlas."`
	Only       string   `json:"only,omitempty" for:"prune neuron-loss scramble ageing decay" oneof:"excitatory inhibitory" help:"Damage only neurons of this sign, or the synapses that leave them."`
}

// Sphere includes its surface.
type Sphere struct {
	Centre []float64 `json:"centre" required:"yes" min:"-1e9" max:"1e9" help:"x (right), y (forward) and z (up), in the unit of the neurons' positions."`
	Radius float64   `json:"radius" required:"yes" above:"0" max:"1e9" help:"In the same unit."`
}

func (s Sphere) String() string { return fmt.Sprintf("%g around %v", s.Radius, s.Centre) }

func (s *Sphere) holds(position [3]float32) bool {
	squared := 0.0
	for axis, centre := range s.Centre {
		offset := float64(position[axis] - float32(centre))
		squared += float64(offset * offset)
	}
	return squared <= s.Radius*s.Radius
}

func (p *Place) confines() bool {
	return p.Sphere != nil || p.Hemisphere != "" || len(p.Regions) > 0 || p.Only != ""
}

// neuronsWithin marks the neurons that lie in the place, whatever their sign.
func (p *Place) neuronsWithin(layout Layout) (within []bool, count int) {
	anatomy := layout.Anatomy
	named := make([]bool, len(anatomy.RegionNames))
	for region, name := range anatomy.RegionNames {
		named[region] = slices.ContainsFunc(p.Regions, func(given string) bool { return strings.EqualFold(given, name) })
	}
	within = make([]bool, layout.Neurons)
	for i := range within {
		switch {
		case p.Sphere != nil && !p.Sphere.holds(anatomy.Positions[i]):
		case p.Hemisphere == "left" && anatomy.Positions[i][0] >= 0:
		case p.Hemisphere == "right" && anatomy.Positions[i][0] <= 0:
		case len(p.Regions) > 0 && (anatomy.Regions[i] < 0 || !named[anatomy.Regions[i]]):
		default:
			within[i] = true
			count++
		}
	}
	return within, count
}

// describe returns a sentence with a space before it, or nothing.
func (p *Place) describe(ofNeurons bool) string {
	if !p.confines() {
		return ""
	}
	var places []string
	if s := p.Sphere; s != nil {
		places = append(places, fmt.Sprintf("within %g of (%g, %g, %g)", s.Radius, s.Centre[0], s.Centre[1], s.Centre[2]))
	}
	if p.Hemisphere != "" {
		places = append(places, "in the "+p.Hemisphere+" hemisphere")
	}
	if len(p.Regions) > 0 {
		places = append(places, "in "+strings.Join(p.Regions, " or "))
	}
	elements, where := "neurons", strings.Join(places, " and ")
	if !ofNeurons {
		if elements = "synapses"; where != "" {
			where = "onto neurons " + where
		}
	}
	return " It was confined to the " + strings.TrimSpace(p.Only+" "+elements+" "+where) + "."
}

func (p *Place) resolve() error {
	if p.Sphere != nil && len(p.Sphere.Centre) != 3 {
		return settings.Problemf("sphere.centre", "give three numbers, as [x, y, z]")
	}
	return nil
}

// selection lists the elements of a place, network by network.
type selection struct {
	only   string
	within []bool
}

// newSelection returns nil for a place that confines nothing.
func newSelection(p *Place, layout Layout) *selection {
	if !p.confines() {
		return nil
	}
	within, _ := p.neuronsWithin(layout)
	return &selection{p.Only, within}
}

// signTest counts an input line as excitatory.
func (s *selection) signTest(subject Subject) func(source int) bool {
	if s.only == "" {
		return func(int) bool { return true }
	}
	inhibitory, wanted := subject.wired().Inhibitory(subject.Network), s.only == "inhibitory"
	return func(source int) bool { return (source >= 0 && inhibitory[source]) == wanted }
}

func (s *selection) neurons(subject Subject, buffer []uint32) []uint32 {
	chosen, hasSign := buffer[:0], s.signTest(subject)
	for neuron, within := range s.within {
		if within && hasSign(neuron) {
			chosen = append(chosen, uint32(neuron))
		}
	}
	return chosen
}

func (s *selection) synapses(subject Subject, buffer []uint32) []uint32 {
	chosen, hasSign := buffer[:0], s.signTest(subject)
	subject.wired().EachSynapse(subject.Network, func(synapse, from, to int) {
		if s.within[to] && hasSign(from) {
			chosen = append(chosen, uint32(synapse))
		}
	})
	return chosen
}
