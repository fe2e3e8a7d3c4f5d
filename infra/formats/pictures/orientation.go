package pictures

import (
	"image"
	"io"

	"github.com/bep/imagemeta"
)

// orientation says how to find an upright pixel among the stored ones: mirror, then transpose.
type orientation struct{ mirrorX, mirrorY, transpose bool }

var exifOrientations = map[uint16]orientation{
	2: {mirrorX: true},
	3: {mirrorX: true, mirrorY: true},
	4: {mirrorY: true},
	5: {transpose: true},
	6: {mirrorX: true, transpose: true},
	7: {mirrorX: true, mirrorY: true, transpose: true},
	8: {mirrorY: true, transpose: true},
}

// readOrientation takes a picture with absent or broken metadata as upright, as viewers do.
func readOrientation(file io.ReadSeeker, format string) (found orientation) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return found
	}
	_, _ = imagemeta.Decode(imagemeta.Options{
		R:               file,
		ImageFormat:     map[string]imagemeta.ImageFormat{"jpeg": imagemeta.JPEG, "png": imagemeta.PNG}[format],
		Sources:         imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" && tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			code, _ := tag.Value.(uint16)
			found = exifOrientations[code]
			return imagemeta.ErrStopWalking
		},
	})
	return found
}

// turn converts a size or position between stored and upright axes.
func (o orientation) turn(p image.Point) image.Point {
	if o.transpose {
		return image.Pt(p.Y, p.X)
	}
	return p
}

// upright reorders stored pixels into an upright picture of the given size.
func (o orientation) upright(stored []float64, size image.Point) []float64 {
	pixels := make([]float64, len(stored))
	for i := range pixels {
		at := image.Pt(i%size.X, i/size.X)
		if o.mirrorX {
			at.X = size.X - 1 - at.X
		}
		if o.mirrorY {
			at.Y = size.Y - 1 - at.Y
		}
		at = o.turn(at)
		pixels[i] = stored[at.Y*o.turn(size).X+at.X]
	}
	return pixels
}
