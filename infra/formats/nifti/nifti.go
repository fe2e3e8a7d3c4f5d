// Package nifti reads NIfTI-1 and NIfTI-2 images volume by volume, and writes NIfTI-1.
package nifti

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/internal/inflate"
	"github.com/lesionlab/lesionlab/models/recording"
)

// voxelsPerRead keeps the stored bytes in the processor's cache until they are decoded.
const voxelsPerRead = 1 << 15

type reader struct {
	*source
	image      *recording.Image
	storage    recording.Storage
	firstVoxel int64
}

// Open reads the header of a .nii file, or of a .hdr and .img pair given either. Any may be gzipped.
func Open(path files.Path) (recording.ImageReader, error) {
	headerPath, voxelPath := path, path
	var err error
	if _, extension := split(path); extension == ".img" {
		if headerPath, err = partner(path, ".hdr"); err != nil {
			return nil, err
		}
	}
	r := &reader{}
	paired, err := r.describe(headerPath)
	if err != nil {
		return nil, blame(companionName(path, headerPath), err)
	}
	_, extension := split(path)
	switch {
	case !paired && extension == ".img":
		return nil, fmt.Errorf("%s is marked as a whole image, not as the header of a pair", headerPath.Base())
	case paired && extension != ".img":
		if voxelPath, err = partner(path, ".img"); err != nil {
			return nil, err
		}
	}
	name := companionName(path, voxelPath)
	if r.source, err = openSource(voxelPath); err != nil {
		return nil, blame(name, err)
	}
	r.name = name
	if err := r.checkSize(); err != nil {
		r.Close()
		return nil, blame(name, err)
	}
	return r, nil
}

// split returns a file's name without its extensions, and the one before any .gz in lower case.
func split(path files.Path) (stem, extension string) {
	stem = path.Base()
	for range 2 {
		dot := strings.LastIndexByte(stem, '.')
		if dot < 0 {
			return stem, ""
		}
		if stem, extension = stem[:dot], strings.ToLower(stem[dot:]); extension != ".gz" {
			break
		}
	}
	return stem, extension
}

// partner finds the other file of a pair, preferring one that is packed the same way.
func partner(path files.Path, extension string) (files.Path, error) {
	stem, _ := split(path)
	names := []string{stem + extension, stem + extension + ".gz"}
	if strings.HasSuffix(strings.ToLower(path.Base()), ".gz") {
		names[0], names[1] = names[1], names[0]
	}
	for _, name := range names {
		if found, ok := path.Companion(name); ok {
			return found, nil
		}
	}
	return path, fmt.Errorf("it is one of a pair, and %s is not beside it", names[0])
}

func companionName(main, path files.Path) string {
	if path.Base() == main.Base() {
		return ""
	}
	return path.Base()
}

// blame names the companion, if it is one that failed.
func blame(companion string, err error) error {
	if companion == "" {
		return err
	}
	return fmt.Errorf("%s: %w", companion, err)
}

func (r *reader) describe(path files.Path) (paired bool, err error) {
	file, err := openSource(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	content, err := file.from(0)
	if err != nil {
		return false, fmt.Errorf("header: %w", err)
	}
	h, err := readHeader(content)
	if err != nil {
		return false, err
	}
	if h.paired {
		if err := file.finish(content); err != nil {
			return false, err
		}
	}
	if r.image, err = h.image(); err != nil {
		return false, err
	}
	if r.storage, err = h.storage(); err != nil {
		return false, err
	}
	r.firstVoxel, err = h.firstVoxel()
	return h.paired, err
}

func (r *reader) checkSize() error {
	needed := r.firstVoxel + int64(r.image.Voxels())*int64(r.image.Volumes)*int64(r.storage.Number.Size())
	switch {
	case r.gzipped && needed/inflate.MaxExpansion > r.Size():
		return fmt.Errorf("truncated: the header calls for %d bytes, more than %d compressed bytes can hold", needed, r.Size())
	case r.gzipped:
	case needed > r.Size():
		return fmt.Errorf("truncated: the header calls for %d bytes, but the file has %d", needed, r.Size())
	case needed < r.Size():
		r.image.Notes = append(r.image.Notes, fmt.Sprintf("%d bytes after the last voxel are ignored", r.Size()-needed))
	}
	return nil
}

func (r *reader) Image() *recording.Image { return r.image }

func (r *reader) Scan(most int, visit func(volume int, voxels []float32) error) error {
	content, err := r.from(r.firstVoxel)
	if err != nil {
		return blame(r.name, fmt.Errorf("before the first voxel: %w", err))
	}
	size, voxels := r.storage.Number.Size(), r.image.Voxels()
	run, buffer := make([]float32, min(most, voxels)), make([]byte, min(voxels, voxelsPerRead)*size)
	for volume := range r.image.Volumes {
		var stored []byte // read, and not yet decoded
		for done := 0; done < voxels; {
			next := run[:min(len(run), voxels-done)]
			for empty := next; len(empty) > 0; {
				if len(stored) == 0 {
					stored = buffer[:min(len(buffer), (voxels-done)*size)]
					if _, err := io.ReadFull(content, stored); err != nil {
						return blame(r.name, fmt.Errorf("volume %d of %d: %w", volume+1, r.image.Volumes, explain(err)))
					}
				}
				count := min(len(empty), len(stored)/size)
				r.storage.Decode(empty[:count], stored)
				empty, stored, done = empty[count:], stored[count*size:], done+count
			}
			if err := visit(volume, next); err != nil {
				return err
			}
		}
	}
	if err := r.finish(content); err != nil {
		return blame(r.name, err)
	}
	return nil
}

func explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("truncated: the file ends too soon")
	}
	return err
}
