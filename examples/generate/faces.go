package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"

	"github.com/lesionlab/lesionlab/models/random"
)

const faceSize = 32

// face is a cartoon, in pixels from the centre of the picture.
type face struct{ width, height, hairline, hairSide, eyeX, eyeY, eyeSize, mouthY, mouthWidth, smile int }

func writeFaces() {
	for number := 1; number <= 8; number++ {
		stream := random.Replicate(1, number).Stream(random.For("faces"))
		between := func(least, most int) int { return least + stream.Below(most-least+1) }
		f := face{between(9, 13), between(12, 15), between(-11, -6), between(-4, 12), between(4, 6), between(-3, 0), between(1, 2), between(6, 8), between(3, 6), between(-1, 1)}
		picture := image.NewGray(image.Rect(0, 0, faceSize, faceSize))
		for i := range picture.Pix {
			if x, y := i%faceSize, i/faceSize; !f.inked(x-faceSize/2, y-faceSize/2) {
				picture.SetGray(x, y, color.Gray{Y: 255})
			}
		}
		var file bytes.Buffer
		check(png.Encode(&file, picture))
		write(fmt.Sprintf("synthetic-faces/face-%d.png", number), file.Bytes())
	}
}

func (f face) inked(x, y int) bool {
	x = max(x, -x)
	within := func(x, y, width, height int) bool {
		return x*x*height*height+y*y*width*width <= width*width*height*height
	}
	if !within(x, y, f.width, f.height) {
		return within(x, y, f.width+1, f.height+1) || y < f.hairSide && within(x, y, f.width+4, f.height+3)
	}
	lip := y - f.mouthY + f.smile*x*x/12
	return y < f.hairline || within(x-f.eyeX, y-f.eyeY, f.eyeSize+1, f.eyeSize) ||
		x == 0 && y > f.eyeY+1 && y < f.mouthY-3 || x <= f.mouthWidth && (lip == 0 || lip == 1)
}
