// Package groups divides a model's inputs or neurons into channels, bands and regions.
package groups

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/spiking/cube"
)

// ByName returns a group for each name other than "", in order of appearance, or nil if there is
// none. names has an item for each element, and plural is what the groups are called.
func ByName(plural string, names []string, methods string) *family.Grouping {
	grouping, places := &family.Grouping{Methods: methods}, map[string]int{}
	var members [][]uint32
	for element, name := range names {
		if name == "" {
			continue
		}
		if _, seen := places[name]; !seen {
			places[name], members = len(members), append(members, nil)
			grouping.Sites = append(grouping.Sites, results.Site{Name: name, Sheet: plural, Row: places[name]})
		}
		members[places[name]] = append(members[places[name]], uint32(element))
	}
	if members == nil {
		return nil
	}
	grouping.Members = func(random.Source) [][]uint32 { return members }
	return grouping
}

// OfInputs groups a cohort's inputs, which are spike trains or features. describe returns an
// input's channel, or -1, and its band, or "". removal says what becomes of a group's inputs.
func OfInputs(c *cohort.Cohort, kind string, inputs int, describe func(input int) (channel int, band string), removal string) *family.Grouping {
	places := make([]string, len(c.Channels))
	for i, channel := range c.Channels {
		places[i] = channel.Name
	}
	plural := kind
	if kind == family.Regions {
		var methods string
		places, methods = channelSectors(c)
		plural, removal = Sectors, methods+" "+removal
	}
	names := make([]string, inputs)
	for input := range names {
		if channel, band := describe(input); kind == family.Bands {
			names[input] = band
		} else if channel >= 0 {
			names[input] = places[channel]
		}
	}
	grouping := ByName(plural, names, removal)
	if grouping != nil && kind == family.Channels && !c.HasImages() {
		for i, site := range grouping.Sites {
			grouping.Sites[i].Scalp = fromAbove(site.Name)
		}
	}
	return grouping
}

func channelSectors(c *cohort.Cohort) (names []string, methods string) {
	if c.HasImages() {
		positions := make([][3]float64, len(c.Channels))
		for i, channel := range c.Channels {
			positions[i] = channel.Position
		}
		return SectorsOf(positions, c.Space)
	}
	methods = "Sectors divide the electrodes by their standard positions, and are not anatomy."
	for _, channel := range c.Channels {
		name := ""
		if position, known := cube.ScalpPosition(channel.Name); known {
			name = head().sector(position)
		}
		names = append(names, name)
	}
	if slices.Contains(names, "") {
		methods += " Channels without such a position belong to none."
	}
	return names, methods
}

// fromAbove projects an electrode so that its distance from Cz follows the arc over the scalp.
func fromAbove(electrode string) *[2]float64 {
	p, known := cube.ScalpPosition(electrode)
	if !known {
		return nil
	}
	unit := head().relative(p)
	x, y, z := unit[0], unit[1], p[2]/head().high[2]
	arc, azimuth := math.Atan2(math.Hypot(x, y), z)/(math.Pi/2), math.Atan2(x, y)
	// Rounding hides the last bits of the sines, which differ between processors.
	return &[2]float64{math.Round(1000*arc*math.Sin(azimuth)) / 1000, math.Round(1000*arc*math.Cos(azimuth)) / 1000}
}
