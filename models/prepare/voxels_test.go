package prepare

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/recording"
)

// formulaImage is an image of 2 mm voxels whose first lies at (10, 20, 30).
type formulaImage struct {
	about recording.Image
	value func(volume, voxel int) float32
}

func newFormulaImage(grid [3]int, volumes int, value func(volume, voxel int) float32) *formulaImage {
	affine := [4][4]float64{{2, 0, 0, 10}, {0, 2, 0, 20}, {0, 0, 2, 30}, {0, 0, 0, 1}}
	return &formulaImage{recording.Image{Grid: grid, Volumes: volumes, Affine: affine, Space: "mni"}, value}
}

func (f *formulaImage) Image() *recording.Image { return &f.about }

func (f *formulaImage) Close() error { return nil }

func (f *formulaImage) Scan(_ int, visit func(int, []float32) error) error {
	voxels := make([]float32, f.about.Voxels())
	for volume := range f.about.Volumes {
		for voxel := range voxels {
			voxels[voxel] = f.value(volume, voxel)
		}
		if err := visit(volume, voxels); err != nil {
			return err
		}
	}
	return nil
}

func listedMask(grid [3]int, values ...float32) *formulaImage {
	return newFormulaImage(grid, 1, func(_, voxel int) float32 { return values[voxel] })
}

func TestClustersAverageTheirMaskedVoxels(t *testing.T) {
	nan := float32(math.NaN())
	image := newFormulaImage([3]int{3, 2, 1}, 37, func(volume, voxel int) float32 {
		if volume == 20 && (voxel == 0 || voxel == 2) {
			return nan
		}
		return float32(100*volume + 3*voxel)
	})
	layout, err := NewVoxelLayout(image.Image(), listedMask([3]int{3, 2, 1}, 1, -2, 1, nan, 0.5, 0), 2)
	if err != nil {
		t.Fatal(err)
	}
	m, err := Voxels(image, layout, 2.5, []int{30, 7})
	if err != nil {
		t.Fatal(err)
	}
	channels := []recording.Channel{
		{Name: "0,0,0", Kind: recording.Voxel, Rate: 0.4, Samples: 37, Position: [3]float64{34. / 3, 62. / 3, 30}},
		{Name: "1,0,0", Kind: recording.Voxel, Rate: 0.4, Samples: 37, Position: [3]float64{14, 20, 30}},
	}
	if !slices.Equal(m.Head.Channels, channels) || !slices.Equal(m.Head.Stretches, []recording.Stretch{{Seconds: 75}, {Onset: 75, Seconds: 17.5}}) {
		t.Errorf("the header is %+v", m.Head)
	}
	for volume := range 37 {
		want := [2]float32{float32(100*volume + 5), float32(100*volume + 6)}
		if volume == 20 {
			want = [2]float32{2007.5, 0}
		}
		if got := [2]float32{m.Samples[0][volume], m.Samples[1][volume]}; got != want {
			t.Errorf("volume %d gives %v, want %v", volume, got, want)
		}
	}
}

func TestMaskOnAnotherGridIsResampled(t *testing.T) {
	// The mask's first axis runs along y, and its second backwards along x. Its one marked voxel
	// spans x from 11 to 15 and y from 23 to 27.
	mask := listedMask([3]int{2, 2, 1}, 0, 0, 0, 1)
	mask.about.Affine = [4][4]float64{{0, -4, 0, 17}, {4, 0, 0, 21}, {0, 0, 1, 32}, {0, 0, 0, 1}}
	layout, err := NewVoxelLayout(newFormulaImage([3]int{5, 5, 3}, 1, nil).Image(), mask, 1)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, channel := range layout.Channels() {
		names = append(names, channel.Name)
	}
	if want := []string{"1,2,1", "2,2,1", "1,3,1", "2,3,1"}; !slices.Equal(names, want) {
		t.Errorf("the voxels are %v, want %v", names, want)
	}
}

func TestUnusableMasksAndImagesAreRefused(t *testing.T) {
	grid, ones := [3]int{4, 4, 4}, func(int, int) float32 { return 1 }
	changed := func(change func(*recording.Image)) *formulaImage {
		image := newFormulaImage(grid, 1, ones)
		change(&image.about)
		return image
	}
	plain := newFormulaImage(grid, 1, ones)
	masking := func(mask *formulaImage) error {
		_, err := NewVoxelLayout(plain.Image(), mask, 1)
		return err
	}
	layout, _ := NewVoxelLayout(plain.Image(), nil, 1)
	reading := func(image *formulaImage, repetitionTime float64, runs ...int) error {
		_, err := Voxels(image, layout, repetitionTime, runs)
		return err
	}
	_, tooMany := NewVoxelLayout(&recording.Image{Grid: [3]int{100, 100, 21}}, nil, 1)
	for want, err := range map[string]error{
		"2 volumes; it must have one": masking(newFormulaImage(grid, 2, ones)),
		"mask is empty":               masking(listedMask([3]int{1, 1, 1}, 0)),
		"covers no voxel":             masking(changed(func(i *recording.Image) { i.Affine[0][3] = 90 })),
		"singular":                    masking(changed(func(i *recording.Image) { i.Affine[1][1] = 0 })),
		"no transform":                masking(changed(func(i *recording.Image) { i.Grid[0], i.Space = 9, "" })),
		"4 × 5 × 4 voxels where":      reading(changed(func(i *recording.Image) { i.Grid[1] = 5 }), 2),
		"up to 0.3 mm":                reading(changed(func(i *recording.Image) { i.Affine[2][2] = 2.1 }), 2),
		"values; use a mask":          reading(changed(func(i *recording.Image) { i.Volumes = 1 << 23 }), 2),
		"channels; use a mask":        tooMany,
		"3 volumes in all":            reading(plain, 2, 1, 2),
		"run 2 has 0":                 reading(plain, 2, 1, 0),
		"repetition time is 0":        reading(plain, 0),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := reading(changed(func(i *recording.Image) { i.Affine[0][3] += 1e-4 }), 2); err != nil {
		t.Errorf("an affine that differs by rounding: %v", err)
	}
}
