package cube

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
)

// tracts plan the long-range links, which join neurons of two regions beyond the local radius.
type tracts struct {
	// members holds the neurons of each region.
	members [][]uint32
	bundles []bundle
	links   int
	gain    float64
}

// bundle is the links from one region to another.
type bundle struct {
	from, to, links int
	strength        float64
}

// planTracts shares the links among pairs of regions in proportion to their strength.
func (c *Cube) planTracts(atlas Atlas, table *dataset.Table, l legend) error {
	if c.Regions == nil {
		return settings.Problemf(keyConnectivity, "needs regions, so give atlas.image or a column of the coordinates named region")
	}
	bundles, err := c.readMatrix(table, l)
	if err != nil {
		return err
	}
	t := &tracts{members: make([][]uint32, len(c.RegionNames)), gain: *atlas.Gain}
	for neuron, region := range c.Regions {
		if region >= 0 {
			t.members[region] = append(t.members[region], uint32(neuron))
		}
	}
	t.bundles = slices.DeleteFunc(bundles, func(b bundle) bool { return t.members[b.from] == nil || t.members[b.to] == nil })
	wanted, total := math.Round(atlas.Links*float64(c.Neurons)), 0.0
	if len(t.bundles) == 0 {
		return settings.Problemf(keyConnectivity, "no two regions that have neurons are connected")
	} else if float64(c.Synapses)+wanted > MaxSynapses {
		return settings.Problemf("model.atlas.links", "this is past the limit of %d synapses", MaxSynapses)
	}
	for _, b := range t.bundles {
		total += b.strength
	}
	sum, shared, local := 0.0, 0, make([]int, len(t.members))
	for i := range t.bundles {
		b := &t.bundles[i]
		if i == 0 || b.from != t.bundles[i-1].from {
			c.countByRegion(t.members[b.from], local)
		}
		sum += b.strength
		share := int(math.Round(sum/total*wanted)) - shared
		b.links = min(share, len(t.members[b.from])*len(t.members[b.to])-local[b.to])
		shared, t.links = shared+share, t.links+b.links
	}
	c.tracts, c.Synapses = t, c.Synapses+t.links
	c.note("Long-range links between regions: %d.", t.links)
	if t.links < shared {
		c.note("Another %d do not fit, since their regions have too few pairs of neurons beyond the radius.", shared-t.links)
	}
	return nil
}

// countByRegion counts the neighbours of some neurons in each region.
func (c *Cube) countByRegion(neurons []uint32, counts []int) {
	clear(counts)
	var found []neighbour
	for _, neuron := range neurons {
		found = c.neighbours(int(neuron), found)
		for _, other := range found {
			if region := c.Regions[other.neuron]; region >= 0 {
				counts[region]++
			}
		}
	}
}

// drawTracts returns the long-range links as source<<32 | target, in rising order.
func (c *Cube) drawTracts(stream *random.Stream) []uint64 {
	if c.tracts == nil {
		return nil
	}
	pairs := make([]uint64, 0, c.tracts.links)
	var found []neighbour
	for _, b := range c.tracts.bundles {
		from, to, drawn := c.tracts.members[b.from], c.tracts.members[b.to], make(map[uint64]bool, b.links)
		for len(drawn) < b.links {
			source, target := from[stream.Below(len(from))], to[stream.Below(len(to))]
			pair := uint64(source)<<32 | uint64(target)
			if drawn[pair] {
				continue
			}
			// Near the radius only the list of neighbours is sure to agree with the count of free pairs.
			if distance := c.distance(int(source), int(target)); distance < 0.99*c.rule.Radius {
				continue
			} else if distance < 1.01*c.rule.Radius {
				found = c.neighbours(int(source), found)
				if slices.ContainsFunc(found, func(other neighbour) bool { return other.neuron == target }) {
					continue
				}
			}
			pairs, drawn[pair] = append(pairs, pair), true
		}
	}
	slices.Sort(pairs)
	return pairs
}
