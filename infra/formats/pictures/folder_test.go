package pictures

import (
	"bytes"
	"encoding/binary"
	"flag"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lesionlab/lesionlab/models/dataset"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func grey(width, height int, pixels ...uint8) *image.Gray {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	copy(picture.Pix, pixels)
	return picture
}

func asPNG(t *testing.T, picture image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, png.Encode(&file, picture))
	return file.Bytes()
}

func asJPEG(t *testing.T, picture image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, jpeg.Encode(&file, picture, &jpeg.Options{Quality: 100}))
	return file.Bytes()
}

type contents map[string][]byte

func folder(t *testing.T, files contents) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, content, 0o600))
	}
	return dir
}

func pixelsOf(table *dataset.Table, row int) (pixels []float64) {
	for _, column := range table.Columns[1:] {
		pixels = append(pixels, column.Numbers[row])
	}
	return pixels
}

func TestLabelsOrderAndPlaces(t *testing.T) {
	dot := func(brightness uint8) []byte { return asPNG(t, grey(1, 1, brightness)) }
	dir := folder(t, contents{
		"ada/2.png": dot(0), "ada/10.PNG": dot(1), "face2.png": dot(2), "face2 (1).png": dot(3), "Face10.v2.png": dot(4),
		"zoe\u0308.JPeG": asJPEG(t, grey(1, 1, 5)),
		"._face2.png":    nil, ".cache/a.gif": nil, "Thumbs.db": nil, "README": nil, "ada/notes/a.txt": nil,
	})
	table, err := ReadFolder(dir, 0, 0)
	must(t, err)
	labels := table.Columns[0]
	if want := []string{"ada", "ada", "face2", "face2 (1)", "Face10.v2", "zo\u00eb"}; labels.Name != "label" || !slices.Equal(labels.Text, want) {
		t.Errorf("labels are %+v", labels)
	}
	if got := table.Columns[1].Numbers; !slices.Equal(got, []float64{0, 1, 2, 3, 4, 5}) {
		t.Errorf("pictures came in the order %v", got)
	}
	if want := filepath.Join(dir, "ada", "10.PNG"); table.Places[1] != want {
		t.Errorf("place is %s, want %s", table.Places[1], want)
	}
}

func TestBrightness(t *testing.T) {
	one := image.Rect(0, 0, 1, 1)
	red := &image.RGBA{Pix: []uint8{255, 0, 0, 255}, Stride: 4, Rect: one}
	for name, c := range map[string]struct {
		file []byte
		want float64
	}{
		"red":         {asPNG(t, red), 76.2},
		"photograph":  {asJPEG(t, red), 76},
		"transparent": {asPNG(t, image.NewNRGBA(one)), 255},
		"translucent": {asPNG(t, &image.NRGBA{Pix: []uint8{0, 0, 0, 55}, Stride: 4, Rect: one}), 200},
		"palette":     {asPNG(t, image.NewPaletted(one, color.Palette{color.NRGBA{G: 255, A: 255}})), 149.7},
		"16 bits":     {asPNG(t, &image.Gray16{Pix: []uint8{0x80, 0}, Stride: 2, Rect: one}), 127.5},
	} {
		table, err := ReadFolder(folder(t, contents{"a.png": c.file}), 0, 0)
		must(t, err)
		if got := pixelsOf(table, 0)[0]; math.Abs(got-c.want) > 0.05 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	// The standard library decodes CMYK files but cannot write one.
	if got := resize(&image.CMYK{Pix: []uint8{0, 0, 0, 55}, Stride: 4, Rect: one}, one.Max); got[0] != 200 {
		t.Errorf("CMYK: got %v, want 200", got)
	}
}

func TestOrientation(t *testing.T) {
	stored := asJPEG(t, grey(3, 2, 40, 80, 120, 160, 200, 240))
	for code, want := range map[byte][]float64{
		1: {1, 2, 3, 4, 5, 6}, 2: {3, 2, 1, 6, 5, 4}, 3: {6, 5, 4, 3, 2, 1}, 4: {4, 5, 6, 1, 2, 3},
		5: {1, 4, 2, 5, 3, 6}, 6: {4, 1, 5, 2, 6, 3}, 7: {6, 3, 5, 2, 4, 1}, 8: {3, 6, 2, 5, 1, 4},
	} {
		exif := slices.Concat([]byte("\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"),
			[]byte{code}, make([]byte, 6))
		table, err := ReadFolder(folder(t, contents{"a.jpg": slices.Concat(stored[:2], exif, stored[2:])}), 0, 0)
		must(t, err)
		got := pixelsOf(table, 0)
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Round(a/40) == b }) || (table.Width == 2) != (code > 4) {
			t.Errorf("orientation %d: got %v, %d wide", code, got, table.Width)
		}
	}
}

