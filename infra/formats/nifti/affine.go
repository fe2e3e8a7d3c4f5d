package nifti

import (
	"math"

	"github.com/lesionlab/lesionlab/models/recording"
)

type affine = [4][4]float64

// spaces are in the order of their codes.
var spaces = []string{"", "scanner", "aligned", "talairach", "mni", "template"}

// place sets the image's affine and space from the sform, else the qform, else the voxel sizes.
func (h *header) place(image *recording.Image) {
	sform, hasSform := h.checked(image, "sform", 1, h.rows())
	qform, hasQform := h.checked(image, "qform", 0, h.rotated())
	switch {
	case hasSform:
		image.Affine, image.Space = sform, spaces[h.code(1)]
		if hasQform && determinant(sform)*determinant(qform) < 0 {
			image.Notes = append(image.Notes, "the sform and qform are mirror images, so left and right may be swapped; the sform is used")
		}
	case hasQform:
		image.Affine, image.Space = qform, spaces[h.code(0)]
	default:
		image.Affine = h.centred(image.Grid)
		image.Notes = append(image.Notes, "the image has no sform or qform, so its position and which side is left are unknown")
	}
	unit, _ := h.unitCodes()
	if millimetres, known := map[int64]float64{1: 1e3, 3: 1e-3}[unit]; known {
		for i := range 12 {
			image.Affine[i/4][i%4] *= millimetres
		}
	}
	image.Affine[3][3] = 1
}

// code returns the qform's (0) or the sform's (1).
func (h *header) code(index int) int64 { return h.integer(h.codes+index*h.codeBytes, h.codeBytes) }

func (h *header) checked(image *recording.Image, name string, index int, transform affine) (affine, bool) {
	code, volume := h.code(index), determinant(transform)
	switch {
	case code == 0:
	case code < 0 || code >= int64(len(spaces)):
		image.Notes = append(image.Notes, "the "+name+" is ignored: its code is not one that NIfTI defines")
	case volume == 0 || !finite(volume+transform[0][3]+transform[1][3]+transform[2][3]):
		image.Notes = append(image.Notes, "the "+name+" is ignored: it does not give each voxel a place of its own")
	default:
		return transform, true
	}
	return transform, false
}

func (h *header) rows() (transform affine) {
	for i := range 12 {
		transform[i/4][i%4] = h.real(h.sform, i)
	}
	return transform
}

func (h *header) voxelSize(axis int) float64 {
	if size := math.Abs(h.real(h.pixdim, axis+1)); size > 0 && finite(size) {
		return size
	}
	return 1
}

// rotated turns the quaternion into a transform. Conversions keep products from being fused.
func (h *header) rotated() (transform affine) {
	q := [4]float64{0, h.real(h.quaternion, 0), h.real(h.quaternion, 1), h.real(h.quaternion, 2)}
	times := func(i, j int) float64 { return float64(q[i] * q[j]) }
	norm := times(1, 1) + times(2, 2) + times(3, 3)
	rounding := 0x3p-23
	if h.realBytes == 8 {
		rounding = 0x3p-52
	}
	if norm > 1.001 {
		return transform
	}
	// Within rounding of 1 it is a half turn, which the square root would tilt.
	if 1-norm > rounding {
		q[0], norm = math.Sqrt(1-norm), 1
	}
	for i := 1; i <= 3; i++ {
		j, k := i%3+1, (i+1)%3+1
		transform[i-1][i-1] = times(0, 0) + times(i, i) - times(j, j) - times(k, k)
		transform[i-1][j-1] = 2 * (times(i, j) - times(0, k))
		transform[i-1][k-1] = 2 * (times(i, k) + times(0, j))
		transform[i-1][3] = h.real(h.quaternion, 2+i)
	}
	sizes := [3]float64{h.voxelSize(0), h.voxelSize(1), h.voxelSize(2)}
	if h.real(h.pixdim, 0) < 0 {
		sizes[2] = -sizes[2]
	}
	for i := range 9 {
		transform[i/3][i%3] *= sizes[i%3] / norm
	}
	return transform
}

// centred is the ANALYZE convention, which nibabel also falls back on: x is flipped.
func (h *header) centred(grid [3]int) (transform affine) {
	for axis, sign := range []float64{-1, 1, 1} {
		step := sign * h.voxelSize(axis)
		transform[axis][axis], transform[axis][3] = step, -step*float64(grid[axis]-1)/2
	}
	return transform
}

func determinant(m affine) (sum float64) {
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		sum += float64(m[0][i] * (float64(m[1][j]*m[2][k]) - float64(m[1][k]*m[2][j])))
	}
	return sum
}
