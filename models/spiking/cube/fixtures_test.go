package cube

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/nifti"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

const clinical = "Fp1 Fp2 F7 F3 Fz F4 F8 T3 C3 Cz C4 T4 T5 P3 Pz P4 T6 O1 O2"

// folder holds the content of files by name: text, or arrays for a file of tensors.
type folder map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func electrodes(names string) (feed Feed) {
	for name := range strings.FieldsSeq(names) {
		feed.Channels, feed.Lines = append(feed.Channels, cohort.Channel{Name: name}), feed.Lines+2
	}
	return feed
}

func reference(t *testing.T, name string) string {
	root := os.Getenv("LESIONLAB_REFERENCE_DATA")
	if root == "" {
		t.Skip("LESIONLAB_REFERENCE_DATA is not set")
	}
	return string(must(os.ReadFile(filepath.Join(root, "templates", name))))
}

func read(t testing.TB, source dataset.Source, content any) (*dataset.Table, error) {
	if arrays, ok := content.([]dataset.Array); ok {
		return &dataset.Table{Arrays: arrays}, nil
	}
	path := filepath.Join(t.TempDir(), string(source.File))
	if err := os.WriteFile(path, []byte(content.(string)), 0o600); err != nil {
		return nil, err
	}
	if !strings.Contains(string(source.File), ".nii") {
		return tables.Read(path, tables.ReadOptions{Header: source.Header})
	}
	reader := must(nifti.Open(files.Local(path)))
	defer reader.Close()
	arrays, err := ImageArrays(reader)
	return &dataset.Table{Arrays: arrays}, err
}

// try builds the cube of a model section.
func try(t testing.TB, model string, content folder, feed Feed) (*Cube, error) {
	var s Settings
	if err := must(settings.Parse("study.yaml", []byte("model: {"+model+"}"))).Decode("model", &s); err != nil {
		return nil, err
	}
	for range 2 { // resolving again must change nothing
		if err := s.Resolve(); err != nil {
			return nil, err
		}
	}
	var inputs []*dataset.Table
	for _, input := range s.Inputs() {
		table, err := read(t, input.Source, content[string(input.Source.File)])
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, table)
	}
	return s.Build(inputs, feed)
}

func build(t testing.TB, model string, content folder, feed Feed) *Cube {
	t.Helper()
	c, err := try(t, model, content, feed)
	if err != nil {
		t.Fatalf("%s: %v", model, err)
	}
	return c
}

// wire also checks what holds for every drawn wiring.
func wire(t *testing.T, c *Cube, replicate int) *engine.Wiring {
	t.Helper()
	w := c.Wire(random.Replicate(1, replicate))
	if len(w.Targets) != c.Synapses || len(w.Weights) != c.Synapses || len(w.Starts) != c.Neurons+c.Inputs+1 ||
		int(w.Starts[len(w.Starts)-1]) != c.Synapses || w.Delays != nil && len(w.Delays) != c.Synapses {
		t.Fatalf("%d synapses of %d sources do not fit: %s", len(w.Targets), len(w.Starts)-1, c.Describe())
	}
	eachSynapse(w, func(source, target, k int) {
		inhibits := source < w.Neurons && w.Inhibitory[source]
		if target == source || target >= w.Neurons || k > int(w.Starts[source]) && target <= int(w.Targets[k-1]) || w.Weights[k] < 0 != inhibits {
			t.Fatalf("the synapse from %d to %d of weight %g is a loop, out of order or of the wrong sign", source, target, w.Weights[k])
		}
	})
	return w
}

func eachSynapse(w *engine.Wiring, visit func(source, target, k int)) {
	for source := range w.Neurons + w.Inputs {
		for k := int(w.Starts[source]); k < int(w.Starts[source+1]); k++ {
			visit(source, int(w.Targets[k]), k)
		}
	}
}

// picture returns a NIfTI file of 4 mm voxels in MNI space, stored from right to left.
func picture(value func(p point) float32) string {
	image := &recording.Image{
		Grid: [3]int{46, 55, 46}, Volumes: 1, Space: mni,
		Affine: [4][4]float64{{-4, 0, 0, 89}, {0, 4, 0, -127}, {0, 0, 4, -71}, {0, 0, 0, 1}},
	}
	voxels := make([]float32, image.Voxels())
	for i := range voxels {
		voxels[i] = value(image.World(i))
	}
	var file bytes.Buffer
	must(0, nifti.Write(&file, image, voxels))
	return file.String()
}
