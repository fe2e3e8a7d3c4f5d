package nifti

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/recording"
)

// Write writes every volume of an image as a NIfTI-1 file of float32 voxels, in mm and seconds. Its
// size is taken from Grid and Volumes. The affine becomes the sform, "aligned" if Space is empty.
func Write(w io.Writer, image *recording.Image, voxels []float32) error {
	shape := append(image.Grid[:3:3], image.Volumes)
	if slices.Min(shape) < 1 || slices.Max(shape) > math.MaxInt16 {
		return fmt.Errorf("the shape is %v, but NIfTI-1 takes sizes from 1 to %d", shape, math.MaxInt16)
	}
	if wanted := image.Voxels() * image.Volumes; len(voxels) != wanted {
		return fmt.Errorf("the shape %v calls for %d voxels, not %d", shape, wanted, len(voxels))
	}
	if _, err := w.Write(headerFor(image, shape)); err != nil {
		return err
	}
	for run := range slices.Chunk(voxels, voxelsPerRead) {
		if err := binary.Write(w, binary.LittleEndian, run); err != nil {
			return err
		}
	}
	return nil
}

func headerFor(image *recording.Image, shape []int) []byte {
	const millimetresAndSeconds = 2 | 8
	stored := make([]byte, version1.size+extenderBytes)
	integers := func(place int, values ...int) {
		for i, value := range values {
			binary.LittleEndian.PutUint16(stored[place+2*i:], uint16(value))
		}
	}
	reals := func(place int, values ...float64) {
		for i, value := range values {
			binary.LittleEndian.PutUint32(stored[place+4*i:], math.Float32bits(float32(value)))
		}
	}
	rank, m := 4, image.Affine
	if image.Volumes == 1 && len(image.Shape) < 4 {
		rank = 3
	}
	length := func(axis int) float64 { return math.Hypot(m[0][axis], math.Hypot(m[1][axis], m[2][axis])) }
	integers(0, version1.size)
	integers(version1.dim, rank, shape[0], shape[1], shape[2], shape[3], 1, 1, 1)
	integers(version1.datatype, float32Code, 32)
	reals(version1.pixdim, 1, length(0), length(1), length(2), image.RepetitionTime)
	reals(version1.voxOffset, float64(len(stored)))
	reals(version1.scaling, 1, 0)
	stored[version1.units] = millimetresAndSeconds
	code := slices.Index(spaces, image.Space)
	if code < 1 {
		code = slices.Index(spaces, "aligned")
	}
	integers(version1.codes, 0, code)
	reals(version1.sform, slices.Concat(m[0][:], m[1][:], m[2][:])...)
	copy(stored[version1.magic:], version1.single)
	return stored
}
