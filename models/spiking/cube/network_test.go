package cube

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

func TestOwnTablesInAnyOrder(t *testing.T) {
	c := build(t, "neurons: 4, synapses: s.csv, input_synapses: i.csv", folder{
		"s.csv": "weight,post,pre\n-3,1,2\n5,3,0\n-4,0,2\n6,1,0\n",
		"i.csv": "channel,post,weight,delay\n2,0,7,3\n0,3,8,1\n",
	}, Feed{})
	want := &engine.Wiring{
		Neurons: 4, Inputs: 3, Starts: []uint32{0, 2, 2, 4, 4, 5, 5, 6}, Targets: []uint32{1, 3, 0, 1, 3, 0},
		Weights: []float32{6, 5, -4, -3, 8, 7}, Delays: []uint8{1, 1, 1, 1, 1, 3}, Inhibitory: []bool{false, false, true, false},
	}
	clear(wire(t, c, 0).Weights) // the caller's changes must not reach the cube
	if got := wire(t, c, 1); !reflect.DeepEqual(got, want) || c.Random || c.Positions != nil {
		t.Errorf("%+v", got)
	}
}

func TestInputsAreDrawnForANetworkWithoutPositions(t *testing.T) {
	c := build(t, "neurons: 1000, synapses: s.csv", folder{"s.csv": "pre,post,weight\n0,1,1\n"}, Feed{Lines: 10})
	if w := wire(t, c, 0); c.Synapses != 401 || !c.Random || slices.Max(w.Targets) < 900 {
		t.Error(c.Describe())
	}
}

func exported(c *Cube, w *engine.Wiring) []dataset.Array {
	arrays := []dataset.Array{{Name: "pre"}, {Name: "post"}, {Name: "weight"}, {Name: "inhibitory"}, {Name: "position", Shape: []int{c.Neurons, 3}}}
	add := func(array int, values ...float32) { arrays[array].Values = append(arrays[array].Values, values...) }
	eachSynapse(w, func(source, target, k int) {
		if source < c.Neurons {
			add(0, float32(source))
			add(1, float32(target))
			add(2, w.Weights[k])
		}
	})
	for neuron, p := range c.Positions {
		add(3, map[bool]float32{true: 1}[w.Inhibitory[neuron]])
		add(4, p[:]...)
	}
	return arrays
}

func TestAnExportedCubeTakesItsInputsWhereItDid(t *testing.T) {
	for _, model := range []string{"", "cube: {spacing_mm: 12.3, space: talairach}", "cube: eeg-32", "cube: {kind: grid, size: [4, 5, 6]}"} {
		first := build(t, model, nil, electrodes(clinical))
		w := wire(t, first, 0)
		second := build(t, "synapses: s.npz", folder{"s.npz": exported(first, w)}, electrodes(clinical))
		if !slices.Equal(first.Sites, second.Sites) || first.Space != second.Space || !reflect.DeepEqual(w, wire(t, second, 0)) {
			t.Errorf("%s\n%s", first.Describe(), second.Describe())
		}
	}
}

