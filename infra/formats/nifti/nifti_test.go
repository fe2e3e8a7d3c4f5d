package nifti

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/recording"
)

func expect(t *testing.T, path files.Path, want ...float32) *recording.Image {
	t.Helper()
	image, voxels, err := load(path)
	if err != nil || want != nil && !slices.Equal(voxels, want) {
		t.Fatalf("%s: %v and %v, want %v", path, voxels, err, want)
	}
	if strings.Contains(fmt.Sprint(image), patient) {
		t.Errorf("%v names the patient", image)
	}
	return image
}

func TestEveryTypeInBothVersionsAndOrders(t *testing.T) {
	for code, voxels := range map[int16]any{
		2: []uint8{1, 2, 3, 100}, 4: []int16{1, 2, 3, 100}, 8: []int32{1, 2, 3, 100}, 16: []float32{1, 2, 3, 100}, 64: []float64{1, 2, 3, 100},
		256: []int8{1, 2, 3, 100}, 512: []uint16{1, 2, 3, 100}, 768: []uint32{1, 2, 3, 100}, 1024: []int64{1, 2, 3, 100}, 1280: []uint64{1, 2, 3, 100},
	} {
		for _, order := range []binary.ByteOrder{little, binary.BigEndian} {
			for _, content := range [][]byte{
				encode(order, 352, voxels, first, fields{70: code, 112: []float32{-2, 1}}),
				encode(order, 544, voxels, second, fields{12: code, 176: []float64{-2, 1}}),
			} {
				expect(t, alone(gzipped(content)), -1, -3, -5, -199)
				if image := expect(t, alone(content), -1, -3, -5, -199); image.RepetitionTime != 2 {
					t.Errorf("got %+v", image)
				}
			}
		}
	}
}

func TestOddButValidHeaders(t *testing.T) {
	nan := float32(math.NaN())
	for _, content := range [][]byte{
		made(fields{112: []float32{0, 5}}), made(fields{112: []float32{nan, nan}}), made(fields{108: float32(0)}),
		encode(little, 384, four, first, fields{108: float32(384), 348: []int32{1, 32, 6}, 360: []byte(patient)}),
	} {
		expect(t, alone(content), 1, -2, 3, 400)
	}
}

func TestPairs(t *testing.T) {
	// These voxels begin as gzip data does.
	voxels := encode(little, 0, []int16{-29921, 8, 3, 4})
	head := made(fields{108: float32(0), 344: []byte("ni1")})[:348]
	for _, folder := range []map[string][]byte{
		{"a.b.hdr": head, "a.b.img": voxels}, {"a.hdr.gz": gzipped(head), "a.img.gz": gzipped(voxels)}, {"A.HDR": head, "a.img.gz": gzipped(voxels)},
	} {
		for name := range folder {
			expect(t, in(folder, name), -29921, 8, 3, 4)
		}
	}
	refused(t, in(map[string][]byte{"a.hdr": head}, "a.hdr"), "a.img is not beside it")
	refused(t, in(map[string][]byte{"a.img": voxels}, "a.img"), "a.hdr is not beside it")
	refused(t, in(map[string][]byte{"a.hdr": head, "a.img": voxels[:6]}, "a.hdr"), "a.img: truncated")
	refused(t, in(map[string][]byte{"a.hdr": head[:99], "a.img": voxels}, "a.img"), "a.hdr: truncated")
}

func TestUnitsAndTransforms(t *testing.T) {
	rows := []float32{2, 0, 0, 10, 0, 3, 0, 20, 0, 0, 4, 30}
	quarterTurn := []float32{0, 0, float32(math.Sqrt(0.5)), 5, 6, 7}
	for _, c := range []struct {
		changes     fields
		want        affine
		space, note string
		seconds     float64
	}{
		{fields{254: int16(4), 280: rows, 123: byte(1 | 16)}, affine{{2e3, 0, 0, 1e4}, {0, 3e3, 0, 2e4}, {0, 0, 4e3, 3e4}}, "mni", "", 0.002},
		{fields{252: int16(1), 256: quarterTurn, 92: float32(0.72)}, affine{{0, -3, 0, 5}, {2, 0, 0, 6}, {0, 0, 4, 7}}, "scanner", "", 0.72},
		{fields{252: []int16{1, 2}, 123: byte(24)}, affine{{2}, {0, 3}, {0, 0, 4}}, "scanner", "sform is ignored", 2e-6},
		{fields{252: []int16{1, 3}, 280: rows, 76: float32(-1)}, affine{{2, 0, 0, 10}, {0, 3, 0, 20}, {0, 0, 4, 30}}, "talairach", "mirror", 2},
		{fields{123: byte(0)}, affine{{-2, 0, 0, 1}, {0, 3}, {0, 0, 4}}, "", "no unit of time", 0},
	} {
		image := expect(t, alone(made(c.changes)))
		checkAffine(t, image.Affine, c.want)
		if notes := strings.Join(image.Notes, ";"); image.Space != c.space || image.RepetitionTime != c.seconds || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%v gives %+v", c.changes, image)
		}
	}
}

