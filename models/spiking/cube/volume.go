package cube

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/settings"
)

// imageSpaces are numbered as NIfTI numbers them.
var imageSpaces = []string{"", "scanner", "aligned", talairach, mni, "template"}

// ImageArrays returns a mask or an atlas as the arrays that Build reads: the box around its voxels
// other than 0, that box's affine and the code of its space. A voxel that is NaN counts as 0.
func ImageArrays(reader recording.ImageReader) (arrays []dataset.Array, err error) {
	image := reader.Image()
	if image.Volumes != 1 {
		return nil, fmt.Errorf("this has %d volumes, but a mask or an atlas of labels has one", image.Volumes)
	}
	err = reader.Scan(reader.Image().Voxels(), func(_ int, voxels []float32) error {
		grid, bounds := image.Grid, emptyBox()
		for i, value := range voxels {
			if math.IsNaN(float64(value)) {
				voxels[i] = 0
			} else if value != 0 {
				bounds.include(point{float64(i % grid[0]), float64(i / grid[0] % grid[1]), float64(i / grid[0] / grid[1])})
			}
		}
		if bounds == emptyBox() {
			return errors.New("the image is empty: none of its voxels is a number other than 0")
		}
		low, high := rounded(bounds.low), rounded(bounds.high)
		shape := []int{high[2] - low[2] + 1, high[1] - low[1] + 1, high[0] - low[0] + 1}
		kept := make([]float32, 0, shape[0]*shape[1]*shape[2])
		for z := low[2]; z <= high[2]; z++ {
			for y := low[1]; y <= high[1]; y++ {
				kept = append(kept, voxels[(z*grid[1]+y)*grid[0]+low[0]:][:shape[2]]...)
			}
		}
		var transform []float32
		for _, row := range image.Affine[:3] {
			transform = append(transform, float32(row[0]), float32(row[1]), float32(row[2]), float32(dot(point(row[:3]), bounds.low)+row[3]))
		}
		arrays = []dataset.Array{
			{Name: "voxels", Shape: shape, Values: kept},
			{Name: "affine", Shape: []int{3, 4}, Values: transform},
			{Name: "space", Shape: []int{1}, Values: []float32{float32(slices.Index(imageSpaces, image.Space))}},
		}
		return nil
	})
	return arrays, err
}

func rounded(p point) [3]int {
	// The excess settles ties one way, whatever the rounding.
	return [3]int{int(math.Floor(p[0] + 0.500001)), int(math.Floor(p[1] + 0.500001)), int(math.Floor(p[2] + 0.500001))}
}

// volume is an image, with x running fastest.
type volume struct {
	size             [3]int
	voxels           []float32
	toWorld, toVoxel affine
	space            string
}

func readVolume(table *dataset.Table, key string) (*volume, error) {
	voxels, transform, space := findArray(table, "voxels"), findArray(table, "affine"), findArray(table, "space")
	if voxels == nil || transform == nil || space == nil || len(voxels.Shape) != 3 || len(transform.Values) != 12 ||
		len(space.Values) != 1 || !isWhole(float64(space.Values[0]), 0, len(imageSpaces)-1) {
		return nil, settings.Problemf(key, "this must be a NIfTI image, which ends in .nii, .nii.gz or .hdr")
	}
	v := &volume{size: [3]int{voxels.Shape[2], voxels.Shape[1], voxels.Shape[0]}, voxels: voxels.Values, space: imageSpaces[int(space.Values[0])]}
	for i, value := range transform.Values {
		v.toWorld[i/4][i%4] = float64(value)
	}
	v.toVoxel = v.toWorld.inverse()
	if v.space == "" || !(square(v.toVoxel.apply(point{1, 1, 1})) < largest) {
		return nil, settings.Problemf(key, "the image has no usable sform or qform, so its position and which side is left are unknown; save it again with one")
	}
	return v, nil
}

func (v *volume) voxel(world point) [3]int { return rounded(v.toVoxel.apply(world)) }

// at returns 0 outside the image.
func (v *volume) at(voxel [3]int) float32 {
	for axis, index := range voxel {
		if index < 0 || index >= v.size[axis] {
			return 0
		}
	}
	return v.voxels[(voxel[2]*v.size[1]+voxel[1])*v.size[0]+voxel[0]]
}

func (v *volume) bounds() box {
	bounds := emptyBox()
	for corner := range 8 {
		var p point
		for axis := range p {
			p[axis] = float64(corner>>axis&1*v.size[axis]) - 0.5
		}
		bounds.include(v.toWorld.apply(p))
	}
	return bounds
}
