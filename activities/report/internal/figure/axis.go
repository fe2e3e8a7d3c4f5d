package figure

import (
	"math"
	"strconv"
	"strings"
)

// Axis spans at least From to To, widened to round numbers. It runs downwards when To is smaller.
type Axis struct {
	Label    string
	From, To float64
}

type tick struct {
	value float64
	label string
}

// ticks returns round values that enclose the axis, in its direction.
func (a Axis) ticks() []tick {
	low, high := min(a.From, a.To), max(a.From, a.To)
	if high-low <= 1e-9*math.Abs(high) {
		high = low + max(1, math.Abs(low))
	}
	step, decimals := roundStep((high - low) / 6)
	// Without slack, 0.3/0.1 falling just short of 3 would add an empty interval.
	const slack = 1e-6
	first, last := int(math.Floor(low/step+slack)), int(math.Ceil(high/step-slack))
	ticks := make([]tick, last-first+1)
	for i := range ticks {
		multiple := first + i
		if a.To < a.From {
			multiple = last - i
		}
		value := float64(multiple) * step
		ticks[i] = tick{value, strings.Replace(strconv.FormatFloat(value, 'f', decimals, 64), "-", "−", 1)}
	}
	return ticks
}

// roundStep returns the smallest of 1, 2 or 5 times a power of ten that is at least atLeast, and
// the decimals that its multiples need.
func roundStep(atLeast float64) (step float64, decimals int) {
	exponent := int(math.Floor(math.Log10(atLeast)))
	for _, digit := range []float64{1, 2, 5} {
		if step = digit * math.Pow10(exponent); step >= atLeast*(1-1e-9) {
			return step, max(0, -exponent)
		}
	}
	return math.Pow10(exponent + 1), max(0, -exponent-1)
}

// scale maps an axis onto the canvas, its first tick at start and its last at end.
type scale struct {
	ticks      []tick
	start, end float64
}

func (s scale) at(value float64) float64 {
	first, last := s.ticks[0].value, s.ticks[len(s.ticks)-1].value
	// The conversion forbids a fused multiply-add, which would round differently on arm64.
	return s.start + float64((value-first)/(last-first)*(s.end-s.start))
}

func widestLabel(ticks []tick) float64 {
	widest := 0.0
	for _, t := range ticks {
		widest = max(widest, textWidth(t.label))
	}
	return widest
}
