package settings

import "strconv"

// Number spells a value as a person would write it in a study file.
func Number(value float64) string {
	if value == float64(int64(value)) {
		return strconv.FormatInt(int64(value), 10)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

// Count returns a share of a total, rounded half up. The nudge keeps 0.35 of 630 a half, though
// in binary that product falls just short.
func Count(share float64, total int) int {
	return int(float64(share*float64(total)*(1+1e-14)) + 0.5)
}
