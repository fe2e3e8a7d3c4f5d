package cohort

import (
	"cmp"
	"strconv"
	"strings"
)

// SameLabel reports whether two cells spell one label, as "AD" and "ad" or "1" and "1.0" do.
func SameLabel(a, b string) bool { return a == b || LabelKey(a) == LabelKey(b) }

// LabelKey returns what the spellings of one label share.
func LabelKey(label string) string {
	if number, err := strconv.ParseFloat(label, 64); err == nil {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return strings.ToLower(strings.Join(strings.Fields(label), " "))
}

func isNumber(label string) bool {
	_, err := strconv.ParseFloat(label, 64)
	return err == nil
}

// CompareLabels puts numbers first, by value, and then text.
func CompareLabels(a, b string) int {
	valueOf := func(label string) (isText int, value float64) {
		value, err := strconv.ParseFloat(label, 64)
		if err != nil {
			return 1, 0
		}
		return 0, value
	}
	aIsText, aValue := valueOf(a)
	bIsText, bValue := valueOf(b)
	return cmp.Or(aIsText-bIsText, cmp.Compare(aValue, bValue), strings.Compare(a, b))
}
