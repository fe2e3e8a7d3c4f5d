package search

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
)

const (
	rotation = 0.01 * math.Pi
	// codeBits is the length of a parameter's Gray code.
	codeBits = 10
)

// evolution is the versatile quantum-inspired evolutionary algorithm (Defoin-Platel et al. 2007).
// An individual has a qubit for each feature, and then those of each parameter's code.
type evolution struct {
	space    Space
	stream   random.Stream
	angles   [][]float64
	observed [][]bool
	// attractor is the best of the previous generation, even if an earlier one was better.
	attractor      []bool
	attractorScore float64
}

func newEvolution(space Space, population int, stream random.Stream) *evolution {
	e := &evolution{space: space, stream: stream, observed: make([][]bool, population), attractorScore: math.Inf(-1)}
	for range population {
		e.angles = append(e.angles, slices.Repeat([]float64{undecided}, space.Features+codeBits*len(space.Parameters)))
	}
	return e
}

func (e *evolution) propose() []Candidate {
	candidates := make([]Candidate, len(e.angles))
	features := e.space.Features
	for i, angles := range e.angles {
		mask := drawMask(features, &e.stream, func(feature int) float64 { return chanceOfOne(angles[feature]) })
		bits := slices.Clone(mask)
		for _, angle := range angles[features:] {
			bits = append(bits, e.stream.Float64() < chanceOfOne(angle))
		}
		var positions []float64
		for code := range slices.Chunk(bits[features:], codeBits) {
			positions = append(positions, positionOf(code))
		}
		e.observed[i], candidates[i] = bits, Candidate{e.space.valuesAt(positions), mask}
	}
	return candidates
}

// positionOf reads a Gray code as a number from 0 to 1.
func positionOf(code []bool) float64 {
	number, digit := 0, 0
	for _, bit := range code {
		if bit {
			digit ^= 1
		}
		number = number<<1 | digit
	}
	return float64(number) / (1<<codeBits - 1)
}

func (e *evolution) learn(generation []scored) {
	for i, individual := range generation {
		if individual.score < e.attractorScore {
			e.rotate(e.angles[i], e.observed[i])
		}
	}
	best := fittest(generation)
	e.attractor, e.attractorScore = e.observed[best], generation[best].score
}

func (e *evolution) rotate(angles []float64, observed []bool) {
	for i, wanted := range e.attractor {
		switch {
		case wanted && !observed[i]:
			angles[i] = min(angles[i]+rotation, mostAngle)
		case !wanted && observed[i]:
			angles[i] = max(angles[i]-rotation, leastAngle)
		}
	}
}
