package studytest

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/results"
)

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Near checks a value against its expected one, and logs both for go test -v.
func Near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	AllNear(t, what, []float64{got}, []float64{want}, tolerance)
}

// AllNear is Near for lists.
func AllNear(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	report := t.Logf
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		report = t.Errorf
	}
	report("%s: got %.4g, want %.4g ± %.2g", what, got, want, tolerance)
}

// Refused checks that err is an error whose message holds every phrase.
func Refused(t testing.TB, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got error %v, want one that says %q", err, phrase)
		}
	}
}

// Numbers lists an estimate and its bounds, with −1 for nil.
func Numbers(interval results.Interval) []float64 {
	list := []float64{-1, -1, -1}
	for i, value := range []*float64{interval.Estimate, interval.Low, interval.High} {
		if value != nil {
			list[i] = *value
		}
	}
	return list
}
