package models_test

import (
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
)

func ksetOutput(t *testing.T) (output []any) {
	const brief = "{kind: response, stimulus: [{ms: 1, input: 1}, {ms: 200}]}"
	const pairs = "{kind: complete, assemblies: [[0, 1], [2, 4]], present_ms: 60, noise: 0.05}"
	for _, c := range [][2]string{
		{"circuit: kiii, weights: chaotic", brief},
		{"circuit: kiii, weights: chaotic, integrator: rk4, step_ms: 0.5", brief},
		{"circuit: kii, integrator: adaptive", brief},
		{"cells: 5, integrator: delta, learning: oja", brief},
		{"cells: 5, firing: async", pairs},
		{"cells: 5, learning: {rule: piazentin, links: both}", pairs},
		{"learning: {rule: hebb, passes: 1}", "{kind: recall, present_ms: 40}"},
	} {
		replicate, mixed := studytest.Open(t, studytest.Study{Text: "{model: {kind: kset, " + c[0] + "}, task: " + c[1] + "}"}.Arm(t), 0), damage.None()
		mixed.Cut, mixed.Scale, mixed.Redrawn, mixed.Draws, mixed.Sensitivity = []uint32{1}, 0.9, []uint32{2}, []float64{0.9}, 1.1
		output = append(output, replicate.Score(damage.None(), nil), replicate.Score(mixed, nil))
	}
	return output
}
