// Package tensors reads and writes named arrays as safetensors and NumPy's .npz.
package tensors

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// The limits lie far above any network that can be studied, and keep a wrong file from
// exhausting memory.
const (
	maxValues     = 1 << 28 // in a whole file
	maxArrays     = 10_000
	maxDimensions = 32
)

// Format is a kind of file, named by its extension.
type Format string

// The formats.
const (
	Safetensors Format = ".safetensors"
	NPZ         Format = ".npz"
)

var (
	errExtension = errors.New("the name must end in .safetensors or .npz")
	errPickle    = errors.New("a PyTorch checkpoint or other pickle can run code when opened, so it is not read; " +
		`save the weights with safetensors.torch.save_file(model.state_dict(), "model.safetensors")`)
	errTruncated = errors.New("the file is cut short")
)

// FormatOf returns the format that a path's extension names, in any letter case.
func FormatOf(path string) (Format, error) {
	switch format := Format(strings.ToLower(filepath.Ext(path))); format {
	case Safetensors, NPZ:
		return format, nil
	}
	return "", errExtension
}

// HoldsWeights reports whether a path is one for Read, if only to be refused with advice.
func HoldsWeights(path string) bool {
	_, err := FormatOf(path)
	return err == nil || isPickleName(path)
}

func isPickleName(path string) bool {
	return slices.Contains([]string{".pt", ".pth", ".ckpt", ".pkl", ".pickle"}, strings.ToLower(filepath.Ext(path)))
}

// inventory holds a file's arrays to the limits, before their values are touched.
type inventory struct {
	names  map[string]bool
	values int
}

// admit returns the number of values in one more array.
func (in *inventory) admit(name string, shape []int) (int, error) {
	switch {
	case !utf8.ValidString(name):
		return 0, errors.New("its name is not UTF-8")
	case in.names[name]:
		return 0, errors.New("its name occurs twice")
	case len(in.names) == maxArrays:
		return 0, fmt.Errorf("the file has more than the limit of %d arrays", maxArrays)
	case len(shape) > maxDimensions:
		return 0, fmt.Errorf("it has %d dimensions, and the limit is %d", len(shape), maxDimensions)
	}
	count := 1
	for _, length := range shape {
		if length < 0 {
			return 0, fmt.Errorf("its shape, %v, has a negative length", shape)
		}
		if length > (maxValues-in.values)/count {
			return 0, fmt.Errorf("its shape, %v, takes the file past the limit of %d values", shape, maxValues)
		}
		count *= max(length, 1)
	}
	if slices.Contains(shape, 0) {
		count = 0
	}
	if in.names == nil {
		in.names = map[string]bool{}
	}
	in.names[name], in.values = true, in.values+count
	return count, nil
}

func checkFinite(values []float32, shape []int) error {
	at := slices.IndexFunc(values, func(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) })
	if at < 0 {
		return nil
	}
	cause := "infinite, or too large for float32"
	if math.IsNaN(float64(values[at])) {
		cause = "NaN"
	}
	index := make([]int, len(shape))
	for axis, length := range slices.Backward(shape) {
		index[axis], at = at%length, at/length
	}
	return fmt.Errorf("the value at %v is %s", index, cause)
}

func inArray(name string, err error) error { return fmt.Errorf("array %.80q: %w", name, err) }

// inFile names the user's path once, and no temporary one.
func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
