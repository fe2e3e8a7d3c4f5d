package hopfield_test

import (
	"testing"

	"github.com/lesionlab/lesionlab/models/internal/studytest"
)

func TestOnlyThePublishedLoadsAreComparedWithPublishedFigures(t *testing.T) {
	letters := studytest.Study{Text: "model: {kind: hopfield}\ntask: {patterns: letters}"}
	for loads, want := range map[string]int{"[2,3,4,5]": 8, "[1,2,3,4,5]": 8, "[5]": 0, "[1,2,3,4]": 0, "[1,3,4,5]": 0} {
		if got := len(letters.With("task.stored=" + loads).Plan(t).Arms[0].Profile.Published); got != want {
			t.Errorf("loads %s have %d published figures, want %d", loads, got, want)
		}
	}
}
