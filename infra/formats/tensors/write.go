package tensors

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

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

// Save writes a file whole or not at all, in the format of its extension. Unless told to replace
// an existing one, it fails with fs.ErrExist.
func Save(path string, arrays []dataset.Array, replace bool) error {
	return inFile(path, save(path, arrays, replace))
}

func save(path string, arrays []dataset.Array, replace bool) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(path), ".lesionlab-"+rand.Text())
	file, err := os.Create(temporary)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	if err := cmp.Or(Write(file, format, arrays), file.Sync(), file.Close()); err != nil {
		return err
	}
	if !replace {
		// A link never replaces a file. Where a file system has no links, looking first must do.
		if os.Link(temporary, path) == nil {
			return nil
		}
		if _, err := os.Lstat(path); err == nil {
			return fs.ErrExist
		}
	}
	return os.Rename(temporary, path)
}
