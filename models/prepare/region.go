package prepare

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/recording"
)

// Region is the voxels of a layout, from which it can be made again without its mask.
type Region struct {
	Grid   [3]int        `json:"grid"`
	Affine [4][4]float64 `json:"affine"`
	// Runs has the first voxel and the length of each unbroken run, with x running fastest.
	Runs [][2]int32 `json:"runs"`
}

// Region returns the voxels that are in use.
func (l *VoxelLayout) Region() *Region {
	r := &Region{Grid: l.image.Grid, Affine: l.image.Affine}
	for _, voxel := range slices.Sorted(slices.Values(l.members)) {
		if last := len(r.Runs) - 1; last >= 0 && r.Runs[last][0]+r.Runs[last][1] == voxel {
			r.Runs[last][1]++
		} else {
			r.Runs = append(r.Runs, [2]int32{voxel, 1})
		}
	}
	return r
}

// Layout groups the region's voxels as NewVoxelLayout does.
func (r *Region) Layout(cluster int) (*VoxelLayout, error) {
	image := &recording.Image{Grid: r.Grid, Affine: r.Affine}
	inside := make([]bool, image.Voxels())
	for _, run := range r.Runs {
		for voxel := range run[1] {
			inside[run[0]+voxel] = true
		}
	}
	return layOut(image, inside, cluster)
}
