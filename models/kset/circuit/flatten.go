package circuit

import (
	"cmp"
	"strconv"
)

func (l *layout) flatten() *Circuit {
	c := &Circuit{Cells: make([]Cell, 0, l.cells), Links: make([]Link, 0, l.links)}
	unitOf := make([]int, 0, l.cells)
	firstUnit := map[*place]int{}
	for _, r := range l.roles {
		if _, made := firstUnit[r.unit]; !made {
			firstUnit[r.unit] = len(c.Units)
			for i := range r.unit.copies {
				c.Units = append(c.Units, Unit{Name: cmp.Or(r.unit.path(i), l.name)})
			}
		}
		for i := range r.place.copies {
			cell, unit := r.cell, firstUnit[r.unit]+i/(r.place.copies/r.unit.copies)
			cell.Name = r.place.path(i)
			c.Cells, unitOf = append(c.Cells, cell), append(unitOf, unit)
			c.Units[unit].Cells = append(c.Units[unit].Cells, int32(r.start+i))
		}
	}
	for _, b := range l.blocks {
		c.Links = b.appendLinks(c.Links, unitOf)
	}
	c.Inputs, c.Outputs = c.portsOf(l.ports.inputs, maxCells), c.portsOf(l.ports.outputs, maxCells)
	c.Probes = c.portsOf(l.ports.probes, 1)
	return c
}

// path names one of the copies.
func (p *place) path(index int) string {
	if p.outer == nil {
		return ""
	}
	path := p.outer.path(index / p.count)
	if path != "" && p.name != "" {
		path += "."
	}
	if path += p.name; p.numbered {
		path += "[" + strconv.Itoa(index%p.count) + "]"
	}
	return path
}

// appendLinks lists a block's links by target and then by source.
func (b block) appendLinks(links []Link, unitOf []int) []Link {
	for i := range b.copies * b.to.width {
		to := b.to.start + i
		first, sources := b.from.start+i/b.to.width*b.from.width, b.from.width
		if b.pattern == oneToOne {
			first, sources = b.from.start+i, 1
		}
		for from := first; from < first+sources; from++ {
			if from != to || b.pattern != allToAll {
				links = append(links, Link{From: int32(from), To: int32(to), Weight: b.weight, DelayMS: b.delayMS,
					Internal: unitOf[from] == unitOf[to], Adapts: b.adapts})
			}
		}
	}
	return links
}

// portsOf names up to so many cells of each span.
func (c *Circuit) portsOf(spans []span, most int) []Port {
	var named []Port
	for _, s := range spans {
		for cell := s.start; cell < s.start+min(s.width, most); cell++ {
			named = append(named, Port{c.Cells[cell].Name, int32(cell)})
		}
	}
	return named
}
