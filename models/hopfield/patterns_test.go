package hopfield_test

import (
	"math/rand/v2"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

func randomPatterns(rng *rand.Rand, count, neurons int) [][]float64 {
	patterns := make([][]float64, count)
	for p := range patterns {
		for range neurons {
			patterns[p] = append(patterns[p], float64(2*rng.IntN(2)-1))
		}
	}
	patterns[0][1] = -patterns[0][0] // a table of one value is refused
	return patterns
}

func flipped(rng *rand.Rand, pattern []float64, flips int) []float64 {
	noisy := slices.Clone(pattern)
	for _, i := range rng.Perm(len(pattern))[:flips] {
		noisy[i] = -noisy[i]
	}
	return noisy
}

// spelt reads patterns such as "++--".
func spelt(spellings ...string) [][]float64 {
	patterns := make([][]float64, len(spellings))
	for p, spelling := range spellings {
		for _, sign := range spelling {
			patterns[p] = append(patterns[p], map[rune]float64{'+': 1, '#': 1, '-': -1, '.': -1}[sign])
		}
	}
	return patterns
}

// stateOf reads a picture back, with 0 for a lost neuron.
func stateOf(picture results.Picture) []float64 {
	state := make([]float64, len(picture.Pixels))
	for i, pixel := range picture.Pixels {
		state[i] = [...]float64{results.Light: -1, results.Dark: 1, results.Lost: 0}[pixel]
	}
	return state
}
