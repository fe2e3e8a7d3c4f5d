package tensors

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/dataset"
)

func safetensors(header, data string) string {
	return string(little.AppendUint64(nil, uint64(len(header)))) + header + data
}

func oneTensor(dtype, shape string, end int, data string) string {
	return safetensors(fmt.Sprintf(`{"w":{"dtype":%q,"shape":[%s],"data_offsets":[0,%d]}}`, dtype, shape, end), data)
}

func npy(descr, shape, data string) string {
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': (%s), }\n", descr, shape)
	return npyMagic + "\x02\x00" + string(little.AppendUint32(nil, uint32(len(header)))) + header + data
}

func zipped(t testing.TB, name, content string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	entry, err := archive.Create(name)
	must(t, err)
	_, err = io.WriteString(entry, content)
	must(t, err)
	must(t, archive.Close())
	return file.String()
}

// overstated is an archive whose one entry claims extra bytes beyond its content.
func overstated(t *testing.T, content string, padding, extra int) string {
	var packed, file bytes.Buffer
	deflater, err := flate.NewWriter(&packed, flate.BestSpeed)
	must(t, err)
	_, err = io.WriteString(deflater, content)
	must(t, err)
	must(t, deflater.Close())
	packed.Write(make([]byte, padding))
	archive := zip.NewWriter(&file)
	entry, err := archive.CreateRaw(&zip.FileHeader{
		Name: "w.npy", Method: zip.Deflate, CompressedSize64: uint64(packed.Len()), UncompressedSize64: uint64(len(content) + extra),
	})
	must(t, err)
	_, err = packed.WriteTo(entry)
	must(t, err)
	must(t, archive.Close())
	return file.String()
}

