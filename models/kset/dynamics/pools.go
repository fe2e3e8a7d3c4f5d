package dynamics

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/kset/circuit"
)

// fewestPooled is how many cells make one sum quicker than their links.
const fewestPooled = 16

// pool is consecutive cells that are each linked once to all the others, as those of an array are.
// While those links weigh the same, a cell receives that weight times the sum of the outputs less its own.
type pool struct {
	first, end int
	links      []int32
	weight     float64
}

// pooling stands in for a coupling while the links within each pool are alike, which lasts through
// decay and the loss of cells, but not learning or pruning.
type pooling struct {
	pools []pool
	// rest couples the cells by the other links, which are listed in others.
	rest    coupling
	others  []int32
	isLevel bool
}

func newPooling(whole *coupling, links []circuit.Link, sources []int32, sourceCount int) (p pooling) {
	cells := len(whole.zeros)
	poolOf := make([]int, cells) // from 1
	for first := 0; first < cells; {
		end := first + 1
		for end < cells && whole.hearsOnce(end, first, end) {
			end++
		}
		isPool := end-first >= fewestPooled
		for cell := first; isPool && cell < end; cell++ {
			isPool = whole.hearsOnce(cell, first, end)
		}
		if isPool {
			p.pools = append(p.pools, pool{first: first, end: end})
			copy(poolOf[first:], slices.Repeat([]int{len(p.pools)}, end-first))
		}
		first = end
	}
	if p.pools == nil {
		return p
	}
	var restLinks []circuit.Link
	var restSources []int32
	for i, link := range links {
		if number := poolOf[link.To]; number > 0 && int(sources[i]) < cells && poolOf[sources[i]] == number {
			p.pools[number-1].links = append(p.pools[number-1].links, int32(i))
		} else {
			p.others, restLinks, restSources = append(p.others, int32(i)), append(restLinks, link), append(restSources, sources[i])
		}
	}
	p.rest = newCoupling(restLinks, restSources, cells, sourceCount)
	return p
}

// hearsOnce reports whether a cell has one link from each other cell from first up to end, and none from itself.
func (c *coupling) hearsOnce(cell, first, end int) bool {
	heard, missing := make([]bool, end-first), end-first
	if cell < end {
		heard[cell-first], missing = true, missing-1
	}
	for _, t := range c.terms[c.starts[cell]:c.starts[cell+1]] {
		if source := int(t.source); source >= first && source < end {
			if heard[source-first] {
				return false
			}
			heard[source-first], missing = true, missing-1
		}
	}
	return missing == 0
}

// follow takes up the weights of the whole coupling.
func (p *pooling) follow(whole *coupling) {
	weightOf := func(link int32) float64 { return whole.weights[whole.places[link]] }
	p.isLevel = false
	for i, pool := range p.pools {
		weight := weightOf(pool.links[0])
		if slices.ContainsFunc(pool.links, func(link int32) bool { return weightOf(link) != weight }) {
			return
		}
		p.pools[i].weight = weight
	}
	for i, link := range p.others {
		p.rest.weights[p.rest.places[i]] = weightOf(link)
	}
	p.isLevel = p.pools != nil
}

func (p *pooling) add(sums, outputs []float64) {
	p.rest.add(sums, outputs)
	for _, pool := range p.pools {
		kernel.AddPooled(sums[pool.first:], outputs[pool.first:pool.end], pool.weight)
	}
}