func refused(t *testing.T, path files.Path, want string) {
	t.Helper()
	if _, _, err := load(path); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), patient) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestRefusals(t *testing.T) {
	large, badSum := made(fields{42: []int16{500, 500, 500, 30000}}), gzipped(encode(little, 1000, four, first, fields{108: float32(1000)}))
	badSum[len(badSum)-6]++
	for want, content := range map[string][]byte{
		"not a NIfTI file":          nil,
		"ANALYZE":                   made(fields{344: int32(0)}),
		"transferred as text":       encode(little, 544, four, second, fields{8: []byte("\n\x1a\n")}),
		"complex":                   made(fields{70: int16(32)}),
		"RGB":                       made(fields{70: int16(128)}),
		"datatype 3 is not":         made(fields{70: int16(3)}),
		"dim[0] is 8":               made(fields{40: int16(8)}),
		"dim[2] is -1":              made(fields{44: int16(-1)}),
		"voxels in a volume":        encode(little, 544, four, second, fields{24: []int64{4, 1 << 62}}),
		"volumes":                   encode(little, 544, four, second, fields{48: int64(1 << 62)}),
		"scl_inter is NaN":          made(fields{112: []float32{2, float32(math.NaN())}}),
		"vox_offset is NaN":         made(fields{108: float32(math.NaN())}),
		"no room":                   made(fields{108: float32(0), 348: byte(1)}),
		"but the file has 360":      large,
		"compressed bytes can hold": gzipped(large),
		"volume 2 of 2: truncated":  gzipped(made(nil)[:358]),
		"checksum":                  badSum,
	} {
		refused(t, alone(content), want)
	}
	for _, whole := range [][]byte{made(nil), gzipped(made(nil))} {
		for size := 4; size < len(whole); size++ {
			refused(t, alone(whole[:size]), "truncated")
		}
	}
}

func TestWriteReadsBack(t *testing.T) {
	image := &recording.Image{
		Format: "NIfTI-1", Shape: []int{50, 40, 30, 2}, Grid: [3]int{50, 40, 30}, Volumes: 2, Space: "mni", RepetitionTime: 0.72,
		Affine: affine{{0, -2, 0, 9}, {3, 0, 0, -8}, {0, 0, 2.5, 7}, {0, 0, 0, 1}},
	}
	voxels := make([]float32, 2*image.Voxels())
	for i := range voxels {
		voxels[i] = float32(i) / 3
	}
	var out bytes.Buffer
	if err := Write(&out, image, voxels); err != nil {
		t.Fatal(err)
	}
	if got := expect(t, alone(gzipped(out.Bytes())), voxels...); !reflect.DeepEqual(got, image) {
		t.Errorf("got %+v, want %+v", got, image)
	}
	if Write(io.Discard, image, voxels[1:]) == nil || Write(io.Discard, &recording.Image{}, nil) == nil {
		t.Error("a wrong number of voxels was written")
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(made(fields{252: []int16{1, 1}}))
	f.Add(gzipped(made(nil)))
	f.Add(made(fields{108: float32(0), 344: []byte("ni1")}))
	f.Add(encode(binary.BigEndian, 544, four, second))
	f.Fuzz(func(t *testing.T, content []byte) {
		image, voxels, err := load(in(map[string][]byte{"a.hdr": content, "a.img": make([]byte, 64)}, "a.hdr"))
		if err == nil && (len(voxels) != image.Voxels()*image.Volumes || !finite(image.RepetitionTime)) {
			t.Errorf("%+v has %d voxels", image, len(voxels))
		}
	})
}