func TestRefusals(t *testing.T) {
	const own, points, header = "neurons: 3, synapses: t.csv", "cube: {kind: coordinates, file: t.csv}", "pre,post,weight\n0,1,1\n"
	content := folder{
		"a.nii": thirds(), "n.txt": thirdsNames, "s.csv": header, "empty.nii": picture(func(point) float32 { return 0 }),
		"blurred.nii": picture(func(point) float32 { return 1.5 }), "s.npz": []dataset.Array{{Name: "pre", Values: []float32{0}}},
	}
	matrix := strings.Replace(connected, "c.csv", "t.csv", 1)
	for _, c := range []struct{ model, table, want string }{
		{"cube: grid", "", "model.cube.size: a grid needs three sizes"},
		{"cube: mask", "", "model.cube: needs a file"},
		{"cube: {size: [2, 2, 2]}", "", "only with kind: grid"},
		{"cube: none, wiring: {gain: 1}", "", "none has no neurons"},
		{"neurons: 100", "", "model.neurons: counts the neurons of your own network"},
		{"synapses: s.csv, wiring: {gain: 1}", "", "model.wiring.gain: has no effect"},
		{"cube: eeg-32, atlas: {image: a.nii}", "", "needs positions in mm"},
		{"atlas: {links: 3}", "", "only with connectivity"},
		{"cube: {spacing_mm: 0.01}", "", "limit of 4000000 neurons"},
		{"cube: {kind: grid, size: [4000000, 4000000, 4000000]}", "", "limit of 4000000 neurons"},
		{"cube: {spacing_mm: 3}, wiring: {radius: 30, probability: 1}", "", "limit of 400000000 synapses"},
		{"wiring: {speed: 0.001}", "", "limit of 255 steps"},
		{"synapses: s.csv", "", "say how many neurons"},
		{"cube: eeg-32, neurons: 100, synapses: s.csv", "", "is 100, but the cube has 125"},
		{"synapses: s.npz", "", `s.npz: there is no array "post"`},
		{own, header + "1,3,1\n", "t.csv:3: post is 3, but must be a whole number from 0 to 2"},
		{own, header + "0.5,2,1\n", "t.csv:3: pre is 0.5"},
		{own, header + "1,2,\n", `t.csv:3: column "weight" has no value`},
		{own, header + "1,2,1\n0,1,2\n", "t.csv:4: the link from pre 0 to post 1 is given twice"},
		{own, header + "0,2,-1\n", "t.csv:2: this weight is positive, but neuron 0 inhibits"},
		{own, "pre,post,weight,delay\n0,1,1,0\n", "t.csv:2: delay is 0"},
		{own, "pre,post,weight,delay_ms\n0,1,1,2\n", `column "delay_ms" would be ignored`},
		{own, "from,to,weight\n0,1,1\n", `t.csv:2: the table has no column "pre"`},
		{"input_synapses: t.csv", "channel,post,weight\n4,0,1\n", "t.csv:2: channel is 4, but must be a whole number from 0 to 3"},
		{points, "5,2\n3,4\n", "t.csv:1: this has 2 columns"},
		{points, "x,y,z\n1,2,3\n4,,6\n", `t.csv:3: column "y" has no value`},
		{points + ", synapses: s.csv", "x,y,z\n1,2,3\n1,2,3\n", "t.csv:3: this point is repeated"},
		{"cube: {kind: mask, file: s.csv}", "", "must be a NIfTI image"},
		{"cube: {kind: mask, file: empty.nii}", "", "the image is empty"},
		{"electrodes: a.nii", "", "must be a text table"},
		{"electrodes: t.csv", "name,x,y,z\nCz,0,0,1\n", "t.csv:2: the farthest electrode lies 1 from the origin"},
		{"electrodes: t.csv", "name,x,y,z\nE1,0,0,90\n", "none of the recordings' channels"},
		{"atlas: {image: blurred.nii}", "", "a voxel holds 1.5"},
		{"atlas: {image: a.nii, names: t.csv}", "index,name\n1,a\n2,b\n", "the image has the label 5"},
		{"atlas: {image: a.nii, names: t.csv}", "index,name\n1,a\n1,b\n", "t.csv:3: label 1 is listed twice"},
		{matrix, "0,1\n1,0\n", "has 2 rows, but the atlas has 3 regions"},
		{matrix, "0,1,1\n1,0,1\n", "must be square"},
		{matrix, "0,1,1\n1,0,-1\n1,1,0\n", "t.csv:2: column \"column 3\" holds -1"},
		{matrix, "front,lefft\n0,1\n1,0\n", `did you mean "left"?`},
	} {
		content["t.csv"] = c.table
		if _, err := try(t, c.model, content, electrodes("Cz Pz")); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q: got %v, want %s", c.model, c.table, err, c.want)
		}
	}
}
