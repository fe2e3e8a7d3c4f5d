package tensors

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// An .npz file is a zip archive with one .npy entry for each array.
const npySuffix = ".npy"

// deflateRatio is the most that DEFLATE can compress.
const deflateRatio = 1032

func readNPZ(file *io.SectionReader) ([]dataset.Array, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // names never become paths here
		return nil, fmt.Errorf("the file is cut short, or is not an .npz: %w", err)
	}
	if slices.ContainsFunc(archive.File, func(entry *zip.File) bool { return isPickleName(entry.Name) }) {
		return nil, errPickle
	}
	var arrays []dataset.Array
	var contents inventory
	for _, entry := range archive.File {
		name, isArray := strings.CutSuffix(entry.Name, npySuffix)
		if !isArray {
			if strings.HasSuffix(name, "/") {
				continue
			}
			return nil, fmt.Errorf("the entry %.80q is not a NumPy array", entry.Name)
		}
		if err := checkEntrySize(entry, uint64(file.Size())); err != nil {
			return nil, inArray(name, err)
		}
		array, err := readEntry(entry, name, &contents)
		if errors.Is(err, zip.ErrChecksum) {
			err = errors.New("it fails its checksum, so the file is damaged")
		}
		if err != nil {
			return nil, inArray(name, err)
		}
		arrays = append(arrays, array)
	}
	return arrays, nil
}

func checkEntrySize(entry *zip.File, fileBytes uint64) error {
	most := entry.CompressedSize64
	if entry.Method == zip.Deflate {
		most *= deflateRatio
	} else if entry.Method != zip.Store {
		return fmt.Errorf("zip compression method %d is not supported; save it with numpy.savez or numpy.savez_compressed", entry.Method)
	}
	if entry.CompressedSize64 > fileBytes || entry.UncompressedSize64 > most {
		return fmt.Errorf("it claims %d bytes packed in %d, more than the file can hold", entry.UncompressedSize64, entry.CompressedSize64)
	}
	return nil
}

func readEntry(entry *zip.File, name string, contents *inventory) (dataset.Array, error) {
	content, err := entry.Open()
	if err != nil {
		return dataset.Array{}, err
	}
	defer content.Close()
	array, err := readNPY(&io.LimitedReader{R: content, N: int64(entry.UncompressedSize64)}, name, contents)
	if err != nil {
		return array, err
	}
	_, err = io.Copy(io.Discard, content) // the checksum is compared only at the end
	return array, err
}

func writeNPZ(w io.Writer, arrays []dataset.Array) error {
	// Zip's first date, which NumPy uses too, makes equal arrays give equal files.
	epoch := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	archive := zip.NewWriter(w)
	for _, array := range arrays {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: array.Name + npySuffix, Method: zip.Store, Modified: epoch})
		if err != nil {
			return err
		}
		if err := writeNPY(entry, array); err != nil {
			return err
		}
	}
	return archive.Close()
}
