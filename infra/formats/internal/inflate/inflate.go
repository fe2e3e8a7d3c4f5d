// Package inflate reads gzip and zlib data, with errors in plain words.
package inflate

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
)

// GzipSignature is how gzip data starts.
const GzipSignature = "\x1f\x8b\x08"

// MaxExpansion is the most bytes that one byte of deflated data can stand for.
const MaxExpansion = 1032

// Gzip reads one or more gzip members. Truncated data gives io.ErrUnexpectedEOF.
func Gzip(source io.Reader) io.Reader {
	content, err := gzip.NewReader(bufio.NewReaderSize(source, 1<<16))
	return &reader{content, err}
}

// Zlib reads one zlib stream.
func Zlib(source io.Reader) io.Reader {
	content, err := zlib.NewReader(bufio.NewReaderSize(source, 1<<16))
	return &reader{content, err}
}

type reader struct {
	content io.Reader
	err     error
}

func (r *reader) Read(p []byte) (count int, err error) {
	if r.err == nil {
		if count, r.err = r.content.Read(p); errors.Is(r.err, gzip.ErrHeader) {
			r.err = io.EOF // padding after a member whose checksum has passed
		}
	}
	_, corrupt := errors.AsType[flate.CorruptInputError](r.err)
	switch {
	case errors.Is(r.err, gzip.ErrChecksum) || errors.Is(r.err, zlib.ErrChecksum):
		return count, errors.New("the compressed data is damaged: its checksum does not match")
	case corrupt || errors.Is(r.err, gzip.ErrHeader) || errors.Is(r.err, zlib.ErrHeader):
		return count, errors.New("the compressed data is damaged")
	}
	return count, r.err
}
