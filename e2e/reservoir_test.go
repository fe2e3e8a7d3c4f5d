package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/infra/formats/tensors"
	"github.com/lesionlab/lesionlab/internal/recordingtest"
)

func (o outcome) healthy(variant, metric string) float64 {
	for _, row := range o.Summary {
		if row.Variant == variant && row.Damage == "none" && row.Metric == metric {
			return *row.Estimate
		}
	}
	return -1
}

func (l lab) exportedCube(args ...string) map[string][]float32 {
	l.Helper()
	l.start(append([]string{"export", "--out", "cube.safetensors", "--force"}, args...)...).succeeds()
	arrays, err := tensors.Read(l.path("cube.safetensors"))
	l.must(err)
	byName := map[string][]float32{}
	for _, array := range arrays {
		byName[array.Name] = array.Values
	}
	return byName
}

func TestACubeLearnsOnFromAnotherDataSet(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 6)
	l.write("first.yaml", "{replicates: 1, model: {kind: reservoir, cube: {kind: brain, spacing_mm: 20}, stdp: {potentiation: 0.01}}, task: activity}")
	l.run("first.yaml")
	first := l.exportedCube("results/first")
	l.write("first.safetensors", l.read("cube.safetensors"))
	l.edit("cohort.yaml", "{kind: feedforward, hidden: [4], epochs: 50}", "{kind: reservoir, synapses: first.safetensors}")
	frozen := l.run("cohort.yaml")
	if page := l.read("results/cohort/report.html"); !strings.Contains(page, "Refitted, prune 0.5 gives") || !strings.Contains(page, ">refitted readout<") {
		t.Error("the findings and the curves do not both set the refitted readout beside the frozen one")
	}
	l.wantSameResults(l.withEnv("GODEBUG=cpu.avx512f=off,cpu.avx2=off,cpu.fma=off", "GOMAXPROCS=1").fresh("cohort.yaml"), frozen)
	if kept := l.exportedCube("results/cohort", "--variant", "main"); fmt.Sprint(kept["weight"]) != fmt.Sprint(first["weight"]) {
		t.Error("the cube did not arrive with the weights that it learnt")
	}
	l.run("cohort.yaml", "--set", "model.stdp={}")
	further := l.exportedCube("results/cohort", "--variant", "main")
	if fmt.Sprint(further["post"]) != fmt.Sprint(first["post"]) || fmt.Sprint(further["weight"]) == fmt.Sprint(first["weight"]) {
		t.Error("want the same synapses, with weights that learnt further")
	}
}

func TestSilentAndSaturatedCubesAreReported(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	l.write("cube.yaml", "{replicates: 2, model: {kind: reservoir}, task: {kind: activity, samples: 1}}")
	for set, want := range map[string]string{"input_gain=0.001": "silent", "gain=0.1": "", "gain=2": "saturated"} {
		said := l.start("run", "cube.yaml", "--set", "model.wiring."+set).succeeds()
		for _, word := range []string{"silent", "saturated"} {
			if strings.Contains(said, word) != (word == want) {
				t.Errorf("with %s, want %q in:\n%s", set, want, said)
			}
		}
	}
}

// The set is confounded, so this shows only that the pipeline works.
func TestACubeClassifiesTheWristRecordings(t *testing.T) {
	t.Parallel()
	l, folder := emptyLab(t), recordingtest.Data(t, "labelled/neucube-wrist")
	manifest := "path,subject,class,rate_hz\n"
	for i := range 60 {
		manifest += fmt.Sprintf("%s,s%d,%d,128\n", filepath.Join(folder, fmt.Sprintf("sam%d_eeg.csv", i+1)), i, 1+i/20)
	}
	l.write("wrist.csv", manifest)
	l.write("wrist.yaml", `
replicates: 1
model: {kind: reservoir, cube: {kind: grid, size: [10, 10, 10]}}
task: {kind: classify, data: {cohort: wrist.csv, label: class, column_names: [AF3, F7, F3, FC5, T7, P7, O1, O2, P8, T8, FC6, F4, F8, AF4]}}`)
	if score := l.run("wrist.yaml").healthy("main", "balanced_accuracy"); score < 0.75 {
		t.Errorf("the cube scores %.3f, want at least 0.75", score)
	}
}
