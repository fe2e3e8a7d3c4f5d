package nifti

import (
	"fmt"
	"io"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/internal/inflate"
)

// source is a file that may be gzipped.
type source struct {
	*files.File
	gzipped bool
	// name is set if the file is not the one that the caller gave.
	name string
}

func openSource(path files.Path) (*source, error) {
	file, err := path.Open()
	if err != nil {
		return nil, err
	}
	var start [3]byte
	if _, err := file.ReadAt(start[:], 0); err != nil && file.Size() >= int64(len(start)) {
		file.Close()
		return nil, err
	}
	// Bare voxels can begin with any bytes, whereas a header cannot be mistaken for gzip.
	bare := strings.HasSuffix(strings.ToLower(path.Base()), ".img")
	return &source{File: file, gzipped: !bare && string(start[:]) == inflate.GzipSignature}, nil
}

// from returns the content from a place on.
func (s *source) from(place int64) (io.Reader, error) {
	if !s.gzipped {
		return io.NewSectionReader(s.File, place, s.Size()-place), nil
	}
	content := inflate.Gzip(io.NewSectionReader(s.File, 0, s.Size()))
	_, err := io.CopyN(io.Discard, content, place)
	return content, explain(err)
}

// finish reads gzipped content to its end, where the checksum is.
func (s *source) finish(content io.Reader) error {
	if !s.gzipped {
		return nil
	}
	if _, err := io.Copy(io.Discard, content); err != nil {
		return fmt.Errorf("at the end: %w", explain(err))
	}
	return nil
}
