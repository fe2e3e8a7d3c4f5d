package tensors

import (
	"errors"
	"fmt"
	"io"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// Write writes the arrays in order, as float32. It refuses any that Read would.
func Write(w io.Writer, format Format, arrays []dataset.Array) error {
	if len(arrays) == 0 {
		return errors.New("there are no arrays to write")
	}
	var contents inventory
	for _, array := range arrays {
		if err := check(array, &contents); err != nil {
			return inArray(array.Name, err)
		}
	}
	switch format {
	case Safetensors:
		return writeSafetensors(w, arrays)
	case NPZ:
		return writeNPZ(w, arrays)
	}
	return errExtension
}

func check(array dataset.Array, contents *inventory) error {
	count, err := contents.admit(array.Name, array.Shape)
	if err != nil {
		return err
	}
	if count != len(array.Values) {
		return fmt.Errorf("its shape, %v, needs %d values, but it has %d", array.Shape, count, len(array.Values))
	}
	return checkFinite(array.Values, array.Shape)
}
