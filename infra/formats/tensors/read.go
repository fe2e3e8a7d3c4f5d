package tensors

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// Read returns a file's arrays in the order that it stores them, as row-major float32. Errors have
// the form "path: cause".
func Read(path string) ([]dataset.Array, error) {
	arrays, err := readFile(path)
	return arrays, inFile(path, err)
}

func readFile(path string) ([]dataset.Array, error) {
	if isPickleName(path) {
		return nil, errPickle
	}
	format, err := FormatOf(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path) // before opening, which would wait for ever on a pipe
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return decode(io.NewSectionReader(file, 0, info.Size()), format)
}

func decode(file *io.SectionReader, format Format) ([]dataset.Array, error) {
	start := make([]byte, min(file.Size(), 32))
	if len(start) == 0 {
		return nil, errors.New("the file is empty")
	}
	if _, err := file.ReadAt(start, 0); err != nil {
		return nil, err
	}
	read := readSafetensors
	if format == NPZ {
		read = readNPZ
	}
	arrays, err := read(file)
	if err != nil {
		return nil, explain(string(start), format, err)
	}
	if len(arrays) == 0 {
		return nil, errors.New("the file holds no arrays")
	}
	return arrays, nil
}

// explain replaces a failure's cause when the file starts as another kind does.
func explain(start string, format Format, err error) error {
	startsAsSafetensors := len(start) > lengthBytes && start[lengthBytes] == '{'
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errTruncated
	case startsAsSafetensors && format == Safetensors:
		return err
	case startsAsSafetensors:
		return errors.New("this looks like safetensors; end its name in .safetensors")
	case strings.HasPrefix(start, "\x80"):
		return errPickle
	case strings.HasPrefix(start, npyMagic):
		return errors.New("this is a single array from numpy.save; save the arrays together with numpy.savez")
	case strings.HasPrefix(start, "version https://git-lfs"):
		return errors.New("this is a Git LFS pointer; fetch the file with git lfs pull")
	case strings.HasPrefix(start, "PK\x03\x04") && format == Safetensors:
		return errors.New("this is a zip archive, such as an .npz or a PyTorch checkpoint, not safetensors")
	}
	return err
}

// next returns the next count bytes, of which there must be few.
func next(r io.Reader, count int) ([]byte, error) {
	content := make([]byte, count)
	_, err := io.ReadFull(r, content)
	return content, err
}
