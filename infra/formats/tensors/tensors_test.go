package tensors

import (
	"bytes"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/dataset"
)

var sample = []dataset.Array{
	{Name: "vector", Shape: []int{1}, Values: []float32{7}},
	{Name: "layers/0.wéight", Shape: []int{2, 3}, Values: []float32{1, -2, 0.5, 0, 3e38, 1e-45}},
	{Name: "empty", Shape: []int{0, 3}, Values: []float32{}},
	{Name: "scalar", Shape: []int{}, Values: []float32{-4}},
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func encoded(t testing.TB, format Format, arrays []dataset.Array) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, Write(&file, format, arrays))
	return file.Bytes()
}

func decoded(file []byte, format Format) ([]dataset.Array, error) {
	return decode(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), format)
}

func TestArraysComeBackInOrder(t *testing.T) {
	long := dataset.Array{Name: "long", Shape: []int{6*batchValues + 1}}
	for i := range long.Shape[0] {
		long.Values = append(long.Values, float32(i))
	}
	want := append(slices.Clone(sample), long)
	for _, name := range []string{"a.safetensors", "b.NPZ"} {
		path := filepath.Join(t.TempDir(), name)
		save(t, path, want)
		if got, err := Read(path); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the arrays differ, or %v", name, err)
		}
	}
}

func save(t *testing.T, path string, arrays []dataset.Array) {
	t.Helper()
	format, err := FormatOf(path)
	must(t, err)
	var content bytes.Buffer
	must(t, Write(&content, format, arrays))
	must(t, os.WriteFile(path, content.Bytes(), 0o600))
}

func TestWriteRefusesWhatCouldNotBeRead(t *testing.T) {
	for want, arrays := range map[string][]dataset.Array{
		"there are no arrays":            nil,
		"occurs twice":                   {sample[0], sample[0]},
		"needs 2 values, but it has 0":   {{Shape: []int{2}}},
		"the value at [] is NaN":         {{Values: []float32{float32(math.NaN())}}},
		"not UTF-8":                      {{Name: "\xff"}},
		"safetensors reserves that name": {{Name: metadataKey, Shape: []int{0}}},
	} {
		wantError(t, Write(io.Discard, Safetensors, arrays), want)
	}
}

// exchange has a Python library read our file and write its own, and returns their folder.
func exchange(t *testing.T, library string, format Format) string {
	t.Helper()
	python := os.Getenv("LESIONLAB_PYTHON")
	if python == "" {
		t.Skip("LESIONLAB_PYTHON is not set")
	}
	folder := t.TempDir()
	save(t, filepath.Join(folder, "ours"+string(format)), sample)
	output, err := exec.CommandContext(t.Context(), python, filepath.Join("testdata", "exchange.py"), folder, library).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return folder
}

// checkTheirs knows what exchange.py writes: cubes that count upwards, and four other arrays.
func checkTheirs(t *testing.T, path string, cubes int) {
	t.Helper()
	arrays, err := Read(path)
	must(t, err)
	others := map[string][]float32{}
	for _, array := range arrays {
		if !slices.Equal(array.Shape, []int{2, 3, 4}) {
			others[array.Name] = array.Values
			continue
		}
		first := -12
		if array.Name[0] == 'u' {
			first = 0
		}
		for i, value := range array.Values {
			if value != float32(first+i) {
				t.Fatalf("%s: %s is %v", path, array.Name, array.Values)
			}
		}
	}
	if len(arrays) != cubes+4 || !slices.Equal(others["scalar"], []float32{2.5}) || !slices.Equal(others["mask"], []float32{1, 0}) {
		t.Errorf("%s: %d arrays, scalar %v, mask %v", path, len(arrays), others["scalar"], others["mask"])
	}
	if len(others["halves"]) != 1<<16-1<<11 || !slices.Equal(others["halves"], others["widened"]) {
		t.Errorf("%s: the finite float16 numbers differ from NumPy's", path)
	}
}

func TestExchangeWithNumPy(t *testing.T) {
	folder := exchange(t, "numpy", NPZ)
	checkTheirs(t, filepath.Join(folder, "theirs.npz"), 33)
	checkTheirs(t, filepath.Join(folder, "theirs-deflated.npz"), 33)
	_, err := Read(filepath.Join(folder, "objects.npz"))
	wantError(t, err, `array "state": it holds pickled Python objects`)
}
