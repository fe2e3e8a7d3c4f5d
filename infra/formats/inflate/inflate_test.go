package inflate

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/iotest"
)

func bothWays(run func()) {
	available := accelerated
	defer func() { accelerated = available }()
	for _, accelerated = range []bool{false, available} {
		run()
	}
}

// mixture has noise, rare bytes that get long codes, and repeats of every length from near and far.
func mixture(size int) []byte {
	random := rand.New(rand.NewPCG(1, uint64(size)))
	content := []byte{0}
	for len(content) < size {
		kind, distance := random.IntN(4), 1+random.IntN(min(len(content), 1<<random.IntN(16)))
		for range random.IntN(1 << random.IntN(10)) {
			switch kind {
			case 0:
				content = append(content, byte(random.Uint32()>>26))
			case 1:
				content = append(content, byte(bits.TrailingZeros32(random.Uint32())*9))
			default:
				content = append(content, content[len(content)-distance])
			}
		}
	}
	return content[:size]
}

func written(out *bytes.Buffer, w io.WriteCloser, content []byte) []byte {
	if _, err := w.Write(content); err != nil || w.Close() != nil {
		panic("writing to memory failed")
	}
	return out.Bytes()
}

func gzipped(content []byte, level int) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, level)
	w.Name, w.Comment, w.Extra = "name", "comment", []byte{1, 0, 2}
	return written(&out, w, content)
}

func zlibbed(content []byte, level int) []byte {
	var out bytes.Buffer
	w, _ := zlib.NewWriterLevel(&out, level)
	return written(&out, w, content)
}

func TestReadsWhatTheStandardLibraryWrites(t *testing.T) {
	for _, content := range [][]byte{nil, mixture(1), mixture(300), mixture(1 << 21), make([]byte, 1<<20)} {
		for _, level := range []int{flate.HuffmanOnly, 0, 1, 6} {
			asGzip, asZlib := gzipped(content, level), zlibbed(content, level)
			bothWays(func() {
				for i, r := range []*Reader{
					Gzip(bytes.NewReader(asGzip)), Zlib(bytes.NewReader(asZlib)),
					Gzip(iotest.OneByteReader(bytes.NewReader(asGzip))), Zlib(iotest.DataErrReader(bytes.NewReader(asZlib))),
				} {
					if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, content) {
						t.Errorf("reader %d, level %d, assembly %v: %d of %d bytes, %v", i, level, accelerated, len(got), len(content), err)
					}
				}
			})
		}
	}
}

func TestJoinsMembersAndAllowsPadding(t *testing.T) {
	first, second := mixture(300_000), mixture(500)
	stream := slices.Concat(gzipped(first, 1), gzipped(nil, 6), gzipped(second, 6), make([]byte, 2000))
	if got, err := io.ReadAll(Gzip(bytes.NewReader(stream))); err != nil || !bytes.Equal(got, slices.Concat(first, second)) {
		t.Errorf("%d bytes, %v", len(got), err)
	}
	if _, err := io.ReadAll(Gzip(bytes.NewReader(append(stream, "rubbish"...)))); !errors.Is(err, ErrDamaged) {
		t.Errorf("rubbish at the end gives %v", err)
	}
}

func TestNoticesEveryCutAndChange(t *testing.T) {
	content := mixture(1500)
	for _, level := range []int{0, 6} {
		for _, format := range []struct {
			open   func(io.Reader) *Reader
			stream []byte
		}{{Gzip, gzipped(content, level)}, {Zlib, zlibbed(content, level)}} {
			bothWays(func() {
				for i := range format.stream {
					if got, err := io.ReadAll(format.open(bytes.NewReader(format.stream[:i]))); !errors.Is(err, io.ErrUnexpectedEOF) || !bytes.HasPrefix(content, got) {
						t.Fatalf("level %d, cut at %d: %d bytes, %v", level, i, len(got), err)
					}
					changed := slices.Clone(format.stream)
					changed[i] ^= 1 << (i % 8)
					if got, err := io.ReadAll(format.open(bytes.NewReader(changed))); err == nil && !bytes.Equal(got, content) {
						t.Fatalf("level %d: a change at %d went unnoticed", level, i)
					}
				}
			})
		}
	}
}

func TestPassesOnTheSourcesError(t *testing.T) {
	source := io.MultiReader(bytes.NewReader(gzipped(mixture(100_000), 1)[:5000]), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := io.ReadAll(Gzip(source)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

// FuzzBlocks compares bare blocks with the standard library, so that no checksum hides a difference.
func FuzzBlocks(f *testing.F) {
	for _, size := range []int{10, 200, 3000} {
		for _, level := range []int{flate.HuffmanOnly, 0, 6} {
			f.Add(zlibbed(mixture(size), level)[2:])
		}
	}
	f.Fuzz(func(t *testing.T, blocks []byte) {
		// The standard library may want bits beyond the last block.
		blocks = append(slices.Clone(blocks), 0xff, 0xff)
		want, wantErr := io.ReadAll(flate.NewReader(bytes.NewReader(blocks)))
		bothWays(func() {
			r := Zlib(bytes.NewReader(blocks))
			r.step, r.trailer = (*Reader).blockHeader, func(*Reader) error { return io.EOF }
			got, err := io.ReadAll(r)
			if err == nil && !bytes.Equal(got, want) || (err == nil) != (wantErr == nil) && !errors.Is(wantErr, io.ErrUnexpectedEOF) {
				t.Fatalf("assembly %v: %d bytes and %v, want %d and %v", accelerated, len(got), err, len(want), wantErr)
			}
		})
	})
}
