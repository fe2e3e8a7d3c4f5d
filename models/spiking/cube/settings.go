package cube

import (
	"cmp"
	"reflect"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Settings are the keys of a study's model section that say where neurons lie and how they are linked.
type Settings struct {
	Cube          Shape         `json:"cube,omitzero" help:"Where the neurons lie. The default is a brain."`
	Neurons       int           `json:"neurons,omitempty" min:"1" max:"4000000" help:"The number of neurons in your own network."`
	Synapses      settings.Path `json:"synapses,omitempty" help:"Your own network: a table of pre, post, weight and perhaps delay, or an exported cube."`
	InputSynapses settings.Path `json:"input_synapses,omitempty" help:"Your own input links: a table of channel, post, weight and perhaps delay."`
	Wiring        Rule          `json:"wiring,omitzero" help:"How links are drawn."`
	Atlas         Atlas         `json:"atlas,omitzero" help:"Named regions, and long-range links between them."`
	Electrodes    settings.Path `json:"electrodes,omitempty" help:"A table of name, x, y and z in mm or metres, in place of the 10-05 positions."`
}

// Shape says where the neurons lie.
type Shape struct {
	Kind    string        `json:"kind,omitempty" shorthand:"true" oneof:"brain grid eeg-32 mask coordinates none" help:"With none, the readout sees the encoder's spikes."`
	Spacing float64       `json:"spacing_mm,omitempty" for:"brain mask" min:"0.01" max:"50" help:"The distance between neighbours, by default 10."`
	Space   string        `json:"space,omitempty" for:"brain mask coordinates" oneof:"mni talairach" help:"The space of the positions. A brain's default is mni, and a mask's is what its header says."`
	Size    []int         `json:"size,omitempty" for:"grid" min:"1" max:"4000000" help:"The number of neurons along x, y and z."`
	File    settings.Path `json:"file,omitempty" for:"mask coordinates" help:"A NIfTI mask, or a table of x, y, z and perhaps region."`
}

// Rule says how links are drawn between neighbours.
type Rule struct {
	Radius      float64  `json:"radius,omitempty" min:"1" max:"30" help:"The longest local link, in spacings; by default 2.5."`
	Probability *float64 `json:"probability,omitempty" min:"0" max:"1" help:"The share of pairs within the radius that are linked, by default 0.5."`
	Gain        *float64 `json:"gain,omitempty" min:"0" max:"1000000" help:"The greatest weight between next neighbours, by default 0.1."`
	InputGain   *float64 `json:"input_gain,omitempty" min:"0" max:"1000000" help:"The same for links from inputs, by default 0.5, or three times the threshold for a table."`
	Inhibitory  *float64 `json:"inhibitory,omitempty" min:"0" max:"1" help:"The share of neurons that inhibit, by default 0.2."`
	Speed       float64  `json:"speed,omitempty" above:"0" help:"The spacings that a spike travels in a step. Without it every delay is one step."`
}

// Atlas names regions and says how they are connected.
type Atlas struct {
	Image        settings.Path `json:"image,omitempty" help:"A NIfTI image of whole-number labels, with 0 for none."`
	Names        settings.Path `json:"names,omitempty" help:"A table of each label's index and name."`
	Connectivity settings.Path `json:"connectivity,omitempty" help:"A square table of the strength from each row's region to each column's."`
	Header       *bool         `json:"header,omitempty" help:"Whether the connectivity table has a header row, if that is ambiguous."`
	Links        float64       `json:"links,omitempty" above:"0" max:"1000" help:"Long-range links for each neuron, by default 2."`
	Gain         *float64      `json:"gain,omitempty" min:"0" max:"1000000" help:"The greatest weight of a long-range link, by default 0.05."`
}

const (
	keyFile          = "model.cube.file"
	keySynapses      = "model.synapses"
	keyInputSynapses = "model.input_synapses"
	keyImage         = "model.atlas.image"
	keyNames         = "model.atlas.names"
	keyConnectivity  = "model.atlas.connectivity"
	keyElectrodes    = "model.electrodes"
)

// IsNone reports whether there are no neurons, so that the readout sees the encoder's spikes.
func (s *Settings) IsNone() bool { return s.Cube.Kind == "none" }

// Inputs returns the files that Build needs.
func (s *Settings) Inputs() []dataset.Input {
	var inputs []dataset.Input
	add := func(key string, file settings.Path, header *bool) {
		if file != "" {
			source := dataset.Source{File: file, Header: header, RowNames: key == keyConnectivity}
			inputs = append(inputs, dataset.Input{Key: key, Source: source, Recipe: dataset.Recipe{AsRead: true}, Trains: true})
		}
	}
	add(keyFile, s.Cube.File, nil)
	add(keySynapses, s.Synapses, nil)
	add(keyInputSynapses, s.InputSynapses, nil)
	add(keyImage, s.Atlas.Image, nil)
	add(keyNames, s.Atlas.Names, nil)
	add(keyConnectivity, s.Atlas.Connectivity, s.Atlas.Header)
	add(keyElectrodes, s.Electrodes, nil)
	return inputs
}

// Resolve refuses keys that do not go together, and fills in the defaults of those that apply.
func (s *Settings) Resolve() error {
	if s.Synapses == "" || !reflect.ValueOf(s.Cube).IsZero() {
		s.Cube.Kind = cmp.Or(s.Cube.Kind, "brain")
	}
	if err := s.check(); err != nil || s.IsNone() {
		return err
	}
	switch s.Cube.Kind {
	case "brain":
		s.Cube.Space = cmp.Or(s.Cube.Space, mni)
		fallthrough
	case "mask":
		s.Cube.Spacing = cmp.Or(s.Cube.Spacing, 10)
	}
	w := &s.Wiring
	if s.Synapses == "" {
		w.Gain, w.Inhibitory = cmp.Or(w.Gain, new(0.1)), cmp.Or(w.Inhibitory, new(0.2))
	}
	if s.InputSynapses == "" {
		w.InputGain = cmp.Or(w.InputGain, new(0.5))
	}
	if s.Synapses == "" || s.InputSynapses == "" {
		w.Radius, w.Probability = cmp.Or(w.Radius, 2.5), cmp.Or(w.Probability, new(0.5))
	}
	if a := &s.Atlas; a.Connectivity != "" {
		a.Links, a.Gain = cmp.Or(a.Links, 2), cmp.Or(a.Gain, new(0.05))
	}
	return nil
}

func (s *Settings) check() error {
	shape, w, a, kind := s.Cube, s.Wiring, s.Atlas, s.Cube.Kind
	fromFile, ownLinks, ownInputs := kind == "mask" || kind == "coordinates", s.Synapses != "", s.InputSynapses != ""
	for _, rule := range []struct {
		broken    bool
		key, text string
	}{
		{s.IsNone() && (s.Neurons != 0 || w != Rule{} || len(s.Inputs()) > 0), "cube", "none has no neurons, so leave out neurons, synapses, input_synapses, wiring, atlas and electrodes"},
		{shape.Size != nil && kind != "grid", "cube.size", "applies only with kind: grid"},
		{kind == "grid" && len(shape.Size) != 3, "cube.size", "a grid needs three sizes, as in cube: {kind: grid, size: [10, 10, 10]}"},
		{shape.File != "" && !fromFile, "cube.file", "applies only with kind: mask or kind: coordinates"},
		{shape.File == "" && fromFile, "cube", "needs a file, as in cube: {kind: " + kind + ", file: ...}"},
		{s.Neurons != 0 && !ownLinks, "neurons", "counts the neurons of your own network, so give synapses too; to size a drawn network, use cube"},
		{ownLinks && ownInputs && w != Rule{}, "wiring", "has no effect, since synapses and input_synapses give every link"},
		{ownLinks && w.Gain != nil, "wiring.gain", "has no effect, since synapses gives the weights"},
		{ownLinks && w.Inhibitory != nil, "wiring.inhibitory", "has no effect, since the signs in synapses say which neurons inhibit"},
		{ownInputs && w.InputGain != nil, "wiring.input_gain", "has no effect, since input_synapses gives the weights"},
		{ownInputs && s.Electrodes != "", "electrodes", "has no effect, since input_synapses says where each input goes"},
		{a.Image != "" && (kind == "grid" || kind == "eeg-32"), "atlas.image", "needs positions in mm, so use a cube of kind brain, mask or coordinates"},
		{a.Names != "" && a.Image == "", "atlas.names", "names the labels of an image, so give atlas.image too"},
		{a.Connectivity != "" && ownLinks, "atlas.connectivity", "has no effect, since synapses gives every link between neurons"},
		{a.Connectivity != "" && a.Image == "" && kind != "coordinates", "atlas.connectivity", "needs regions, so give atlas.image too"},
		{a.Connectivity == "" && (a.Links != 0 || a.Gain != nil || a.Header != nil), "atlas", "links, gain and header apply only with connectivity"},
	} {
		if rule.broken {
			return settings.Problemf("model."+rule.key, "%s", rule.text)
		}
	}
	return nil
}
