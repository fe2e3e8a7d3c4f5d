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
	// Whole keeps the ticks of a count on whole numbers.
	Whole bool
	// fine suits a wide figure, where rounding up coarsely would leave much of it empty.
	fine bool
	// Log needs 0 < From <= To. Values too small for it, such as 0, sit at its start.
	Log bool
	// TickLabel, if set, words the ticks of a Log axis.
	TickLabel func(float64) string
}

type tick struct {
	value float64
	label string
}

// Without slack, 0.3/0.1 falling just short of 3 would add an empty interval.
const slack = 1e-6

// endSlack is less than a pixel. Without it, epoch 10,001 would add an empty interval or decade.
const endSlack = 1e-3

// ticks returns round values that enclose the axis, in its direction.
func (a Axis) ticks() []tick {
	if a.Log {
		return a.logTicks()
	}
	low, high := min(a.From, a.To), max(a.From, a.To)
	if high-low <= 1e-9*math.Abs(high) {
		high = low + max(1, math.Abs(low))
	}
	intervals := 6.0
	if a.fine {
		intervals = 15
	}
	step, decimals := roundStep((high - low) / intervals)
	if a.Whole && step < 1 {
		step, decimals = 1, 0
	}
	first, last := int(math.Floor(low/step+slack)), int(math.Ceil(high/step-endSlack))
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

// logTicks are powers of ten, with their doubles and halves on a short axis.
func (a Axis) logTicks() []tick {
	digits := []float64{1, 2, 5}
	if a.To > 300*a.From {
		digits = digits[:1]
	}
	var ticks []tick
	for exponent := int(math.Floor(math.Log10(a.From))) - 1; ; exponent++ {
		for _, digit := range digits {
			t := tick{value: digit * math.Pow10(exponent)}
			t.label = strconv.FormatFloat(t.value, 'f', max(0, -exponent), 64)
			if a.TickLabel != nil {
				t.label = a.TickLabel(t.value)
			}
			if t.value <= a.From*(1+slack) {
				ticks = ticks[:0]
			}
			if ticks = append(ticks, t); len(ticks) > 1 && t.value >= a.To*(1-endSlack) {
				return ticks
			}
		}
	}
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
	log        bool
}

func (s scale) at(value float64) float64 {
	first, last := s.ticks[0].value, s.ticks[len(s.ticks)-1].value
	if s.log {
		value, first, last = math.Log(max(value, first)), math.Log(first), math.Log(last)
	}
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
