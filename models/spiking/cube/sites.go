package cube

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/settings"
)

// place gives each channel the nearest neuron that no earlier one has.
func (c *Cube) place(feed Feed, electrodes *dataset.Table) error {
	channels := len(feed.Channels)
	switch {
	case feed.Lines > MaxInputs:
		return settings.Problemf("model.cube", "%d input lines are more than the limit of %d", feed.Lines, MaxInputs)
	case electrodes != nil && (feed.Voxels || channels == 0):
		return settings.Problemf(keyElectrodes, "has no effect, since the inputs are not named electrodes")
	case electrodes != nil && c.Positions == nil:
		return settings.Problemf(keyElectrodes, "has no effect, since the neurons have no positions; give cube too")
	case c.Positions == nil:
		c.note("The neurons have no positions, so each input line is linked to neurons drawn from the whole network.")
		return nil
	case channels == 0:
		channels = feed.Lines
	}
	c.Sites = slices.Repeat([]int{-1}, channels)
	free := &seating{search: c.tree.newSearch(), every: c.tree.newSearch(), shared: channels > c.Neurons, near: 2 * c.Spacing}
	if feed.Voxels {
		c.placeVoxels(feed, free)
	} else if err := c.placeElectrodes(feed, electrodes, free); err != nil {
		return err
	}
	c.spread(feed, free)
	if free.shared {
		c.note("There are more channels than neurons, so each enters at its nearest neuron and some share one.")
	} else if free.displaced > 0 {
		c.note("Channels pushed more than two spacings away because nearer neurons were taken: %d.", free.displaced)
	}
	return nil
}

// seating hands out neurons to channels.
type seating struct {
	*search
	// every is a search in which none is ever taken.
	every *search
	// shared lets channels share neurons, as they must if they outnumber them.
	shared bool
	// displaced counts the channels whose neuron is not near the one they would have had alone.
	displaced int
	near      float64
}

func (s *seating) take(p point) int {
	first, least := s.every.nearest(p)
	if s.shared {
		return first
	}
	neuron, distance := s.nearest(p)
	if s.taken[neuron] = true; distance > least+s.near {
		s.displaced++
	}
	return neuron
}

func (c *Cube) placeVoxels(feed Feed, free *seating) {
	bounds := emptyBox()
	for _, channel := range feed.Channels {
		bounds.include(channel.Position)
	}
	byPosition := c.Space != "" && standard(feed.Space) != ""
	if !byPosition {
		c.note("The voxels and the cube are not both in MNI or Talairach space, so the box around the voxels is fitted into the cube.")
	}
	for i, channel := range feed.Channels {
		if byPosition {
			c.Sites[i] = free.take(convert(channel.Position, feed.Space, c.Space))
		} else {
			c.Sites[i] = free.take(bounds.into(c.tree.bounds(), channel.Position))
		}
	}
}

func (c *Cube) placeElectrodes(feed Feed, electrodes *dataset.Table, free *seating) (err error) {
	var own montage
	if electrodes != nil {
		if own, err = readMontage(electrodes); err != nil {
			return err
		}
	} else if c.kind == "eeg-32" {
		for i, channel := range feed.Channels {
			if number := map32[recording.Canonical(channel.Name)]; number > 0 {
				c.Sites[i], free.taken[number-1] = number-1, true
			}
		}
	}
	var absent []string
	for i, channel := range feed.Channels {
		p, known, isOwn := own.find(channel.Name)
		if electrodes != nil && !isOwn {
			absent = append(absent, channel.Name)
		}
		switch {
		case !known || c.Sites[i] >= 0:
		case c.Space == "":
			c.Sites[i] = free.take(headBounds.into(c.tree.bounds(), p))
		default:
			c.Sites[i] = free.take(convert(p, mni, c.Space))
		}
	}
	if len(absent) > 0 && len(absent) == len(feed.Channels) {
		return settings.Problemf(keyElectrodes, "the table has none of the recordings' channels, which are %s", few(absent))
	} else if len(absent) > 0 {
		c.note("The table of electrodes lacks %s.", few(absent))
	}
	return nil
}

// spread places the remaining channels evenly.
func (c *Cube) spread(feed Feed, free *seating) {
	const tries = 8 // to find a point of the box that is in the cube
	var unknown []string
	unit, drawn := box{high: point{1, 1, 1}}, 0
	for i, site := range c.Sites {
		if site >= 0 {
			continue
		}
		var p point
		for range tries {
			p = unit.into(c.tree.bounds(), sobol(drawn))
			drawn++
			if _, distance := free.every.nearest(p); distance <= c.Spacing {
				break
			}
		}
		c.Sites[i] = free.take(p)
		if i < len(feed.Channels) {
			unknown = append(unknown, feed.Channels[i].Name)
		}
	}
	if len(unknown) > 0 {
		c.note("Channels without a known position are spread evenly over the cube: %s.", few(unknown))
	} else if len(feed.Channels) == 0 && feed.Lines > 0 {
		c.note("The input lines have no positions, so they are spread evenly over the cube.")
	}
}

// sobol returns a point of Sobol's sequence, in which each run of eight visits every octant of the
// unit cube. It is shifted so as not to start in a corner.
func sobol(index int) point {
	const shift = 0x55555555
	x, y, z := uint32(shift), uint32(shift), uint32(shift)
	for a, b, c, next := uint32(1<<31), uint32(1<<31), uint32(1<<31), uint32(3<<30); index > 0; index >>= 1 {
		if index&1 == 1 {
			x, y, z = x^a, y^b, z^c
		}
		a, b, c, next = a>>1, b^b>>1, next, next^c^c>>2
	}
	return point{float64(x) / (1 << 32), float64(y) / (1 << 32), float64(z) / (1 << 32)}
}

func (c *Cube) siteOf(line int) int { return c.Sites[line*len(c.Sites)/c.Inputs] }
