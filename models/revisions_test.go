// Package models_test guards the revisions that enter store keys.
package models_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/attribution"
	"github.com/lesionlab/lesionlab/models/classical"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/feedforward"
	"github.com/lesionlab/lesionlab/models/hopfield"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/kset"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/spiking"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

const digestsFile = "testdata/revisions.json"

var update = flag.Bool("update", false, "record the digest of each revision that has none in "+digestsFile)

// Each output avoids the other algorithms, so that a change asks for just one new revision.
var algorithms = []struct {
	name, constant string
	revision       int
	output         func(*testing.T) []any
}{
	{"hopfield", "the Revision of hopfield.Family", hopfield.Family.Revision, hopfieldOutput},
	{"feedforward", "the Revision of feedforward.Family", feedforward.Family.Revision, feedforwardOutput},
	{"reservoir", "the Revision of spiking.Family", spiking.Family.Revision, reservoirOutput},
	{"classical", "the Revision of classical.Family", classical.Family.Revision, classicalOutput},
	{"kset", "the Revision of kset.Family", kset.Family.Revision, ksetOutput},
	{"trial", "trial.Revision", trial.Revision, trialOutput},
	{"dataset", "dataset.Revision", dataset.Revision, datasetOutput},
	{"cohort", "cohort.Revision", cohort.Revision, cohortOutput},
	{"analysis", "analysis.Revision", analysis.Revision, analysisOutput},
}

// A stored result is reused while its revision stands, so output must not change without it.
func TestOutputChangesOnlyWithItsRevision(t *testing.T) {
	stored, err := os.ReadFile(digestsFile)
	expect.Must(t, err)
	var digests map[string]string
	expect.Must(t, json.Unmarshal(stored, &digests))
	for _, algorithm := range algorithms {
		output, err := json.Marshal(algorithm.output(t))
		expect.Must(t, err)
		key, digest := fmt.Sprint(algorithm.name, " ", algorithm.revision), study.Digest(output)
		switch recorded := digests[key]; {
		case recorded == "" && *update:
			digests[key] = digest
		case recorded == "":
			t.Errorf("%s has no digest yet; run: go test ./models -update", key)
		case recorded != digest:
			t.Errorf("the output of %s has changed. If that is meant, raise %s and run: go test ./models -update\n"+
				"(If only this test's cases changed, delete the line from %s instead of raising.)", key, algorithm.constant, digestsFile)
		}
	}
	if *update {
		encoded, err := json.MarshalIndent(digests, "", "  ")
		expect.Must(t, err)
		expect.Must(t, os.WriteFile(digestsFile, append(encoded, '\n'), 0o666))
	}
}

func hopfieldOutput(t *testing.T) (output []any) {
	plan := studytest.Study{Text: `
sweep:
  model:
    - {kind: hopfield}
    - {kind: hopfield, diagonal: true, update: sync, threshold: 0.1}
    - {kind: hopfield, temperature: 0.3, sweeps: 4}
    - {kind: hopfield, rule: storkey, threshold: -0.05, sweeps: 3}
    - {kind: hopfield, rule: storkey, update: sync, temperature: 0.2, threshold: 0.1, sweeps: 4}
    - {kind: hopfield, rule: pseudo-inverse, update: sync}
  task:
    - {patterns: letters, stored: [2, 5]}
    - {patterns: {random: 9, size: 70}, cues: {count: 40, pixels: [3, 20]}, match: nearest}
    - {patterns: {random: 33, size: 270}, stored: [20, 33], cues: {flip: 0.3}, match: overlap}`}.Plan(t)
	for _, arm := range plan.Arms {
		replicate, synapses := studytest.Open(t, arm, 0), uint32(arm.Profile.Layout.Synapses)
		output = append(output, studytest.Train(t, arm, family.Span{End: 2}).Checkpoints, fmt.Sprint(replicate.Weights(0)))
		pruned, mixed, decayed, redrawn := damage.None(), damage.None(), damage.None(), damage.None()
		mixed.Scale, mixed.Lost, decayed.Scale = 0.8, []uint32{3, 30}, 0.4
		redrawn.Redrawn, redrawn.Draws, redrawn.Boost, redrawn.Sensitivity = []uint32{5, 70, 600}, []float64{0.1, 0.6, 0.99}, 1.5, 0.5
		for synapse := range synapses {
			mixed.Factors = append(mixed.Factors, float64(synapse*7%11)/5)
			if synapse%5 < 2 {
				pruned.Cut = append(pruned.Cut, synapse)
			} else if synapse%7 < 2 {
				mixed.CutOneWay = append(mixed.CutOneWay, 2*synapse+synapse%2)
			}
		}
		for _, lesion := range []*damage.Lesion{damage.None(), pruned, mixed, decayed, redrawn} {
			for _, treatment := range []*repair.Entry{nil, {Kind: "retrain", Epochs: 2}, {Kind: "retrain", Frozen: true}, {Kind: "retrain", Rule: "storkey"}, {Kind: "rehearse"}} {
				output = append(output, replicate.Score(lesion, treatment), replicate.Exhibit())
			}
		}
	}
	return output
}

