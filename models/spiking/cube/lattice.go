package cube

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/settings"
)

// lattice finds neighbours among neurons that lie in the cells of a box, numbered with the last
// axis running fastest. The box has a margin, so that no step from a neuron leaves it.
type lattice struct {
	// before counts the neurons in all earlier cells, and cells holds each neuron's.
	before, cells []uint32
	// steps lead to the cells within the radius, in rising order. runs are the same by rows.
	steps []step
	runs  [][2]int
}

type step struct {
	offset   int
	distance float32
}

// neighbour is a neuron at a distance in spacings.
type neighbour struct {
	neuron   uint32
	distance float32
}

// tolerance keeps a pair at exactly the radius, however its positions were rounded.
const tolerance = 1 + 1e-4

// fill puts a neuron in each cell of a box for which at gives a position.
func (c *Cube) fill(size point, at func(cell point) (position point, inside bool)) error {
	var margin, padded [3]int
	cells := 1.0
	for axis := range size {
		margin[axis] = int(min(c.rule.Radius*tolerance, size[axis]-1))
		padded[axis] = int(size[axis]) + 2*margin[axis]
		cells *= size[axis] + float64(2*margin[axis])
	}
	tooMany := settings.Problemf("model.cube", "this is larger than the limit of %d neurons in a box of %d points; use a wider spacing or a smaller size", MaxNeurons, maxCells)
	if !(cells <= maxCells) {
		return tooMany
	}
	l := &lattice{before: make([]uint32, int(cells)+1)}
	cellAt := func(cell int) point {
		row := cell / padded[2]
		return point{float64(row/padded[1] - margin[0]), float64(row%padded[1] - margin[1]), float64(cell%padded[2] - margin[2])}
	}
	for i := range int(size[0]) {
		for j := range int(size[1]) {
			row := ((i+margin[0])*padded[1]+j+margin[1])*padded[2] + margin[2]
			for k := range int(size[2]) {
				if _, inside := at(point{float64(i), float64(j), float64(k)}); inside {
					l.before[row+k+1] = 1
					c.Neurons++
				}
			}
		}
		if c.Neurons > MaxNeurons {
			return tooMany
		}
	}
	if c.Neurons == 0 {
		return settings.Problemf("model.cube", "no point at a multiple of %g mm lies inside; use a smaller spacing_mm", c.Spacing)
	}
	l.cells, c.Positions = make([]uint32, 0, c.Neurons), make([][3]float32, 0, c.Neurons)
	for cell := range int(cells) {
		if l.before[cell+1] != 0 {
			position, _ := at(cellAt(cell))
			l.cells, c.Positions = append(l.cells, uint32(cell)), append(c.Positions, narrow(position))
		}
		l.before[cell+1] += l.before[cell]
	}
	l.reach(c.rule.Radius*tolerance, margin, padded)
	c.lattice, c.tree = l, newTree(c.Positions, nil)
	return nil
}

func (l *lattice) reach(radius float64, margin, padded [3]int) {
	for i := -margin[0]; i <= margin[0]; i++ {
		for j := -margin[1]; j <= margin[1]; j++ {
			row, half := (i*padded[1]+j)*padded[2], -1
			for k := -margin[2]; k <= margin[2]; k++ {
				distance := math.Sqrt(float64(i*i + j*j + k*k))
				if distance > radius {
					continue
				}
				if half = k; distance > 0 {
					l.steps = append(l.steps, step{row + k, float32(distance)})
				}
			}
			if half >= 0 {
				l.runs = append(l.runs, [2]int{row - half, row + half + 1})
			}
		}
	}
}

// neighbours returns the other neurons within the radius, in rising order. It reuses found.
func (c *Cube) neighbours(neuron int, found []neighbour) []neighbour {
	l := c.lattice
	if l == nil {
		found = c.tree.within(neuron, c.rule.Radius*tolerance, c.Spacing, found)
		slices.SortFunc(found, func(a, b neighbour) int { return int(a.neuron) - int(b.neuron) })
		return found
	}
	if cap(found) < len(l.steps) {
		found = make([]neighbour, len(l.steps))
	}
	found = found[:len(l.steps)]
	count, cell, before := uint32(0), int(l.cells[neuron]), l.before
	for _, s := range l.steps {
		other := before[cell+s.offset]
		found[count] = neighbour{other, s.distance}
		count += before[cell+s.offset+1] - other
	}
	return found[:count]
}

func (l *lattice) countNeighbours(neuron int) int {
	count, cell := uint32(0), int(l.cells[neuron])
	for _, run := range l.runs {
		count += l.before[cell+run[1]] - l.before[cell+run[0]]
	}
	return int(count) - 1
}
