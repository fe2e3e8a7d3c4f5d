package search

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
)

// GridPoints is the most values that a grid takes from a range, both ends among them.
const GridPoints = 5

// grid visits every combination, the last parameter changing fastest.
type grid struct {
	axes                   [][]float64
	population, size, next int
}

func newGrid(space Space, population int) (*grid, error) {
	if space.Features > 0 {
		return nil, errors.New("a grid cannot select features; use random, qea or dqipso")
	}
	g := &grid{population: population, size: 1}
	for _, parameter := range space.Parameters {
		axis := parameter.points()
		if g.size *= len(axis); g.size > MostCandidates {
			return nil, fmt.Errorf("the grid has more than the limit of %d points; give fewer values, or use another method", MostCandidates)
		}
		g.axes = append(g.axes, axis)
	}
	return g, nil
}

// points stops just past the limit of a grid.
func (p Parameter) points() []float64 {
	var points []float64
	if p.Choices > 0 {
		for choice := range min(p.Choices, MostCandidates+1) {
			points = append(points, float64(choice))
		}
		return points
	}
	points = append(points, p.Low)
	for i := 1; i < GridPoints-1; i++ {
		points = append(points, p.round(p.between(p.Low, p.High, float64(i)/(GridPoints-1))))
	}
	return slices.Compact(append(points, p.High))
}

func (g *grid) propose() []Candidate {
	candidates := make([]Candidate, min(g.population, g.size-g.next))
	for i := range candidates {
		values, rest := make([]float64, len(g.axes)), g.next+i
		for a, axis := range slices.Backward(g.axes) {
			values[a], rest = axis[rest%len(axis)], rest/len(axis)
		}
		candidates[i].Values = values
	}
	return candidates
}

func (g *grid) learn(generation []scored) { g.next += len(generation) }

// sampler is random search.
type sampler struct {
	space      Space
	population int
	stream     random.Stream
}

func (s *sampler) propose() []Candidate {
	candidates := make([]Candidate, s.population)
	for i := range candidates {
		candidates[i].Values = s.space.valuesAt(uniform(len(s.space.Parameters), &s.stream))
		candidates[i].Mask = drawMask(s.space.Features, &s.stream, evenChance)
	}
	return candidates
}

func (*sampler) learn([]scored) {}
