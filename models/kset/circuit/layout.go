package circuit

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/settings"
)

// Limits on a circuit, which are checked before its cells and links are made.
const (
	maxCells      = 100_000
	maxLinks      = 20_000_000
	maxDepth      = 16
	maxComponents = 1000
	maxDelayMS    = 1000
	// maxEntries bounds the parts, links, ports and parameters once every component is written out.
	maxEntries = 5_000_000
)

// layout is a circuit in blocks, whose size does not depend on the numbers of copies.
type layout struct {
	name    string
	library *library
	roles   []*role
	blocks  []block
	ports   ports

	cells, links, entries int
	// given names the parameter of each key that sets one, and used marks the keys that had an effect.
	given map[string]string
	used  map[string]bool
}

// place is the copies of a part, over all the copies of what encloses it.
type place struct {
	outer         *place
	name          string
	count, copies int
	numbered      bool
	depth         int
}

// role is the contiguous copies of one cell.
type role struct {
	cell        Cell
	start       int
	place, unit *place
}

func (s *Settings) layOut(channels int) (*layout, error) {
	known, err := newLibrary(s.Components)
	if err != nil {
		return nil, err
	}
	chosen, err := known.find(circuitKey, cmp.Or(s.Circuit, "kii-array"))
	if err != nil {
		return nil, err
	}
	l := &layout{name: chosen.Name, library: known, given: map[string]string{}, used: map[string]bool{}}
	chosen, weights, err := known.variant(chosen, s.Weights, "model.weights")
	if err != nil {
		return nil, err
	}
	in, err := l.bindModel(s, weights, channels)
	if err != nil {
		return nil, err
	}
	if l.ports, err = l.addComponent(chosen, in, &place{count: 1, copies: 1}, site{key: circuitKey}); err != nil {
		return nil, err
	}
	if inputs, outputs := width(l.ports.inputs), width(l.ports.outputs); inputs == 0 || inputs != outputs {
		return nil, settings.Problemf(cmp.Or(chosen.key, circuitKey),
			"a circuit needs inputs, and an output for each; the cells of %s's inputs number %d, and of its outputs %d", l.name, inputs, outputs)
	}
	return l, l.checkUsed()
}

func (l *layout) spend(entries int, where site) error {
	if l.entries += entries; l.entries > maxEntries {
		return where.problemf("written out, the components have more than %d parts, links, ports and parameters", maxEntries)
	}
	return nil
}

// addComponent lays out every copy of a component, and adds its defaults to the scope.
func (l *layout) addComponent(d definition, in scope, at *place, user site) (ports, error) {
	where := site{cmp.Or(d.key, user.key), d.key == ""}
	if at.depth >= maxDepth {
		return ports{}, user.problemf("components are nested more than %d deep", maxDepth)
	}
	if err := cmp.Or(
		l.spend(len(d.Parts)+len(d.Links)+len(d.Inputs)+len(d.Outputs)+len(d.Probes), where),
		l.bindWeights(in, d.Weights, where.at("weights"), true),
		l.bind(in, in, d.Defaults, where, true),
	); err != nil {
		return ports{}, err
	}
	isUnit := !slices.ContainsFunc(d.Parts, func(p Part) bool { return p.Of != "" })
	inner := reachable{}
	seen := map[string]bool{}
	for i, part := range d.Parts {
		partSite := where.item("parts", i)
		if seen[part.Name] {
			return ports{}, partSite.problemf("%s has two parts named %s", d.Name, part.Name)
		}
		seen[part.Name] = true
		copies, err := l.placePart(part, in, at, partSite)
		if err != nil {
			return ports{}, err
		}
		if len(d.Parts) == 1 && !isUnit && at.outer != nil {
			copies.name = "" // a layer's cells are L1[3].E1 rather than L1.KII[3].E1
		}
		unit := copies
		if isUnit {
			unit = at
		}
		if err := l.addPart(part, in, copies, unit, inner, partSite); err != nil {
			return ports{}, err
		}
	}
	for i, wiring := range d.Links {
		if err := l.addBlock(wiring, in, at.copies, inner, where.item("links", i)); err != nil {
			return ports{}, err
		}
	}
	return inner.declare(d.Component, where)
}

func (l *layout) placePart(part Part, in scope, outer *place, where site) (*place, error) {
	if err := checkName(where.key, part.Name); err != nil {
		return nil, err
	}
	count, err := l.evaluate(in, cmp.Or(part.Count, "1"), where.at("count"))
	switch {
	case err != nil:
		return nil, err
	case count.value < 1 || count.value != math.Trunc(count.value):
		return nil, settings.Problemf(count.key, "a count must be a whole number of at least 1, not %s", settings.Number(count.value))
	case count.value*float64(outer.copies) > float64(maxCells-l.cells):
		return nil, settings.Problemf(count.key, "the circuit would have more than the limit of %d populations", maxCells)
	}
	n := int(count.value)
	return &place{outer: outer, name: part.Name, count: n, copies: n * outer.copies, numbered: part.Count != "", depth: outer.depth + 1}, nil
}

// addPart lays out a part and adds its ports to those that its component can reach.
func (l *layout) addPart(part Part, outer scope, at, unit *place, inner reachable, where site) (err error) {
	var of definition
	if part.Of != "" {
		if part.Inhibitory {
			return where.at("inhibitory").problemf("only a cell can be inhibitory, and %s is a %s", part.Name, part.Of)
		}
		if of, err = l.library.find(where.key, part.Of); err != nil {
			return err
		}
		if of, part.Weights, err = l.library.variant(of, part.Weights, where.at("weights").key); err != nil {
			return err
		}
	}
	in := maps.Clone(outer)
	if err := cmp.Or(
		l.bindWeights(in, part.Weights, where.at("weights"), false),
		l.bind(in, outer, part.Parameters, where, false),
		l.bind(in, outer, part.Defaults, where, true),
	); err != nil {
		return err
	}
	if part.Of == "" {
		cell, err := l.cellOf(in)
		cell.Inhibitory = part.Inhibitory
		added := &role{cell, l.cells, at, unit}
		l.roles, l.cells = append(l.roles, added), l.cells+at.copies
		inner[part.Name] = span{added, at.count}
		return err
	}
	declared, err := l.addComponent(of, in, at, where)
	for name, port := range declared.named {
		inner[part.Name+"."+name] = span{port.role, port.width * at.count}
	}
	return err
}

func (l *layout) cellOf(in scope) (Cell, error) {
	var values [3]binding
	for i, name := range []string{"a", "b", "q"} {
		if values[i], _ = l.lookUp(in, name); values[i].value <= 0 {
			return Cell{}, settings.Problemf(values[i].key, "%s must be above 0, not %s", name, settings.Number(values[i].value))
		}
	}
	a, b, q := values[0], values[1], values[2]
	if math.Abs(a.value-b.value) < 1e-6*a.value {
		return Cell{}, settings.Problemf(cmp.Or(b.key, a.key), "the rates a (%s) and b (%s) must differ, because a population is split into two modes by dividing by b − a",
			settings.Number(a.value), settings.Number(b.value))
	}
	return Cell{A: a.value, B: b.value, Q: q.value}, nil
}
