package pictures

import (
	"image"
	"image/color"
)

// Brightness is summed at 16 bits, where each step of an 8-bit picture is 257.
const (
	white     = 0xffff
	greyLevel = white / 255
)

// resize gives each new pixel the mean brightness of the area it covers. The sums are exact
// integers, so every machine gets the same bits.
func resize(source image.RGBA64Image, size image.Point) []float64 {
	bounds := source.Bounds()
	sums := make([]uint64, size.X*size.Y)
	row, narrowed := make([]uint16, bounds.Dx()), make([]uint64, size.X)
	down := overlaps(bounds.Dy(), size.Y)
	across := overlaps(bounds.Dx(), size.X)
	for i, vertical := range down {
		if i == 0 || vertical.from != down[i-1].from {
			readBrightness(row, source, bounds.Min.Y+int(vertical.from))
			clear(narrowed)
			for _, horizontal := range across {
				narrowed[horizontal.to] += uint64(horizontal.length) * uint64(row[horizontal.from])
			}
		}
		for x, sum := range narrowed {
			sums[int(vertical.to)*size.X+x] += uint64(vertical.length) * sum
		}
	}
	pixels := make([]float64, len(sums))
	for i, sum := range sums {
		pixels[i] = float64(sum) / (float64(bounds.Dx()*bounds.Dy()) * greyLevel)
	}
	return pixels
}

// overlap is the stretch that an old and a new pixel share along one axis.
type overlap struct{ from, to, length int32 }

// overlaps divides an axis into before × after units, so that all pixel edges fall on whole ones.
func overlaps(before, after int) []overlap {
	all := make([]overlap, 0, before+after)
	for at := 0; at < before*after; {
		from, to := at/after, at/before
		end := min((from+1)*after, (to+1)*before)
		all = append(all, overlap{int32(from), int32(to), int32(end - at)})
		at = end
	}
	return all
}

// readBrightness fills row with the luma of line y, as seen on a white background.
func readBrightness(row []uint16, source image.RGBA64Image, y int) {
	left := source.Bounds().Min.X
	if photograph, ok := source.(*image.YCbCr); ok {
		for x, luma := range photograph.Y[photograph.YOffset(left, y):][:len(row)] {
			row[x] = uint16(luma) * greyLevel
		}
		return
	}
	for x := range row {
		row[x] = onWhite(source.RGBA64At(left+x, y))
	}
}

// onWhite weighs the premultiplied channels as JPEG does (ITU-R BT.601).
func onWhite(c color.RGBA64) uint16 {
	luma := (299*uint32(c.R) + 587*uint32(c.G) + 114*uint32(c.B) + 500) / 1000
	return uint16(luma) + (white - c.A)
}
