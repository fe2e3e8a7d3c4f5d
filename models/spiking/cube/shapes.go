package cube

import (
	"cmp"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

// The brain is this ellipsoid in MNI space.
var (
	brainCentre = point{0, -17, 10}
	brainRadii  = point{68, 87, 62}
)

// layOut places the neurons, unless the study names no cube.
func (c *Cube) layOut(s *Settings, file *dataset.Table) error {
	shape := s.Cube
	c.kind, c.Space, c.Spacing = shape.Kind, shape.Space, shape.Spacing
	switch shape.Kind {
	case "brain":
		return c.fillBounds(box{point{-75, -110, -65}, point{75, 75, 80}}, func(p point) bool {
			if c.Space != mni {
				p = convert(p, c.Space, mni)
			}
			x, y, z := (p[0]-brainCentre[0])/brainRadii[0], (p[1]-brainCentre[1])/brainRadii[1], (p[2]-brainCentre[2])/brainRadii[2]
			return float64(x*x)+float64(y*y)+float64(z*z) <= 1
		})
	case "grid":
		c.Spacing = 1
		size := point{float64(shape.Size[0]), float64(shape.Size[1]), float64(shape.Size[2])}
		centre := point{(size[0] - 1) / 2, (size[1] - 1) / 2, (size[2] - 1) / 2}
		return c.fill(size, func(cell point) (point, bool) { return minus(cell, centre), true })
	case "eeg-32":
		c.Spacing = 1
		return c.fill(point{5, 5, 5}, func(cell point) (point, bool) { // the head lies diagonally
			return point{(cell[1] - cell[0]) / math.Sqrt2, (4 - cell[0] - cell[1]) / math.Sqrt2, cell[2] - 2}, true
		})
	case "mask":
		mask, err := readVolume(file, keyFile)
		if err != nil {
			return err
		}
		c.Space = cmp.Or(c.Space, standard(mask.space))
		return c.fillBounds(mask.bounds(), func(p point) bool { return mask.at(mask.voxel(p)) != 0 })
	case "coordinates":
		return c.readCoordinates(file, s.Synapses != "")
	}
	return nil
}

// fillBounds puts a neuron at each multiple of the spacing that is inside.
func (c *Cube) fillBounds(bounds box, inside func(point) bool) error {
	var first, size point
	for axis := range first {
		first[axis] = math.Floor(bounds.low[axis] / c.Spacing)
		size[axis] = math.Ceil(bounds.high[axis]/c.Spacing) - first[axis] + 1
	}
	return c.fill(size, func(cell point) (point, bool) {
		p := point{float64((first[0] + cell[0]) * c.Spacing), float64((first[1] + cell[1]) * c.Spacing), float64((first[2] + cell[2]) * c.Spacing)}
		return p, inside(p)
	})
}

func (c *Cube) readCoordinates(table *dataset.Table, numbered bool) error {
	switch rows := table.Rows(); {
	case rows == 0:
		return settings.Problemf(keyFile, "coordinates are a text table of x, y and z; for a NIfTI image use kind: mask")
	case rows > MaxNeurons:
		return table.Errorf(MaxNeurons, "this is past the limit of %d neurons", MaxNeurons)
	}
	found, err := columns(table, []string{"x", "y", "z"}, "region")
	if err != nil {
		return err
	}
	axes, err := numbers(table, found[:3]...)
	if err != nil {
		return err
	}
	var positions [][3]float32
	seen, regions := make(map[[3]float32]bool, table.Rows()), map[string]int{"": -1}
	for row := range table.Rows() {
		p := narrow(point{axes[0][row], axes[1][row], axes[2][row]})
		if seen[p] && numbered {
			return table.Errorf(row, "this point is repeated, and dropping it would renumber the neurons of synapses")
		} else if seen[p] {
			continue
		}
		positions, seen[p] = append(positions, p), true
		if found[3] == nil {
			continue
		}
		name := found[3].Cell(row)
		if _, known := regions[name]; !known {
			regions[name], c.RegionNames = len(c.RegionNames), append(c.RegionNames, name)
		}
		c.Regions = append(c.Regions, regions[name])
	}
	if dropped := table.Rows() - len(positions); dropped > 0 {
		c.note("Repeated points dropped: %d.", dropped)
	}
	c.scatter(positions)
	if bounds := c.tree.bounds(); c.Space != "" && square(minus(bounds.high, bounds.low)) < 1 {
		return table.Errorf(0, "the points span less than 1, but in %s space they must be in mm", c.Space)
	}
	return nil
}

func (c *Cube) scatter(positions [][3]float32) {
	c.kind, c.Neurons, c.Positions, c.tree = "coordinates", len(positions), positions, newTree(positions, zOrder(positions))
	c.Spacing = cmp.Or(c.tree.spacing(), 1)
}

// adopt takes the positions of an exported cube. Those of a built-in shape are recognised, so
// that the inputs enter where they did before.
func (c *Cube) adopt(positions [][3]float32) {
	c.scatter(positions)
	shapes := []Shape{{Kind: "eeg-32"}}
	spacing, volume := math.Round(c.Spacing*1e3)/1e3, 4*math.Pi/3*brainRadii[0]*brainRadii[1]*brainRadii[2]
	if volume/(spacing*spacing*spacing) < 2*float64(len(positions)) {
		shapes = append(shapes, Shape{Kind: "brain", Spacing: spacing, Space: mni}, Shape{Kind: "brain", Spacing: spacing, Space: talairach})
	}
	for _, shape := range shapes {
		known := Cube{Inputs: c.Inputs, rule: c.rule}
		if known.layOut(&Settings{Cube: shape}, nil) == nil && slices.Equal(known.Positions, positions) {
			*c = known
			return
		}
	}
}