func feedforwardOutput(t *testing.T) (output []any) {
	plan := studytest.Study{Text: `
sweep:
  model:
    - {kind: feedforward, epochs: 60}
    - {kind: feedforward, epochs: 20, hidden: [40, 30], activation: relu, rate: 0.002, batch: 3}
    - {kind: feedforward, epochs: 20, hidden: [3, 2], unit: [2], activation: tanh, sensitivity: 1.5, criterion: 0.5}
    - {kind: feedforward, epochs: 20, rule: delta, output: logistic}
    - {kind: feedforward, epochs: 20, rule: hebb, hidden: []}
    - {kind: feedforward, epochs: 20, rule: perceptron}
  task:
    - {kind: parity, bits: 6, train_fraction: 0.75}
    - {kind: characters, flip: 0.2, copies: 8}`}.Plan(t)
	for _, arm := range plan.Arms {
		replicate, layout := studytest.Open(t, arm, 1), arm.Profile.Layout
		output = append(output, studytest.Train(t, arm, family.Span{End: 2}).Checkpoints)
		mixed, redrawn := damage.None(), damage.None()
		mixed.Scale, mixed.Cut, mixed.Lost = 0.8, []uint32{1, 4}, []uint32{2}[:min(1, layout.Neurons)]
		redrawn.Redrawn, redrawn.Draws, redrawn.Boost, redrawn.Sensitivity = []uint32{0, 5}, []float64{0.1, 0.99}, 1.5, 0.5
		for parameter := range layout.Synapses + layout.Biases {
			mixed.Factors = append(mixed.Factors, float64(parameter*7%11)/5)
		}
		for _, lesion := range []*damage.Lesion{damage.None(), mixed, redrawn} {
			for _, treatment := range []*repair.Entry{nil, {Kind: "retrain", Epochs: 2}, {Kind: "retrain", Frozen: true}, {Kind: "rehearse", Memories: []string{"1", "2"}}} {
				output = append(output, replicate.Score(lesion, treatment))
			}
		}
	}
	return output
}

var probe = studytest.Study{Text: `
replicates: 6
model: {kind: probe}
task: {}
damage:
  - {kind: prune, levels: [0.1, 0.5, 1]}
  - {kind: prune, directed: true, levels: [0.35]}
  - {kind: prune, order: weakest, levels: [0.5]}
  - {kind: prune, order: strongest, directed: true, levels: [0.5]}
  - {kind: neuron-loss, levels: [0.25, 0.7]}
  - {kind: scramble, levels: [0.1, 1]}
  - {kind: scramble, name: long, steps: 600, levels: [0.6]}
  - {kind: decay, steps: 7, levels: [0.9, 0.5]}
repair: [{kind: retrain, epochs: 3}]`}

