package damage_test

import (
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/repair"
)

func TestGenesAreClampedExceptAtTheHarmlessLevel(t *testing.T) {
	for text, want := range map[string][2][]damage.GeneClamp{
		"kind: knock-out, gene: abeta, levels: [0, 0.75]":                                              {nil, {{1, 0.25}}},
		"kind: over-express, gene: m1-m3, levels: [1, 2]":                                              {nil, {{2, 2}}},
		"kind: knock-out, gene: app, levels: [0.5, 1], with: [{kind: knock-out, gene: Aβ, levels: 1}]": {{{0, 0.5}, {1, 0}}, {{0, 0}, {1, 0}}},
	} {
		entry, course := rowCourse(t, text)
		for i, level := range entry.Levels {
			lesion := course.At(level)
			shielded := new(repair.Mender).Shield(&repair.Entry{}, lesion, rowLayout, make([]bool, 8))
			if !slices.Equal(lesion.Genes, want[i]) || !slices.Equal(shielded.Genes, want[i]) {
				t.Errorf("%s clamps %v at level %g, and %v under protection, want %v", text, lesion.Genes, level, shielded.Genes, want[i])
			}
		}
	}
}

func TestClampsThatMakeNoSenseAreRefused(t *testing.T) {
	for text, phrase := range map[string]string{
		"kind: knock-out, levels: 1":                                                                 "gene is missing",
		"kind: knock-out, gene: APPP, levels: 1":                                                     `did you mean "APP"`,
		"kind: over-express, gene: APP, levels: 1":                                                   "does nothing",
		"kind: over-express, gene: APP, levels: 0.5":                                                 "use knock-out",
		"kind: knock-out, gene: Aβ, levels: 1, with: [{kind: over-express, gene: abeta, levels: 2}]": "already clamped",
	} {
		_, err := parseEntry(text, rowLayout)
		expect.Refused(t, err, phrase)
	}
	_, err := parseEntry("kind: knock-out, gene: APP, levels: 1", damage.Layout{Synapses: 1})
	expect.Refused(t, err, "no genes")
}
