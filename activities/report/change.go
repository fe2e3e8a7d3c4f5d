package report

import (
	"fmt"

	"github.com/lesionlab/lesionlab/models/results"
)

// direction is +1 or −1 when a difference's interval excludes zero, and otherwise 0.
func direction(d results.Interval) int {
	switch {
	case bounded(d) && *d.Low > 0:
		return 1
	case bounded(d) && *d.High < 0:
		return -1
	}
	return 0
}

// wording has a format for each thing that a difference can show. All but none take its size.
type wording struct{ unbounded, none, unclear, up, down string }

var (
	asChange   = wording{"a difference of %s", "no change", "no clear change", "a rise of %s", "a fall of %s"}
	asContrast = wording{"differs by %s", "is no different", "is not clearly different", "is %s higher", "is %s lower"}
)

// change is a clause that follows a score with its paired difference. It is empty without one.
func (u unit) change(d results.Interval) string {
	switch {
	case !known(d.Estimate):
		return ""
	case u.isTime():
		return "; the mean, cut off at the limit, shows " + u.word(d, asChange)
	}
	return ", " + u.word(d, asChange)
}

// word claims no more for a known difference than its interval allows.
func (u unit) word(d results.Interval, as wording) string {
	signed := u.signed(*d.Estimate) + u.changeSuffix
	switch {
	case !bounded(d):
		return fmt.Sprintf(as.unbounded, signed)
	case *d.Low == 0 && *d.High == 0:
		return as.none
	case direction(d) == 0:
		return fmt.Sprintf("%s (%s, 95%% interval %s)", as.unclear, signed, bounds(d, u.signed))
	}
	format, near, far := as.up, *d.Low, *d.High
	if direction(d) < 0 {
		format, near, far = as.down, far, near
	}
	return fmt.Sprintf(format+" (95%% interval %s to %s)", u.size(*d.Estimate)+u.changeSuffix, u.size(near), u.size(far))
}
