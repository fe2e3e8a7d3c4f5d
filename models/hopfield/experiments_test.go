package hopfield_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/results"
)

// The expected percentages in this file were measured with a separate prototype.

var letters = studytest.Study{Text: `
replicates: 1000
model: {kind: hopfield}
task: {patterns: letters, stored: [2, 3, 4, 5]}
damage: [{kind: prune, levels: 0.5}]`}

const sevenLevels = "damage.0.levels=[0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]"

func percentages(findings *results.Findings, metrics ...string) []float64 {
	var all []float64
	for _, metric := range metrics {
		all = append(all, studytest.Means(findings, metric)...)
	}
	floats.Scale(100, all)
	return all
}

func TestLettersAndTheirCues(t *testing.T) {
	glyphs := spelt(
		".####."+".....#"+".#####"+"#....#"+"#...##"+".###.#",
		"#....."+"#....."+"#####."+"#....#"+"#....#"+"#####.",
		".####."+"#....#"+"#....."+"#....."+"#....#"+".####.",
		".....#"+".....#"+".#####"+"#....#"+"#....#"+".#####",
		".####."+"#....#"+"######"+"#....."+"#....#"+".####.",
	)
	shown := letters.With("replicates=1").Run(t).Exhibits[0].Recalls
	if len(shown) != len(glyphs) {
		t.Fatalf("%d letters are shown", len(shown))
	}
	for i, recall := range shown {
		if recall.Label != "abcde"[i:i+1] || recall.Stored.Width != 6 || !slices.Equal(stateOf(recall.Stored), glyphs[i]) {
			t.Errorf("letter %d is %q, %v", i, recall.Label, recall.Stored)
		}
	}
	// With no synapses a cue stays as it is, so its overlap counts the flips: 2, 4 and 6 of 36.
	overlap := studytest.Means(letters.With("replicates=50", "damage.0.levels=1").Run(t), "overlap")[1]
	expect.Near(t, "overlap of the cues", overlap, 1-2*4.0/36, 1e-12)
}

func TestLetterReadings(t *testing.T) {
	t.Parallel()
	for set, want := range map[string][]float64{
		"model.rule=hebb":                     {50.0, 40.1, 46.5, 36.3},
		"model.update=sync":                   {50.0, 40.1, 46.0, 35.1},
		"damage.0.directed=true":              {50.0, 38.8, 47.0, 35.3},
		"model.diagonal=true":                 {61.3, 54.7, 54.8, 45.3},
		"task.match=nearest":                  {80.0, 66.6, 75.1, 61.6},
		"model.rule=storkey":                  {100, 77.7, 97.1, 72.2},
		"model.rule=pseudo-inverse":           {100, 83.7, 97.9, 76.8},
		"task.patterns={random: 5, size: 36}": {98.8, 83.7, 96.3, 77.0},
	} {
		findings := letters.With(set, "task.cues.pixels=[2, 4, 6]").Run(t)
		expect.AllNear(t, set+": recall, then response, healthy and half pruned", percentages(findings, "recall", "response"), want, 2)
	}
}

func TestLetterCurves(t *testing.T) {
	t.Parallel()
	findings := letters.With("task.stored=[1, 2, 3, 4, 5]", sevenLevels).Run(t)
	expect.AllNear(t, "recall", percentages(findings, "recall"), []float64{60.0, 60.7, 60.1, 59.1, 58.0, 56.6, 54.0, 52.1}, 2)
	expect.AllNear(t, "response", percentages(findings, "response"), []float64{57.2, 57.1, 56.4, 55.5, 53.6, 52.8, 50.4, 49.0}, 2)
	expect.Near(t, "response of loads 2 to 5 at 40%", percentages(letters.With("damage.0.levels=0.4").Run(t), "response")[1], 38.0, 2)

	byLoad := percentages(letters.With("sweep.task.stored=[1, 2, 3, 4, 5]").Run(t), "recall")
	expect.AllNear(t, "healthy recall by load", []float64{byLoad[0], byLoad[2], byLoad[4], byLoad[6], byLoad[8]}, []float64{100, 100, 100, 0, 0}, 0)
	expect.Near(t, "pruning helps five letters", byLoad[9], 8.8, 2)
}

func TestRetrainingLetters(t *testing.T) {
	t.Parallel()
	findings := letters.With("repair=retrain").Run(t)
	expect.AllNear(t, "recall: healthy, retrained, pruned, both", percentages(findings, "recall"), []float64{50, 100, 40.1, 95.8}, 2)
	expect.AllNear(t, "response: pruned, then retrained", percentages(findings, "response")[2:], []float64{36.3, 86.1}, 2)
}

var halfPruned = studytest.Study{Text: `
replicates: 1000
model: {kind: hopfield}
task: {patterns: {random: 10, size: 100}, cues: {flip: 0.1}}
damage: [{kind: prune, levels: 0.5}]`}

func TestTreatmentsOfRandomPatterns(t *testing.T) {
	t.Parallel()
	retrained := percentages(halfPruned.With("repair=retrain").Run(t), "response")
	expect.AllNear(t, "undamaged, pruned, retrained", []float64{retrained[0], retrained[2], retrained[3]}, []float64{94.1, 36.3, 100}, 4)
	for set, want := range map[string]float64{
		"repair={kind: retrain, rule: pseudo-inverse}": 86.1, "repair={kind: retrain, rule: storkey}": 84.3,
		"repair={kind: limit-load, keep: 5}": 97.3, "repair=rehearse": 35.7,
		"damage.0.order=weakest": 90.9, "damage.0.order=strongest": 0,
	} {
		responses := percentages(halfPruned.With(set).Run(t), "response")
		expect.Near(t, set, responses[len(responses)-1], want, 4)
	}
	three := percentages(halfPruned.With("repair={kind: rehearse, memories: [1, 2, 3]}").Run(t), "response_rehearsed", "response_others")
	expect.AllNear(t, "three rehearsed, and the rest", []float64{three[1], three[3]}, []float64{98.9, 0.6}, 4)
}

func TestCompensationUnderAThreshold(t *testing.T) {
	t.Parallel()
	findings := halfPruned.With("replicates=100", "model.threshold=0.4", "task.patterns.size=500", "task.match=overlap",
		"repair=[{kind: compensate, strength: 0.5}, compensate]").Run(t)
	expect.AllNear(t, "retrieved at k = 0, 0.5 and 1", studytest.Means(findings, "response")[3:], []float64{0, 0.58, 1}, retrievalTolerance)
}

func TestED50OfRandomPatterns(t *testing.T) {
	t.Parallel()
	findings := letters.With("replicates=10000", "task={patterns: {random: 5, size: 36}, cues: {pixels: 4}}", sevenLevels).Run(t)
	expect.AllNear(t, "response", percentages(findings, "response"), []float64{90.2, 87.4, 85.0, 81.7, 78.1, 73.2, 60.8, 43.7}, 1.5)
	ed50 := findings.ED50[slices.IndexFunc(findings.ED50, func(row results.ED50) bool { return row.Metric == "response" })]
	if ed50.Estimate == nil {
		t.Fatal("ED50 was not reached")
	}
	expect.Near(t, "ED50", *ed50.Estimate, 0.49, 0.01)
}
