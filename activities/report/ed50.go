package report

import (
	"math"

	"github.com/lesionlab/lesionlab/models/results"
)

const (
	ed50Undefined = "undefined"
	ed50Meaning   = "ED50 is the level of damage at which a score first falls half-way from healthy to chance. " +
		"It is never extrapolated: “not reached” means that it lies beyond the levels that ran."
)

// ed50Cell shows the ED50 of one curve. Its text is missing when the metric has none.
func (s *study) ed50Cell(l lesion, repair string, m results.Metric) cell {
	ed50, ok := s.ed50(l, repair, m)
	if !ok {
		return cell{text: missing}
	}
	shown := cell{text: notReached}
	start := s.score(healthy(l.variant, repair), m).Estimate
	if known(ed50.Estimate) {
		shown.text = l.interpolated(*ed50.Estimate)
	} else if known(start) && known(m.Chance) && *start <= *m.Chance {
		return cell{text: ed50Undefined, note: "healthy is no better than chance"}
	}
	// A missing bound lies outside the levels: past the most severe or, where an entry does harm
	// even at its harmless level, before the mildest.
	mild, severe := ed50.Low, ed50.High
	if l.severest() < l.Harmless {
		mild, severe = severe, mild
	}
	switch {
	case bounded(ed50):
		shown.note = bounds(ed50, l.interpolated)
	case known(mild):
		shown.note = l.interpolated(*mild) + " to beyond " + levelText(l.severest())
	case known(severe):
		shown.note = "before " + levelText(l.Levels[0]) + " to " + l.interpolated(*severe)
	}
	return shown
}

// interpolated gives a level between those that ran to a hundredth of their range or better,
// which for decay near 1 takes many digits.
func (l lesion) interpolated(level float64) string {
	extent := math.Abs(l.severest() - l.Harmless)
	if extent == 0 {
		return levelText(level)
	}
	return decimal(level, max(0, 2-int(math.Floor(math.Log10(extent)))))
}
