package search

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
)

// Space is what a search may vary.
type Space struct {
	Parameters []Parameter
	// Features is the length of a mask, or 0 for a search without one.
	Features int
	// Relevance optionally ranks the features for DQiPSO, the greatest first.
	Relevance []float64
}

// Parameter is an index below Choices if that is positive, and otherwise a number from Low to High.
type Parameter struct {
	Choices   int
	Low, High float64
	// Log spreads the range by ratios, and Whole keeps to its whole numbers.
	Log, Whole bool
}

// Candidate is one point of a space. Its slices are shared and must not be changed.
type Candidate struct {
	// Values are rounded to about three digits, so that repeats are recognised and names stay short.
	Values []float64
	// Mask keeps at least one feature. It is nil in a space that has none.
	Mask []bool
}

func (s Space) check() error {
	switch {
	case s.Features < 0 || s.Features > MostFeatures:
		return fmt.Errorf("a search selects among up to %d features, not %d", MostFeatures, s.Features)
	case len(s.Parameters) == 0 && s.Features == 0:
		return errors.New("a search needs a parameter or features to vary")
	case s.Relevance != nil && len(s.Relevance) != s.Features:
		return fmt.Errorf("%d features cannot be ranked by %d relevances", s.Features, len(s.Relevance))
	}
	for i, parameter := range s.Parameters {
		if err := parameter.Check(); err != nil {
			return fmt.Errorf("parameter %d: %w", i+1, err)
		}
	}
	return nil
}

// Check says why a parameter cannot be searched.
func (p Parameter) Check() error {
	switch {
	case p.Choices > 0:
		return nil
	case !(p.Low < p.High) || math.IsInf(p.High-p.Low, 0):
		return fmt.Errorf("a range must rise between finite numbers, not from %g to %g", p.Low, p.High)
	case p.Log && p.Low <= 0:
		return fmt.Errorf("a logarithmic range must start above 0, not at %g", p.Low)
	case p.Whole && (p.Low != math.Trunc(p.Low) || p.High != math.Trunc(p.High)):
		return fmt.Errorf("a range of whole numbers needs whole ends, not %g and %g", p.Low, p.High)
	}
	return nil
}

// at returns the value at a position from 0 to 1. Every choice or whole number has a full share.
func (p Parameter) at(position float64) float64 {
	switch {
	case p.Choices > 0:
		return float64(min(int(position*float64(p.Choices)), p.Choices-1))
	case p.Whole:
		return p.round(p.between(p.Low-0.5, p.High+0.5, position))
	}
	return p.round(p.between(p.Low, p.High, position))
}

func (p Parameter) between(low, high, position float64) float64 {
	if p.Log {
		return kernel.Exp(float64((1-position)*kernel.Log(low)) + float64(position*kernel.Log(high)))
	}
	return float64((1-position)*low) + float64(position*high)
}

// round keeps more than three digits only in a range so narrow that they would not divide it.
func (p Parameter) round(value float64) float64 {
	if p.Whole {
		return min(max(math.Floor(value+0.5), p.Low), p.High)
	}
	digits := 3
	for width := 10 * (p.High - p.Low); width < max(-p.Low, p.High); width *= 10 {
		digits++
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	return min(max(rounded, p.Low), p.High)
}

func (s Space) valuesAt(positions []float64) []float64 {
	values := make([]float64, len(positions))
	for i, position := range positions {
		values[i] = s.Parameters[i].at(position)
	}
	return values
}

func uniform(count int, stream *random.Stream) []float64 {
	positions := make([]float64, count)
	for i := range positions {
		positions[i] = stream.Float64()
	}
	return positions
}

// drawMask keeps each feature with its own chance, and one at random if that keeps none.
func drawMask(features int, stream *random.Stream, chance func(feature int) float64) []bool {
	if features == 0 {
		return nil
	}
	mask := make([]bool, features)
	for i := range mask {
		mask[i] = stream.Float64() < chance(i)
	}
	if !slices.Contains(mask, true) {
		mask[stream.Below(features)] = true
	}
	return mask
}

func evenChance(int) float64 { return 0.5 }
