package prepare

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/recording"
)

const (
	maxClusters = 200_000
	// sameMillimetres is how far apart two images may put a voxel and still share a space.
	sameMillimetres = 0.01
	fewerVoxels     = "use a mask, or set preprocess.cluster to average blocks of voxels"
)

// VoxelLayout says which voxels of a grid are averaged into which channel.
type VoxelLayout struct {
	image    recording.Image
	channels []recording.Channel
	// Cluster c has the voxels members[starts[c]:starts[c+1]].
	members []int32
	starts  []int
}

// NewVoxelLayout groups the voxels within a mask, or all if it is nil, into blocks of cluster voxels
// each way, in the order of the blocks with x running fastest. A mask on another grid is resampled
// by nearest neighbour.
func NewVoxelLayout(image *recording.Image, mask recording.ImageReader, cluster int) (*VoxelLayout, error) {
	var inside []bool
	if mask != nil {
		var err error
		if inside, err = resampleMask(mask, image); err != nil {
			return nil, err
		}
	}
	return layOut(image, inside, cluster)
}

func layOut(image *recording.Image, inside []bool, cluster int) (*VoxelLayout, error) {
	cluster = max(1, cluster)
	l, grid := &VoxelLayout{image: *image, starts: []int{0}}, image.Grid
	for z := 0; z < grid[2]; z += cluster {
		for y := 0; y < grid[1]; y += cluster {
			for x := 0; x < grid[0]; x += cluster {
				l.addBlock([3]int{x, y, z}, cluster, inside)
				if len(l.channels) > maxClusters {
					return nil, fmt.Errorf("the image gives more than %d channels; %s", maxClusters, fewerVoxels)
				}
			}
		}
	}
	if len(l.channels) == 0 {
		return nil, errors.New("the mask covers no voxel of the image; they must be registered to one space")
	}
	return l, nil
}

func (l *VoxelLayout) addBlock(corner [3]int, cluster int, inside []bool) {
	grid, start := l.image.Grid, len(l.members)
	var centroid [3]float64
	for z := corner[2]; z < min(grid[2], corner[2]+cluster); z++ {
		for y := corner[1]; y < min(grid[1], corner[1]+cluster); y++ {
			for x := corner[0]; x < min(grid[0], corner[0]+cluster); x++ {
				if voxel := x + grid[0]*(y+grid[1]*z); inside == nil || inside[voxel] {
					l.members = append(l.members, int32(voxel))
					for axis, position := range l.image.World(voxel) {
						centroid[axis] += position
					}
				}
			}
		}
	}
	if len(l.members) == start {
		return
	}
	for axis := range centroid {
		centroid[axis] /= float64(len(l.members) - start)
	}
	name := fmt.Sprintf("%d,%d,%d", corner[0]/cluster, corner[1]/cluster, corner[2]/cluster)
	l.channels = append(l.channels, recording.Channel{Name: name, Kind: recording.Voxel, Position: centroid})
	l.starts = append(l.starts, len(l.members))
}

// Channels returns a channel for each cluster, without a rate or samples.
func (l *VoxelLayout) Channels() []recording.Channel { return slices.Clone(l.channels) }

// Fits refuses an image whose voxels are not those of the layout.
func (l *VoxelLayout) Fits(image *recording.Image) error {
	const remedy = "register all images to one space"
	if a, b := image.Grid, l.image.Grid; a != b {
		return fmt.Errorf("the image has %d × %d × %d voxels where %d × %d × %d are expected; %s", a[0], a[1], a[2], b[0], b[1], b[2], remedy)
	}
	if gap := displacement(image, &l.image); !(gap <= sameMillimetres) {
		return fmt.Errorf("the image's affine puts voxels up to %.3g mm from where they are expected; %s", gap, remedy)
	}
	return nil
}

// displacement returns how far apart two images on one grid put a voxel, which is most at a corner.
func displacement(a, b *recording.Image) (most float64) {
	for corner := range 8 {
		x, y, z := corner&1*(a.Grid[0]-1), corner>>1&1*(a.Grid[1]-1), corner>>2*(a.Grid[2]-1)
		voxel := x + a.Grid[0]*(y+a.Grid[1]*z)
		p, q := a.World(voxel), b.World(voxel)
		most = max(most, math.Hypot(math.Hypot(p[0]-q[0], p[1]-q[1]), p[2]-q[2]))
	}
	return most
}

// resampleMask returns whether each voxel of an image lies within a mask.
func resampleMask(reader recording.ImageReader, image *recording.Image) ([]bool, error) {
	mask := reader.Image()
	if mask.Volumes != 1 {
		return nil, fmt.Errorf("the mask has %d volumes; it must have one", mask.Volumes)
	}
	marked := make([]bool, mask.Voxels())
	err := reader.Scan(reader.Image().Voxels(), func(_ int, voxels []float32) error {
		for i, value := range voxels {
			marked[i] = value != 0 && isFiniteVoxel(value)
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the mask: %w", err)
	case !slices.Contains(marked, true):
		return nil, errors.New("the mask is empty: none of its voxels is a number other than 0")
	case mask.Grid == image.Grid && displacement(mask, image) <= sameMillimetres:
		return marked, nil
	case mask.Space == "" || image.Space == "":
		return nil, errors.New("the mask and the image lie on different grids, and one of them has no transform to relate them; save the mask on the image's grid")
	}
	inverse, invertible := invertAxes(mask.Affine)
	if !invertible {
		return nil, errors.New("the mask's affine is singular, so its voxels have no place; save it again with a valid transform")
	}
	inside := make([]bool, image.Voxels())
	for voxel := range inside {
		world, place, within := image.World(voxel), 0, true
		for axis := 2; axis >= 0 && within; axis-- {
			// The excess settles ties one way, whatever the rounding.
			index := 0.5 + 1e-6
			for k, weight := range inverse[axis] {
				index += float64(weight * (world[k] - mask.Affine[k][3]))
			}
			within, place = index >= 0 && index < float64(mask.Grid[axis]), place*mask.Grid[axis]+int(index)
		}
		inside[voxel] = within && marked[place]
	}
	return inside, nil
}

// invertAxes inverts an affine without its translation.
func invertAxes(m [4][4]float64) (inverse [3][3]float64, invertible bool) {
	cofactor := func(r, c int) float64 {
		return float64(m[(r+1)%3][(c+1)%3]*m[(r+2)%3][(c+2)%3]) - float64(m[(r+1)%3][(c+2)%3]*m[(r+2)%3][(c+1)%3])
	}
	determinant := 0.0
	for c := range 3 {
		determinant += float64(m[0][c] * cofactor(0, c))
	}
	for r := range 3 {
		for c := range 3 {
			inverse[c][r] = cofactor(r, c) / determinant
		}
	}
	return inverse, math.Abs(determinant) > 0
}
