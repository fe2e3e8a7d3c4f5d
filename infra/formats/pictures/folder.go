// Package pictures reads a folder of PNG and JPEG files as a table of brightness values.
package pictures

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/lesionlab/lesionlab/models/dataset"
)

const (
	// Pictures of one size keep it up to largestKept pixels. Others shrink to about usualPixels.
	largestKept = 4096
	usualPixels = 1024

	// The limits lie far above real use and keep a wrong input from exhausting memory.
	maxSourcePixels = 250_000_000
	maxResultPixels = 1_000_000
	maxCells        = 500_000_000
)

// ReadFolder reads the pictures in dir and its subfolders, in natural order of their names.
// The column "label" holds a picture's subfolder, or else its name without the extension. One
// column follows for each pixel, row by row, from 0 for black to 255 for white.
//
// Pictures are stretched to width × height. When both are 0, small pictures of one size keep it,
// and others get about 1,024 pixels in the proportions of the first.
func ReadFolder(dir string, width, height int) (*dataset.Table, error) {
	size := image.Pt(width, height)
	if size != (image.Point{}) && (width < 1 || height < 1 || width > maxResultPixels/height) {
		return nil, fmt.Errorf("%s: cannot resize pictures to %d × %d; give a width and a height, of at most %d pixels together",
			dir, width, height, maxResultPixels)
	}
	files, err := listPictures(dir)
	if err != nil {
		return nil, err
	}
	if err := inParallel(files, func(_ int, file *picture) error { return file.readHeader() }); err != nil {
		return nil, err
	}
	if width == 0 {
		size = chooseSize(files)
	}
	if len(files) > maxCells/(size.X*size.Y) {
		return nil, fmt.Errorf("%s: %d pictures of %d × %d pass the limit of %d pixels in all; choose a smaller size",
			dir, len(files), size.X, size.Y, maxCells)
	}
	table := newTable(files, size)
	err = inParallel(files, func(row int, file *picture) error {
		pixels, err := file.readPixels(size)
		for i, brightness := range pixels {
			table.Columns[1+i].Numbers[row] = brightness
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return table, nil
}

func chooseSize(files []picture) image.Point {
	first := files[0].uprightSize()
	mixed := slices.ContainsFunc(files, func(file picture) bool { return file.uprightSize() != first })
	if !mixed && first.X*first.Y <= largestKept {
		return first
	}
	side := func(along, across int) int {
		return min(max(1, int(math.Round(math.Sqrt(usualPixels*float64(along)/float64(across))))), usualPixels)
	}
	return image.Pt(side(first.X, first.Y), side(first.Y, first.X))
}

func newTable(files []picture, size image.Point) *dataset.Table {
	table := &dataset.Table{Width: size.X, Height: size.Y}
	var labels []string
	for _, file := range files {
		labels = append(labels, file.label)
		table.Places = append(table.Places, file.path)
	}
	table.Columns = append(table.Columns, dataset.Column{Name: "label", Text: labels})
	for i := range size.X * size.Y {
		table.Columns = append(table.Columns, dataset.Column{Name: "p" + strconv.Itoa(i), Numbers: make([]float64, len(files))})
	}
	return table
}

// inParallel works on all cores. Files are taken in order and each is finished, so the error is
// always that of the first bad file.
func inParallel(files []picture, work func(int, *picture) error) error {
	errs := make([]error, len(files))
	var taken atomic.Int64
	var failed atomic.Bool
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for !failed.Load() {
				i := int(taken.Add(1)) - 1
				if i >= len(files) {
					return
				}
				if err := work(i, &files[i]); err != nil {
					errs[i] = pathError(files[i].path, err)
					failed.Store(true)
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(errs...)
}
