package cube

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/dataset"
)

func apart(a, b point) float64 { return math.Sqrt(square(minus(a, b))) }

func TestTheDefaultBrainHas1524Points(t *testing.T) {
	c := build(t, "", nil, Feed{})
	if c.Neurons != 1524 || c.Space != mni || !strings.HasPrefix(c.Describe(), "1524 neurons in the shape of a brain, 10 mm apart in MNI space") {
		t.Error(c.Describe())
	}
	for _, p := range c.Positions {
		if !slices.Contains(c.Positions, [3]float32{-p[0], p[1], p[2]}) || int(p[0])%10 != 0 || int(p[1])%10 != 0 || int(p[2])%10 != 0 {
			t.Fatalf("%v has no mirror image or is off the grid", p)
		}
	}
}

func TestABrainHasItsVolumeInEitherSpace(t *testing.T) {
	for space, scale := range map[string]float64{mni: 1, talairach: 0.7935} { // the transform's determinant
		c := build(t, "cube: {spacing_mm: 3, space: "+space+"}", nil, Feed{})
		if share := float64(c.Neurons) * 27 / (scale * 4 * math.Pi / 3 * 68 * 87 * 62); math.Abs(share-1) > 0.003 {
			t.Errorf("the %s brain has %g of its volume", space, share)
		}
	}
	p := point{40, -60, 30}
	if back := convert(convert(p, mni, talairach), talairach, mni); apart(p, back) > 1e-9 {
		t.Errorf("%v came back as %v", p, back)
	}
}

func TestTheBrainAndTheMaskAgreeWithTheTemplate(t *testing.T) {
	grid := build(t, "cube: {kind: coordinates, file: g.tsv}", folder{"g.tsv": reference(t, "mni152_grid_10mm.tsv")}, Feed{})
	mask := build(t, "cube: {kind: mask, file: m.nii.gz}", folder{"m.nii.gz": reference(t, "mni152_brain_mask_2mm.nii.gz")}, Feed{})
	shared := func(c *Cube) (count float64) {
		for _, p := range c.Positions {
			if slices.Contains(grid.Positions, p) {
				count++
			}
		}
		return count
	}
	if grid.Spacing != 10 || mask.Neurons != 1761 || shared(mask) != 1761 {
		t.Errorf("%s\n%s", grid.Describe(), mask.Describe())
	}
	inside := shared(build(t, "", nil, Feed{}))
	t.Logf("%g of the brain's points are in the template", inside)
	if inside/1524 < 0.85 {
		t.Error("the ellipsoid misses the template")
	}
}

func TestAMaskKeepsItsSideAndOnlyItsBox(t *testing.T) {
	file := picture(func(p point) float32 {
		if p[0] < -15 && p[0] > -45 && math.Abs(p[1]) < 14 && p[2] > 3 && p[2] < 15 {
			return 0.5
		}
		return float32(math.NaN())
	})
	c := build(t, "cube: {kind: mask, file: m.nii}", folder{"m.nii": file}, Feed{})
	if want := (box{point{-40, -10, 10}, point{-20, 10, 10}}); c.Neurons != 9 || c.tree.bounds() != want || c.Space != mni {
		t.Errorf("%v in %q", c.Positions, c.Space)
	}
	if shape := must(read(t, dataset.Source{File: "m.nii"}, file)).Arrays[0].Shape; !slices.Equal(shape, []int{3, 7, 7}) {
		t.Errorf("kept %v voxels", shape)
	}
}

func TestCoordinatesReadAsPeopleSaveThem(t *testing.T) {
	for _, table := range []string{
		"0,0,0,left\n5,0,0,right\n0,0,0,left\n5,5,0,right\n",
		"Region;Z;Y;X\r\nleft;0;0;0\r\nright;0;0;5,0\r\nright;0;5;5\r\n",
		",x,y,z,region\n0,0,0,0,left\n1,5,0,0,right\n2,5,5,0,right\n",
	} {
		c := build(t, "cube: {kind: coordinates, file: p.csv}", folder{"p.csv": table}, Feed{})
		if !slices.Equal(c.Positions, [][3]float32{{}, {5, 0, 0}, {5, 5, 0}}) || c.Spacing != 5 ||
			!slices.Equal(c.Regions, []int{0, 1, 1}) || !slices.Equal(c.RegionNames, []string{"left", "right"}) {
			t.Errorf("%q gave %v, %v, %v", table, c.Positions, c.Regions, c.RegionNames)
		}
	}
}