var progressive = probe.With(`damage=[
  {kind: randomise, levels: [3, 20], with: {kind: sensitivity, levels: [0.5, 2]}},
  {kind: ageing, sigma: 0.1, growth: 0.01, onset: 2, levels: 0.05, until_error: 0.9, steps: 120},
  {kind: decay, steps: 4, levels: 0.8, with: [{kind: prune, levels: 0.3}, {kind: neuron-loss, levels: 0.4}]}]`,
	`repair=[{kind: compensate, strength: 0.5}, {kind: slow, from: 2, pace: 0.5},
  {kind: protect, share: 0.2}, {kind: protect, share: 0.3, by: single-lesion, elements: neurons}]`)

func trialOutput(t *testing.T) []any {
	output := []any{outcomesOf(t, probe.Arm(t)), outcomesOf(t, progressive.Arm(t))}
	for _, elements := range []string{repair.Synapses, repair.Neurons} {
		for _, method := range []string{attribution.Saliency, attribution.SingleLesion, attribution.Shapley} {
			records, err := trial.Attribute(t.Context(), studytest.Train(t, probe.Arm(t), family.Span{End: 2}), 0, attribution.NewRequest(method, elements, 3))
			expect.Must(t, err)
			output = append(output, records)
		}
	}
	return output
}

func outcomesOf(t *testing.T, arm *study.Arm) []trial.Outcome {
	var jobs []trial.Job
	for _, condition := range arm.Conditions {
		jobs = append(jobs, trial.Job{Condition: condition.Condition})
	}
	outcomes, err := trial.Run(t.Context(), studytest.Train(t, arm, family.Span{End: arm.Replicates}), jobs)
	expect.Must(t, err)
	return outcomes
}

func datasetOutput(t *testing.T) (output []any) {
	shades := studytest.Table([]string{"a", "b"}, []float64{0, 8, 16, 8}, []float64{200, 7.5, 255, 90})
	pictures := *shades
	pictures.Width, pictures.Height = 2, 2
	for _, c := range []struct {
		recipe dataset.Recipe
		table  *dataset.Table
	}{
		{dataset.Recipe{}, studytest.Table(nil, []float64{-1, 1, 1}, []float64{1, -1, 1})},
		{dataset.Recipe{Label: "X1"}, studytest.Table(nil, []float64{0, 7, 1}, []float64{1, 2.5, 0})},
		{dataset.Recipe{OnFrom: new(8.0)}, shades},
		{dataset.Recipe{OnFrom: new(100.0)}, &pictures},
		{dataset.Recipe{}, &pictures},
	} {
		prepared, err := c.recipe.Prepare(c.table)
		expect.Must(t, err)
		encoded, err := prepared.Encode()
		expect.Must(t, err)
		output = append(output, encoded)
	}
	return output
}

func analysisOutput(t *testing.T) []any {
	plan := probe.With("sweep={replicates: [40, 1, 2100], model.fault: [false, true]}").Plan(t)
	findings := studytest.Analyse(t, plan, func(arm *study.Arm, condition *study.Condition, values [][]float64) []results.Recall {
		for i := range arm.Replicates {
			noise := float64((i+1)*(i+len(arm.Name))*(len(condition.Names.Damage)+len(condition.Names.Repair))%101) / 101
			values[0][i] = (1 - float64(condition.Level*0.9)) * (3 + noise) / 4
			values[1][i], values[2][i] = math.Round(noise), noise
		}
		return []results.Recall{{Label: condition.Names.Damage}}
	})
	findings.Variants = nil // their wording belongs to the plan, whose identity holds it
	// t quantiles and normal tails go through math.Exp, whose last bits vary between processors.
	coarsen := func(values ...*float64) {
		for _, value := range values {
			if value != nil {
				*value = float64(float32(*value))
			}
		}
	}
	for _, row := range findings.Summary {
		coarsen(row.Low, row.High)
	}
	for _, row := range findings.Differences {
		coarsen(row.Low, row.High, row.P, row.PHolm)
	}
	return []any{findings}
}
