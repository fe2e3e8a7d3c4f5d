package damage

import (
	"math"
	"slices"
	"strconv"
)

// Ladder returns the levels, from mild to severe, that a search for the collapse tries first on
// networks of these layouts. A ladder of counts has a rung at all of each one's synapses.
func (e *Entry) Ladder(layouts []Layout) Levels {
	ladder := slices.Clone(kinds[e.Kind].ladder)
	if !kinds[e.Kind].whole {
		return ladder
	}
	for _, layout := range layouts {
		ladder = append(ladder, float64(layout.Synapses))
	}
	slices.Sort(ladder)
	return slices.Compact(ladder)
}

// Between returns about count tidy, evenly spaced levels from mild to severe, without the harmless one.
func (e *Entry) Between(mild, severe float64, count int) Levels {
	kind, step := kinds[e.Kind], (severe-mild)/float64(count-1)
	decimals := 0
	for unit := 1.0; !kind.whole && unit > math.Abs(step)/2 && decimals < 12; unit /= 10 {
		decimals++
	}
	var levels Levels
	for i := range count {
		level := severe
		if i < count-1 {
			level, _ = strconv.ParseFloat(strconv.FormatFloat(mild+float64(float64(i)*step), 'f', decimals, 64), 64)
		}
		if level != kind.harmless && !slices.Contains(levels, level) {
			levels = append(levels, level)
		}
	}
	return levels
}

// Admits reports whether the entry could run at this level on a network of this layout.
func (e *Entry) Admits(level float64, layout Layout) bool {
	single := *e
	single.Levels = Levels{level}
	return single.Check(layout) == nil
}