func TestSize(t *testing.T) {
	for _, c := range []struct{ first, second, asked, want image.Point }{
		{first: image.Pt(64, 64), second: image.Pt(64, 64), want: image.Pt(64, 64)},
		{first: image.Pt(92, 112), second: image.Pt(92, 112), want: image.Pt(29, 35)},
		{first: image.Pt(8, 2), second: image.Pt(8, 8), want: image.Pt(64, 16)},
		{first: image.Pt(9000, 1), second: image.Pt(8, 8), want: image.Pt(1024, 1)},
		{first: image.Pt(8, 8), second: image.Pt(9, 9), asked: image.Pt(5, 7), want: image.Pt(5, 7)},
	} {
		dir := folder(t, contents{"a.png": asPNG(t, grey(c.first.X, c.first.Y)), "b.png": asPNG(t, grey(c.second.X, c.second.Y))})
		table, err := ReadFolder(dir, c.asked.X, c.asked.Y)
		must(t, err)
		if got := image.Pt(table.Width, table.Height); got != c.want || len(table.Columns) != 1+got.X*got.Y {
			t.Errorf("%+v: got %v in %d columns", c, got, len(table.Columns))
		}
	}
}

// Enlarging each pixel to a block makes the new pixels whole blocks too, with plain means.
func TestResizeAveragesAreasExactly(t *testing.T) {
	must(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(1, 9)
		from, to := image.Pt(side.Draw(t, "x"), side.Draw(t, "y")), image.Pt(side.Draw(t, "new x"), side.Draw(t, "new y"))
		source := grey(from.X, from.Y, rapid.SliceOfN(rapid.Uint8(), 81, 81).Draw(t, "pixels")...)
		want := make([]float64, to.X*to.Y)
		for y := range from.Y * to.Y {
			for x := range from.X * to.X {
				want[y/from.Y*to.X+x/from.X] += float64(source.GrayAt(x/to.X, y/to.Y).Y)
			}
		}
		for i := range want {
			want[i] /= float64(from.X * from.Y)
		}
		if got := resize(source, to); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestReadFolderRefuses(t *testing.T) {
	good := asPNG(t, grey(8, 8))
	absurd := slices.Clone(good)
	binary.BigEndian.PutUint64(absurd[16:], 100_000<<32|100_000)
	binary.BigEndian.PutUint32(absurd[29:], crc32.ChecksumIEEE(absurd[12:29]))
	for want, files := range map[string]contents{
		": the folder holds no PNG or JPEG pictures":         {"README": nil},
		"b.HEIC: only PNG and JPEG pictures can be read":     {"a.png": good, "b.HEIC": nil},
		"b.jpg: despite its name, this is not a PNG":         {"a.png": good, "b.jpg": []byte("<html>"), "c.jpg": nil},
		"b.png: the picture is damaged":                      {"a.png": good, "b.png": good[:len(good)-20]},
		"c.png: the picture is damaged":                      {"c.png": good[:20]},
		"b.png: the picture claims to be 100000 × 100000":    {"a.png": good, "b.png": absurd},
		"deep.png: pictures may lie only one subfolder deep": {"a.png": good, "b/c/deep.png": good},
	} {
		if _, err := ReadFolder(folder(t, files), 0, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	dir := folder(t, contents{"a.png": good})
	for _, c := range []struct {
		path          string
		width, height int
		want          string
	}{
		{filepath.Join(dir, "gone"), 0, 0, "no such file or directory"},
		{filepath.Join(dir, "a.png"), 0, 0, "this is a file, not a folder"},
		{dir, 8, 0, "cannot resize pictures to 8 × 0"},
		{dir, 5000, 5000, "cannot resize pictures to 5000 × 5000"},
	} {
		if _, err := ReadFolder(c.path, c.width, c.height); err == nil || !strings.HasPrefix(err.Error(), c.path+": "+c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
