package figure

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/activities/report/internal/markup"
	"github.com/lesionlab/lesionlab/models/results"
)

// maxVectorPixels is about where a PNG becomes smaller than a path. Paths are otherwise better:
// some drawing programs blur a small image when they enlarge it.
const maxVectorPixels = 256

// absent fills the end of a short last row.
const absent = results.Lost + 1

// pixelColours differ in lightness as well as in hue.
var pixelColours = [...]color.NRGBA{
	results.Light: {0xec, 0xee, 0xf0, 0xff},
	results.Dark:  {0x1c, 0x1f, 0x23, 0xff},
	results.Lost:  {0x3d, 0xa0, 0xdc, 0xff},
	absent:        {0xff, 0xff, 0xff, 0xff},
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// Painter draws pictures, each distinct one once: most recalls equal their stored pattern.
// Its zero value is ready to use.
type Painter struct {
	painted map[pictureKey]markup.Raw
	buffers encoderBuffers
}

type pictureKey struct {
	width  int
	pixels string
}

// encoderBuffers lets images share a compressor, which costs more to make than to use.
type encoderBuffers struct{ spare *png.EncoderBuffer }

func (e *encoderBuffers) Get() *png.EncoderBuffer  { return e.spare }
func (e *encoderBuffers) Put(b *png.EncoderBuffer) { e.spare = b }

// Check reports whether a picture can be drawn.
func Check(p results.Picture) error {
	if p.Width < 1 || len(p.Pixels) == 0 {
		return fmt.Errorf("a picture has width %d and %d pixels", p.Width, len(p.Pixels))
	}
	for _, pixel := range p.Pixels {
		if pixel > results.Lost {
			return fmt.Errorf("a picture has a pixel in the unknown state %d", pixel)
		}
	}
	return nil
}

func rows(p results.Picture) int { return (len(p.Pixels) + p.Width - 1) / p.Width }

// frame is where a picture lies within a square cell.
type frame struct{ inset, width, height float64 }

func fit(p results.Picture, side float64) frame {
	pixel := side / float64(max(p.Width, rows(p)))
	width := pixel * float64(p.Width)
	return frame{inset: (side - width) / 2, width: width, height: pixel * float64(rows(p))}
}

func (painter *Painter) paint(c *canvas, p results.Picture, x, y, side float64) {
	key := pictureKey{p.Width, string(p.Pixels)}
	shape, ok := painter.painted[key]
	if !ok {
		if len(p.Pixels) <= maxVectorPixels {
			shape = paths(p)
		} else {
			shape = painter.image(p)
		}
		if painter.painted == nil {
			painter.painted = map[pictureKey]markup.Raw{}
		}
		painter.painted[key] = shape
	}
	cell := fit(p, side)
	c.Printf(`<g transform="translate(%.1f %.1f) scale(%.4g)">%s</g>`, x+cell.inset, y, cell.width/float64(p.Width), shape)
}

// paths draws a picture in units of one pixel: a light ground, then runs of the other states.
func paths(p results.Picture) markup.Raw {
	var runs [absent][]byte
	for start := 0; start < len(p.Pixels); {
		state, end := p.Pixels[start], start+1
		for end < len(p.Pixels) && end%p.Width != 0 && p.Pixels[end] == state {
			end++
		}
		if state != results.Light {
			runs[state] = appendBox(runs[state], start%p.Width, start/p.Width, end-start, 1)
		}
		start = end
	}
	fullRows := len(p.Pixels) / p.Width
	runs[results.Light] = appendBox(nil, 0, 0, p.Width, fullRows)
	if rest := len(p.Pixels) % p.Width; rest > 0 {
		runs[results.Light] = appendBox(runs[results.Light], 0, fullRows, rest, 1)
	}
	var shape markup.Buffer
	for state, path := range runs {
		if path != nil {
			shape.Printf(`<path fill="%s" d="%s"/>`, hex(pixelColours[state]), markup.Raw(path))
		}
	}
	return shape.Raw()
}

func appendBox(path []byte, x, y, width, height int) []byte {
	path = strconv.AppendInt(append(path, 'M'), int64(x), 10)
	path = strconv.AppendInt(append(path, ' '), int64(y), 10)
	path = strconv.AppendInt(append(path, 'h'), int64(width), 10)
	path = strconv.AppendInt(append(path, 'v'), int64(height), 10)
	path = strconv.AppendInt(append(path, 'H'), int64(x), 10)
	return append(path, 'z')
}

func (painter *Painter) image(p results.Picture) markup.Raw {
	bitmap := image.NewPaletted(image.Rect(0, 0, p.Width, rows(p)), nil)
	for i := copy(bitmap.Pix, p.Pixels); i < len(bitmap.Pix); i++ {
		bitmap.Pix[i] = absent
	}
	// A palette of two colours halves the bits of each pixel.
	for _, colour := range pixelColours[:slices.Max(bitmap.Pix)+1] {
		bitmap.Palette = append(bitmap.Palette, colour)
	}
	return embed(bitmap, &painter.buffers)
}

// embed writes a bitmap as a PNG, in units of one pixel.
func embed(bitmap *image.Paletted, buffers *encoderBuffers) markup.Raw {
	var encoded bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: buffers}
	// Encoding into memory fails only for a bitmap without pixels.
	_ = encoder.Encode(&encoded, bitmap)

	var shape markup.Buffer
	shape.Printf(`<image width="%d" height="%d" style="image-rendering:pixelated" href="data:image/png;base64,%s"/>`,
		bitmap.Rect.Dx(), bitmap.Rect.Dy(), markup.Raw(base64.StdEncoding.EncodeToString(encoded.Bytes())))
	return shape.Raw()
}
