package cube

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

// maxLabel is the greatest whole number that float32 voxels tell from its neighbours.
const maxLabel = 1 << 24

// legend is what a connectivity table may call the regions.
type legend struct {
	// labels holds each region's value in the image, and is nil without one.
	labels []int
	// listed holds the names in the user's list, in its order, whether or not the image has them.
	listed []string
}

// label gives each neuron the nearest label within about a spacing.
func (c *Cube) label(image, names *dataset.Table) (l legend, err error) {
	switch {
	case image == nil:
		return l, nil
	case c.Positions == nil:
		return l, settings.Problemf(keyImage, "needs positions, but the neurons have none; give cube too")
	case c.Regions != nil:
		return l, settings.Problemf(keyImage, "the coordinates already have a column of regions; keep one or the other")
	}
	v, err := readVolume(image, keyImage)
	if err != nil {
		return l, err
	}
	if l.labels, err = v.labels(); err != nil {
		return l, err
	}
	if names == nil {
		for _, label := range l.labels {
			c.RegionNames = append(c.RegionNames, strconv.Itoa(label))
		}
	} else if c.RegionNames, l.listed, err = readNames(names, l.labels); err != nil {
		return l, err
	}
	c.Regions = slices.Repeat([]int{-1}, c.Neurons)
	steps, outside, used := v.stepsWithin(c.Spacing), c.Neurons, map[int]bool{}
	for neuron, position := range c.Positions {
		at := v.voxel(convert(widen(position), c.Space, v.space))
		for _, step := range steps {
			if label := v.at([3]int{at[0] + step[0], at[1] + step[1], at[2] + step[2]}); label != 0 {
				c.Regions[neuron], _ = slices.BinarySearch(l.labels, int(label))
				used[c.Regions[neuron]] = true
				outside--
				break
			}
		}
	}
	if outside == c.Neurons {
		return l, settings.Problemf(keyImage, "no neuron lies in or near a region; the atlas must be in the cube's space")
	}
	c.note("Regions with neurons: %d of %d. Neurons in no region: %d.", len(used), len(l.labels), outside)
	return l, nil
}

// labels returns the values other than 0, in rising order.
func (v *volume) labels() ([]int, error) {
	seen, last := map[int]bool{}, float32(0)
	for _, value := range v.voxels {
		if value == last || value == 0 {
			continue
		}
		if !isWhole(float64(value), 1, maxLabel) {
			return nil, settings.Problemf(keyImage, "a voxel holds %g, but labels are whole numbers from 0 to %d; resample an atlas by nearest neighbour", value, maxLabel)
		}
		seen[int(value)], last = true, value
	}
	return slices.Sorted(maps.Keys(seen)), nil
}

// stepsWithin returns the steps to the voxels up to a distance away, nearest first.
func (v *volume) stepsWithin(distance float64) (steps [][3]int) {
	const farthest = 24 // voxels
	var reach [3]int
	for axis, row := range v.toVoxel {
		reach[axis] = int(min(distance*tolerance*math.Sqrt(square(point(row[:3]))), farthest))
	}
	length := func(step [3]int) float64 {
		return square(minus(v.toWorld.apply(point{float64(step[0]), float64(step[1]), float64(step[2])}), v.toWorld.apply(point{})))
	}
	for i := -reach[0]; i <= reach[0]; i++ {
		for j := -reach[1]; j <= reach[1]; j++ {
			for k := -reach[2]; k <= reach[2]; k++ {
				if length([3]int{i, j, k}) <= distance*distance*tolerance {
					steps = append(steps, [3]int{i, j, k})
				}
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b [3]int) int { return cmp.Compare(length(a), length(b)) })
	return steps
}

// readNames returns the name of each label, and every name in the list but that of label 0.
func readNames(table *dataset.Table, labels []int) (names, listed []string, err error) {
	index, name := nameColumns(table, labels)
	if index == nil || name == nil {
		return nil, nil, table.Errorf(0, "a list of regions needs a column of labels and one of names, such as index and name")
	}
	if _, err := numbers(table, index); err != nil {
		return nil, nil, err
	}
	nameOf, seen := map[float64]string{}, map[string]bool{}
	for row, label := range index.Numbers {
		_, inImage := slices.BinarySearch(labels, int(label))
		switch text := name.Text[row]; {
		case label == 0:
		case text == "":
			return nil, nil, table.Errorf(row, "label %s has no name", settings.Number(label))
		case nameOf[label] != "":
			return nil, nil, table.Errorf(row, "label %s is listed twice", settings.Number(label))
		case inImage && seen[text]:
			return nil, nil, table.Errorf(row, "two labels are named %q; give each its own name", text)
		default:
			nameOf[label], seen[text], listed = text, seen[text] || inImage, append(listed, text)
		}
	}
	for _, label := range labels {
		if nameOf[float64(label)] == "" {
			return nil, nil, settings.Problemf(keyNames, "the image has the label %d, but the list does not", label)
		}
		names = append(names, nameOf[float64(label)])
	}
	return names, listed, nil
}

// nameColumns goes by the header if it can. Otherwise the labels are the first column that has all
// the image's, and the names are the last column of text: AAL lists have a second code, or an
// abbreviation before the name, and FreeSurfer lists end in colours.
func nameColumns(table *dataset.Table, labels []int) (index, name *dataset.Column) {
	var first *dataset.Column
	for i := range table.Columns {
		column := &table.Columns[i]
		if column.IsText() {
			if name == nil || !hasHeader(table) {
				name = column
			}
			continue
		}
		sorted := slices.Sorted(slices.Values(column.Numbers))
		lacks := func(label int) bool { _, found := slices.BinarySearch(sorted, float64(label)); return !found }
		isColour := i >= 2 && len(table.Columns) >= 5
		if first = cmp.Or(first, column); index == nil && !isColour && !slices.ContainsFunc(labels, lacks) {
			index = column
		}
	}
	if at := table.Find("index"); at >= 0 {
		index = &table.Columns[at]
	}
	if at := table.Find("name"); at >= 0 && table.Columns[at].IsText() {
		name = &table.Columns[at]
	}
	return cmp.Or(index, first), name
}
