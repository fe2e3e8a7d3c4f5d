// Package expect holds the checks that the tests of models share. It imports none of them, so any may use it.
package expect

import (
	"math"
	"slices"
	"strings"
	"testing"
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
