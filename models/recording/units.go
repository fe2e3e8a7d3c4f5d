package recording

import "strings"

// Microvolts returns how many µV a unit is, and whether it is a voltage at all.
func Microvolts(unit string) (float64, bool) {
	switch strings.TrimSuffix(strings.ToLower(strings.TrimSpace(unit)), "s") {
	case "nv", "nanovolt":
		return 1e-3, true
	case "uv", "µv", "μv", "microvolt":
		return 1, true
	case "mv", "millivolt":
		return 1e3, true
	case "v", "volt":
		return 1e6, true
	}
	return 1, false
}
