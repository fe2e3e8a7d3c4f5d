package groups

import (
	"math"

	"github.com/lesionlab/lesionlab/models/spiking/cube"
)

// Sectors is what regions are called when they come from positions alone.
const Sectors = "sectors"

// box has axes that point right, forward and up.
type box struct{ low, high [3]float64 }

// brain lies around the cerebrum in MNI space, and near enough in Talairach's.
var brain = box{[3]float64{-72, -106, -50}, [3]float64{72, 73, 80}}

func head() (b box) {
	b.low, b.high = cube.HeadBox()
	return b
}

func around(positions [][3]float64) box {
	b := box{positions[0], positions[0]}
	for _, p := range positions {
		for axis, value := range p {
			b.low[axis], b.high[axis] = min(b.low[axis], value), max(b.high[axis], value)
		}
	}
	return b
}

// relative runs from -1 to 1 along each axis, and is 0 along a flat one.
func (b box) relative(p [3]float64) (unit [3]float64) {
	for axis, value := range p {
		if size := b.high[axis] - b.low[axis]; size > 0 {
			unit[axis] = ((value - b.low[axis]) - (b.high[axis] - value)) / size
		}
	}
	return unit
}

func (b box) sector(p [3]float64) string {
	unit := b.relative(p)
	right, forward, up := unit[0], unit[1], unit[2]
	side := "right"
	if math.Abs(right) < 1e-6 {
		return "midline"
	} else if right < 0 {
		side = "left"
	}
	switch {
	case forward > 1.0/3:
		return side + " frontal"
	case forward < -0.65 && up < 0.25:
		return side + " occipital"
	case math.Abs(right) > 0.55 && up < 0:
		return side + " temporal"
	case forward > -1.0/3:
		return side + " central"
	}
	return side + " parietal"
}

// SectorsOf names the sector of each of some neurons or voxels, and says how it was found.
func SectorsOf(positions [][3]float64, space string) (names []string, methods string) {
	within, divided := brain, "a standard brain"
	if space != "mni" && space != "talairach" {
		within, divided = around(positions), "the box around the positions, which are in no standard space,"
	}
	for _, p := range positions {
		names = append(names, within.sector(p))
	}
	return names, "Sectors divide " + divided + " by coordinates alone, and are not anatomy."
}
