package pictures

import (
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // registers the decoder
	_ "image/png"  // registers the decoder
	"os"
)

// picture is one file of the folder.
type picture struct {
	path, label string
	storedSize  image.Point
	orientation orientation
}

func (p picture) uprightSize() image.Point { return p.orientation.turn(p.storedSize) }

// readHeader learns the size and orientation without allocating for any pixels.
func (p *picture) readHeader() error {
	file, err := os.Open(p.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	config, format, err := image.DecodeConfig(file)
	switch {
	case errors.Is(err, image.ErrFormat) || err == nil && format != "png" && format != "jpeg":
		return errors.New("despite its name, this is not a PNG or JPEG picture; convert or remove it")
	case err != nil:
		return undecodable(err)
	case config.Width < 1 || config.Height < 1 || config.Width > maxSourcePixels/config.Height:
		return fmt.Errorf("the picture claims to be %d × %d, but must have between 1 and %d pixels", config.Width, config.Height, maxSourcePixels)
	}
	p.storedSize, p.orientation = image.Pt(config.Width, config.Height), readOrientation(file, format)
	return nil
}

// readPixels returns the upright picture's brightness at the given size, row by row.
func (p picture) readPixels(size image.Point) ([]float64, error) {
	file, err := os.Open(p.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	decoded, _, err := image.Decode(file)
	if err != nil {
		return nil, undecodable(err)
	}
	source, ok := decoded.(image.RGBA64Image)
	if !ok {
		return nil, undecodable(errors.ErrUnsupported)
	}
	// Averaging commutes with turning, so only the small picture needs to be turned.
	return p.orientation.upright(resize(source, p.orientation.turn(size)), size), nil
}

func undecodable(err error) error {
	return fmt.Errorf("the picture is damaged or cannot be decoded (%w); save it again or remove it", err)
}
