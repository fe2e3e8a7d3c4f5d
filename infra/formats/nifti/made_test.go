package nifti

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"testing/fstest"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/recording"
)

const patient = "Patient"

// fields are values by their place in a header, as the standards list them.
type fields map[int]any

func encode(order binary.ByteOrder, size int, voxels any, layers ...fields) []byte {
	stored := make([]byte, size)
	for _, layer := range layers {
		for place, value := range layer {
			if _, err := binary.Encode(stored[place:], order, value); err != nil {
				panic(err)
			}
		}
	}
	stored, err := binary.Append(stored, order, voxels)
	if err != nil {
		panic(err)
	}
	return stored
}

var (
	little = binary.LittleEndian
	// Both describe two volumes of 2 × 1 × 1 int16 voxels, 2 s apart.
	first = fields{
		0: int32(348), 14: []byte(patient), 40: []int16{4, 2, 1, 1, 2}, 70: int16(4), 76: []float32{1, 2, 3, 4, 2},
		108: float32(352), 123: byte(10), 148: []byte(patient), 228: []byte(patient), 344: []byte("n+1"),
	}
	second = fields{
		0: int32(540), 4: []byte("n+2\x00\r\n\x1a\n"), 12: int16(4), 16: []int64{4, 2, 1, 1, 2}, 104: []float64{1, 2, 3, 4, 2},
		168: int64(544), 240: []byte(patient), 500: int32(10),
	}
	four = []int16{1, -2, 3, 400}
)

func made(changes fields) []byte { return encode(little, 352, four, first, changes) }

func gzipped(content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Name = patient
	if _, err := w.Write(content); err != nil || w.Close() != nil {
		panic("writing to memory failed")
	}
	return out.Bytes()
}

func in(folder map[string][]byte, name string) files.Path {
	system := fstest.MapFS{}
	for name, content := range folder {
		system[name] = &fstest.MapFile{Data: content}
	}
	return files.In(system, "", name)
}

func alone(content []byte) files.Path { return in(map[string][]byte{"a.nii": content}, "a.nii") }

func load(path files.Path) (image *recording.Image, voxels []float32, err error) {
	r, err := Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	// The second pass shows that scanning can be repeated, in runs that straddle the reads.
	for pass := 0; pass < 2 && err == nil; pass++ {
		voxels = nil
		err = r.Scan([]int{r.Image().Voxels(), 3}[pass], func(_ int, volume []float32) error {
			voxels = append(voxels, volume...)
			return nil
		})
	}
	return r.Image(), voxels, err
}
