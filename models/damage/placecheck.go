package damage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/suggest"
)

// check refuses a place that the layout lacks, or that holds no neuron.
func (p *Place) check(layout Layout) error {
	if !p.confines() {
		return nil
	}
	anatomy := cmp.Or(layout.Anatomy, &Anatomy{})
	const unplaced = "cannot have an effect: this network's neurons have no positions"
	switch {
	case p.Sphere != nil && len(anatomy.Positions) == 0:
		return settings.Problemf("sphere", unplaced)
	case p.Hemisphere != "" && len(anatomy.Positions) == 0:
		return settings.Problemf("hemisphere", unplaced)
	case len(p.Regions) > 0 && len(anatomy.Regions) == 0:
		return settings.Problemf("regions", "cannot have an effect: this network has no atlas of regions")
	case p.Only != "" && !anatomy.Signed:
		return settings.Problemf("only", "cannot have an effect: this network's neurons are not divided into excitatory and inhibitory ones")
	}
	isEmpty := func(place Place) bool {
		_, count := place.neuronsWithin(layout)
		return count == 0
	}
	if p.Sphere != nil && isEmpty(Place{Sphere: p.Sphere}) {
		return settings.Problemf("sphere", "cannot have an effect: it holds no neuron; they lie within %s", anatomy.extent())
	}
	if p.Hemisphere != "" && (isEmpty(Place{Hemisphere: "left"}) || isEmpty(Place{Hemisphere: "right"})) {
		return settings.Problemf("hemisphere", "this network has no two sides: the midline is x = 0, and its neurons lie within %s", anatomy.extent())
	}
	for i, name := range p.Regions {
		if _, err := anatomy.FindRegion(name); err != nil {
			return settings.Under(settings.Item("regions", i), err)
		}
		if isEmpty(Place{Regions: []string{name}}) {
			return settings.Problemf(settings.Item("regions", i), "cannot have an effect: no neuron lies in %s", name)
		}
	}
	if isEmpty(*p) {
		return settings.Problemf("", "cannot have an effect: no neuron lies in all of these places at once")
	}
	return nil
}

// FindRegion returns the place of a region's name, given in any letter case.
func (a *Anatomy) FindRegion(name string) (int, error) {
	if region := slices.IndexFunc(a.RegionNames, func(known string) bool { return strings.EqualFold(name, known) }); region >= 0 {
		return region, nil
	}
	return -1, unknown(name, "a region of the atlas", a.RegionNames)
}

func unknown(name, what string, known []string) error {
	const mostListed = 20
	if nearest := suggest.Nearest(name, known); nearest != "" {
		return fmt.Errorf("%.60q is not %s; did you mean %q?", name, what, nearest)
	}
	list := strings.Join(known[:min(len(known), mostListed)], ", ")
	if len(known) > mostListed {
		list += fmt.Sprintf(" and %d more", len(known)-mostListed)
	}
	return fmt.Errorf("%.60q is not %s, which has %s", name, what, list)
}

func (a *Anatomy) extent() string {
	low, high := a.Positions[0], a.Positions[0]
	for _, position := range a.Positions {
		for axis, value := range position {
			low[axis], high[axis] = min(low[axis], value), max(high[axis], value)
		}
	}
	return fmt.Sprintf("x %g to %g, y %g to %g and z %g to %g", low[0], high[0], low[1], high[1], low[2], high[2])
}
