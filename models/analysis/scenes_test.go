package analysis_test

import (
	"fmt"
	"slices"
	"testing"
)

func TestOnlyAFewTellingScenesAreKept(t *testing.T) {
	const damage = "damage=[{kind: prune, levels: [0.1, 0.2, 0.3]}, {kind: decay, levels: [0.5, 0.75]}, {kind: neuron-loss, levels: [0.4]}]"
	for sweep, want := range map[string][]string{
		"sweep={seed: [1]}":             {"none 0", "prune 0.2", "prune 0.3", "decay 0.75", "decay 0.5", "neuron-loss 0.4"},
		"sweep={seed: [1, 2, 3, 4, 5]}": slices.Repeat([]string{"none 0", "prune 0.2", "prune 0.3", "decay 0.5", "neuron-loss 0.4"}, 3),
	} {
		var got []string
		for _, scene := range probe.With(damage, sweep).Run(t).Scenes {
			if got = append(got, fmt.Sprint(scene.Damage, " ", scene.Level)); scene.Caption != "replicate 0" {
				t.Errorf("%v shows %s", scene.Condition, scene.Caption)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s keeps %q, want %q", sweep, got, want)
		}
	}
}
