package dynamics

import (
	"cmp"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/kset/circuit"
)

// fewestTogether is how many links make a strip's row, or a run, quicker than taking them singly.
const fewestTogether = 4

// coupling holds each weight once, laid out for vector kernels. The layout follows from the links
// alone, so the order of every sum is the same on every processor.
type coupling struct {
	weights []float64
	// places says where each link's weight is.
	places []int32
	// terms are the links by target: cell i has those from starts[i] up to starts[i+1].
	terms  []term
	starts []int32

	strips []strip
	// runs are the links that replicated units repeat.
	runs  []kernel.Run
	loose []term
	zeros []float64
}

type term struct{ source, target, place int32 }

// strip has a row of weights, to consecutive targets, for each of its sources.
type strip struct {
	target, place int
	sources       []int32
}

func newCoupling(links []circuit.Link, sources []int32, cells, sourceCount int) coupling {
	c := coupling{places: make([]int32, len(links)), terms: make([]term, len(links)), starts: make([]int32, cells+1), zeros: make([]float64, cells)}
	for _, link := range links {
		c.starts[link.To+1]++
	}
	for i := range cells {
		c.starts[i+1] += c.starts[i]
	}
	byTarget, next := make([]int32, len(links)), slices.Clone(c.starts)
	for i, link := range links {
		byTarget[next[link.To]] = int32(i)
		next[link.To]++
	}
	rest, used := c.layStrips(links, sources, byTarget, sourceCount)
	c.layRuns(links, sources, rest, used)
	c.weights = kernel.Make[float64](used + len(rest))
	for k, i := range byTarget {
		c.terms[k] = term{sources[i], links[i].To, c.places[i]}
	}
	return c
}

// layStrips places the links that are dense, and returns the rest and the number of places used.
func (c *coupling) layStrips(links []circuit.Link, sources, byTarget []int32, sourceCount int) (rest []int32, used int) {
	type row struct {
		links, place int
		taken        [kernel.StripWidth]bool
	}
	rows, cells := make([]row, sourceCount), len(c.zeros)
	for first := 0; first < cells; first += kernel.StripWidth {
		arriving := byTarget[c.starts[first]:c.starts[min(first+kernel.StripWidth, cells)]]
		dense := strip{target: first, place: used}
		for _, i := range arriving {
			r := &rows[sources[i]]
			if r.links++; r.links == fewestTogether {
				r.place, dense.sources = used, append(dense.sources, sources[i])
				used += kernel.StripWidth
			}
		}
		for _, i := range arriving {
			r, column := &rows[sources[i]], int(links[i].To)-first
			if r.links < fewestTogether || r.taken[column] {
				rest = append(rest, i)
				continue
			}
			r.taken[column], c.places[i] = true, int32(r.place+column)
		}
		for _, i := range arriving {
			rows[sources[i]] = row{}
		}
		if dense.sources != nil {
			c.strips = append(c.strips, dense)
		}
	}
	return rest, used
}

// layRuns places the rest along the diagonals of the weight matrix.
func (c *coupling) layRuns(links []circuit.Link, sources, rest []int32, used int) {
	diagonal := func(i int32) int32 { return sources[i] - links[i].To }
	slices.SortFunc(rest, func(i, j int32) int {
		return cmp.Or(cmp.Compare(diagonal(i), diagonal(j)), cmp.Compare(links[i].To, links[j].To), cmp.Compare(i, j))
	})
	var together []term
	for k, i := range rest {
		c.places[i] = int32(used + k)
		together = append(together, term{sources[i], links[i].To, c.places[i]})
		if k+1 < len(rest) && diagonal(rest[k+1]) == diagonal(i) && links[rest[k+1]].To == links[i].To+1 {
			continue
		}
		if len(together) >= fewestTogether {
			first := together[0]
			c.runs = append(c.runs, kernel.Run{Source: first.source, Target: first.target, Weight: first.place, Length: int32(len(together))})
		} else {
			c.loose = append(c.loose, together...)
		}
		together = together[:0]
	}
}

// add adds every cell's synaptic sum to sums, whose capacity covers whole strips.
func (c *coupling) add(sums, outputs []float64) {
	for _, s := range c.strips {
		kernel.AddStrip((*[kernel.StripWidth]float64)(sums[s.target:s.target+kernel.StripWidth]), c.weights[s.place:], outputs, s.sources)
	}
	kernel.AddRuns(sums, c.weights, outputs, c.runs)
	for _, t := range c.loose {
		sums[t.target] += float64(c.weights[t.place] * outputs[t.source])
	}
}

// sumInto returns one cell's synaptic sum.
func (c *coupling) sumInto(cell uint32, outputs []float64) (sum float64) {
	for _, t := range c.terms[c.starts[cell]:c.starts[cell+1]] {
		sum += float64(c.weights[t.place] * outputs[t.source])
	}
	return sum
}