func TestReadsBfloat16AndMetadata(t *testing.T) {
	file := safetensors(`{"b":{"dtype":"BF16","shape":[2],"data_offsets":[1,5]},"__metadata__":{"format":"pt"},`+
		`"a":{"dtype":"I8","shape":[],"data_offsets":[0,1]}}  `, "\xff"+"\x80\x3f\x49\xc0")
	want := []dataset.Array{{Name: "a", Shape: []int{}, Values: []float32{-1}}, {Name: "b", Shape: []int{2}, Values: []float32{1, -3.140625}}}
	if got, err := decoded([]byte(file), Safetensors); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestRefusalsNameFileAndCauseAndTakeLittleMemory(t *testing.T) {
	const byteEntry = `{"dtype":"U8","shape":[1],"data_offsets":[0,1]}`
	huge := npy("'<f4'", "100000000,", "")
	damaged := strings.Replace(string(encoded(t, NPZ, sample[:1])), "\xe0\x40", "\xe1\x40", 1)
	for _, c := range []struct{ name, content, want string }{
		{"a.PT", "", "safetensors.torch.save_file"},
		{"a.h5", "", "must end in .safetensors or .npz"},
		{"a.npz", "", "the file is empty"},
		{"a.npz", zipped(t, "archive/data.pkl", "\x80\x02"), "PyTorch checkpoint"},
		{"a.npz", zipped(t, "notes.txt", ""), `"notes.txt" is not a NumPy array`},
		{"a.npz", zipped(t, "folder/", ""), "holds no arrays"},
		{"a.npz", huge, "numpy.savez"},
		{"a.npz", oneTensor("U8", "", 1, "x"), "looks like safetensors"},
		{"a.npz", damaged, "fails its checksum"},
		{"a.npz", zipped(t, "w.npy", npy("'|O'", "", "")), "pickled"},
		{"a.npz", zipped(t, "w.npy", npy("[('a', '<f4')]", "", "")), "holds records"},
		{"a.npz", zipped(t, "w.npy", npy("'<c8'", "", "")), `"<c8", is not supported`},
		{"a.npz", zipped(t, "w.npy", npy("'<f4'", "two,", "")), "not a length"},
		{"a.npz", zipped(t, "w.npy", npy("'>f8'", "1L,", "\x7e\x00\x00\x00\x00\x00\x00\x00")), "too large for float32"},
		{"a.npz", zipped(t, "w.npy", npyMagic+"\x02\x00\xff\xff\xff\xff"), "header claims 4294967295 bytes"},
		{"a.npz", zipped(t, "w.npy", npyMagic+"\x04\x00"), "version 4"},
		{"a.npz", zipped(t, "w.npy", huge), "needs 400000000 bytes, but it holds 0"},
		{"a.npz", overstated(t, huge, 0, 4e8), "more than the file can hold"},
		{"a.npz", overstated(t, huge, 4e5, 4e8), "cut short"},
		{"a.safetensors", "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9", "PyTorch checkpoint"},
		{"a.safetensors", zipped(t, "w.npy", ""), "zip archive"},
		{"a.safetensors", "version https://git-lfs.github.com/spec/v1", "git lfs pull"},
		{"a.safetensors", strings.Repeat("\xff", 8) + "{}", "claims 18446744073709551615 bytes, but 2 follow"},
		{"a.safetensors", safetensors(`{"w":`, ""), "not a JSON object"},
		{"a.safetensors", safetensors(`{"w":{"dtype":"U8"}}`, ""), "needs a dtype, a shape"},
		{"a.safetensors", safetensors(`{"w":`+byteEntry+`,"w":`+byteEntry+`}`, "x"), "occurs twice"},
		{"a.safetensors", safetensors(`{"v":`+byteEntry+`,"w":`+byteEntry+`}`, "x"), "should start at 1"},
		{"a.safetensors", oneTensor("U8", "", 1, "xyz"), "2 bytes at the end"},
		{"a.safetensors", oneTensor("F8_E4M3", "", 1, "x"), `"F8_E4M3", is not supported`},
		{"a.safetensors", oneTensor("F32", "100000000", 4e8, ""), "claims 400000000 bytes of data, but 0 follow"},
		{"a.safetensors", oneTensor("F32", "2", 4, "four"), "needs 8 bytes"},
		{"a.safetensors", oneTensor("F32", "4294967296,4294967296", 0, ""), "limit of 268435456 values"},
		{"a.safetensors", oneTensor("U8", "-1,-1", 1, "x"), "negative"},
		{"a.safetensors", oneTensor("F16", "2,1", 4, "\x00\x00\x00\x7e"), `array "w": the value at [1 0] is NaN`},
		{"a.safetensors", oneTensor("F16", "", 2, "\x00\xfc"), "infinite"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		must(t, os.WriteFile(path, []byte(c.content), 0o600))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(path)
		runtime.ReadMemStats(&after)
		wantError(t, err, c.want)
		wantError(t, err, path+": ")
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<20 {
			t.Errorf("%s: took %d bytes", c.want, taken)
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, format := range []Format{Safetensors, NPZ} {
		file := encoded(t, format, sample)
		for size := 1; size < len(file); size++ {
			_, err := decoded(file[:size], format)
			wantError(t, err, "cut short")
		}
	}
}

// checkRewrite requires that whatever was accepted can be written and read again unchanged.
func checkRewrite(t *testing.T, file []byte, format Format) {
	arrays, err := decoded(file, format)
	if err != nil {
		return
	}
	again, err := decoded(encoded(t, format, arrays), format)
	must(t, err)
	for _, array := range arrays {
		if !slices.ContainsFunc(again, func(other dataset.Array) bool { return reflect.DeepEqual(array, other) }) {
			t.Errorf("%v is not among %v", array, again)
		}
	}
}

func FuzzSafetensors(f *testing.F) {
	f.Add(encoded(f, Safetensors, sample))
	f.Add([]byte(oneTensor("F16", "2,1", 4, "abcd")))
	f.Fuzz(func(t *testing.T, file []byte) { checkRewrite(t, file, Safetensors) })
}

func FuzzNPZ(f *testing.F) {
	f.Add(encoded(f, NPZ, sample))
	f.Add([]byte(zipped(f, "w.npy", npy("'>i2'", "2, 1", "abcd"))))
	f.Fuzz(func(t *testing.T, file []byte) { checkRewrite(t, file, NPZ) })
}

// FuzzNPY reaches the entries, which zip's checksum shields from FuzzNPZ.
func FuzzNPY(f *testing.F) {
	f.Add(strings.Replace(npy("'>i2'", "2, 1", "abcd"), "False", "True ", 1))
	f.Fuzz(func(t *testing.T, entry string) { checkRewrite(t, []byte(zipped(t, "w.npy", entry)), NPZ) })
}
