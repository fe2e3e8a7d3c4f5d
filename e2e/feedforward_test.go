package e2e

import (
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/infra/store/open"
	"github.com/lesionlab/lesionlab/models/results"
)

const parityStudy = `
name: parity
replicates: 20
model: {kind: feedforward, hidden: [12], epochs: 1000}
task: {kind: parity, bits: 4}
damage:
  - {kind: scramble, levels: [0.3], until_error: 0.5}
  - {kind: prune, levels: [0.2]}
repair:
  - {kind: retrain, epochs: 50}
`

// feedforwardLab holds parity.yaml, and the template outcome.yaml with its table.
func feedforwardLab(t *testing.T) lab {
	l := emptyLab(t)
	l.write("parity.yaml", parityStudy)
	l.start("init", "outcome").succeeds()
	l.edit("outcome.yaml", "replicates: 10", "replicates: 2")
	return l
}

func healthy(variant string) results.Condition {
	return results.Condition{Variant: variant, Damage: results.None, Repair: results.None}
}

func (l lab) estimate(o outcome, condition results.Condition, metric string) float64 {
	l.Helper()
	row := slices.IndexFunc(o.Summary, func(s results.Summary) bool { return s.Condition == condition && s.Metric == metric })
	if row < 0 || o.Summary[row].Estimate == nil {
		l.Fatalf("the summary has no %s for %v", metric, condition)
	}
	return *o.Summary[row].Estimate
}

// predictions returns the rows of predictions.csv that have the wanted cells, by column name.
func (l lab) predictions(o outcome, wanted map[string]string) (rows []map[string]string) {
	l.Helper()
	records, err := csv.NewReader(strings.NewReader(l.read(filepath.Join(o.Out, "predictions.csv")))).ReadAll()
	l.must(err)
	for _, record := range records[1:] {
		row, matches := map[string]string{}, true
		for i, name := range records[0] {
			want, chosen := wanted[name]
			row[name], matches = record[i], matches && (!chosen || want == record[i])
		}
		if matches {
			rows = append(rows, row)
		}
	}
	return rows
}

func TestReferenceParityLastsItsStatedTimes(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	got := l.run(referenceStudy(t, "parity.yaml"))
	for damage, medians := range map[string]map[float64]float64{"scramble": {0.05: 605, 0.1: 156, 0.3: 20}, "decay": {0.9: 8, 0.99: 81, 0.999: 811}} {
		for level, want := range medians {
			tau := l.estimate(got, results.Condition{Variant: "main", Damage: damage, Level: level, Repair: results.None}, "tau")
			if math.Abs(tau-want) > max(0.15*want, 1) {
				t.Errorf("median tau under %s %g is %g, want %g within 15%% or one step", damage, level, tau, want)
			}
		}
	}
}

func TestReferenceOutcomeIsPredictedBesideItsBaseline(t *testing.T) {
	t.Parallel()
	const cases, replicates = 569, 10
	l := emptyLab(t)
	got := l.run(referenceStudy(t, "outcome.yaml"))
	var folds [2][]string
	for i, variant := range []string{"main", "baseline/logistic"} {
		for metric, least := range map[string]float64{"balanced_accuracy": 0.95, "auc": 0.985} {
			if score := l.estimate(got, healthy(variant), metric); score < least {
				t.Errorf("%s of %s is %g, want at least %g", metric, variant, score, least)
			}
		}
		rows, right := l.predictions(got, map[string]string{"variant": variant}), 0.0
		for _, row := range rows {
			if folds[i] = append(folds[i], row["fold"]); row["label"] == row["predicted"] {
				right++
			}
		}
		if want := l.estimate(got, healthy(variant), "accuracy"); len(rows) != cases*replicates || math.Abs(right/(cases*replicates)-want) > 1e-9 {
			t.Errorf("%s has %g of %d predictions right, but an accuracy of %g", variant, right, len(rows), want)
		}
	}
	if !slices.Equal(folds[0], folds[1]) {
		t.Error("the baseline has other folds")
	}
}

func TestFeedforwardResultsDoNotDependOnVectorKernels(t *testing.T) {
	t.Parallel()
	if runtime.GOARCH != "amd64" {
		t.Skip("only amd64 has these instructions")
	}
	l := feedforwardLab(t)
	for _, study := range []string{"parity.yaml", "outcome.yaml"} {
		l.wantSameResults(l.withEnv("GODEBUG=cpu.avx512f=off,cpu.avx2=off,cpu.fma=off").fresh(study), l.fresh(study))
	}
}

func TestATimedStudyPrintsItsTimes(t *testing.T) {
	t.Parallel()
	printed := feedforwardLab(t).start("run", "parity.yaml").succeeds()
	if !strings.Contains(printed, "median tau") || !strings.Contains(printed, "median epochs") || strings.Contains(printed, "NaN") {
		t.Errorf("want median times and no NaN in:\n%s", printed)
	}
}

func TestAKilledTrainingResumesFromItsSnapshot(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	l.write("long.yaml", "replicates: 1\nmodel: {kind: feedforward, hidden: [64, 64], rate: 0.01, batch: 64}\ntask: {kind: parity, bits: 8}\n")
	snapshots := func() []string {
		paths, err := filepath.Glob(filepath.Join(l.store, "snapshots", "*", "*", "*.from-0"))
		l.must(err)
		return paths
	}
	// Snapshots are paced by the clock, so a faster machine needs a longer training.
	var study []string
	for epochs := 25_000; len(snapshots()) == 0; epochs *= 2 {
		study = []string{"long.yaml", fmt.Sprint("--set=model.epochs=", epochs)}
		run := l.startRun(study...)
		if !run.reaches(func() bool { return len(snapshots()) > 0 }) {
			run.succeeds()
		}
		run.kill()
	}

	// Starting afresh would give the same digest, so another copy is given a snapshot that cannot fit.
	misled := l.withStore(t.TempDir())
	l.must(os.CopyFS(misled.store, os.DirFS(l.store)))
	objects, err := open.Store(t.Context(), misled.store)
	l.must(err)
	l.must(objects.Save(t.Context(), l.keyOf(snapshots()[0]), []byte("too short")))
	misled.startRun(study...).fails(1, "snapshot of training does not fit")

	clean := l.withStore(t.TempDir()).startRun(append(study, "--out", t.TempDir())...)
	l.wantSameResults(l.run(study...), l.outcomeOf(clean))
	if left := snapshots(); len(left) > 0 {
		t.Errorf("the finished training left %q", left)
	}
}

// reimported exports a finished study's first replicate, and runs the study on that file.
func (l lab) reimported(trained outcome, file string, args ...string) outcome {
	l.Helper()
	l.start("export", trained.Out, "--variant=main", "--out", file).succeeds()
	return l.fresh(append(args, trained.Name+".yaml", "--set=model={kind: feedforward, activation: logistic, weights: "+file+"}")...)
}

func TestExportedWeightsReadBackWithTheSameScores(t *testing.T) {
	t.Parallel()
	l := feedforwardLab(t)
	parity := l.run("parity.yaml", replicates(1), "--set=model.sensitivity=0.7", "--set=model.unit=[2]")
	table := l.run("outcome.yaml")
	lastFold := l.predictions(table, map[string]string{"variant": "main", "replicate": "0", "fold": "4"})
	if len(lastFold) != 48 {
		t.Fatalf("the last fold has %d of the 240 cases", len(lastFold))
	}
	for _, format := range []string{".safetensors", ".npz"} {
		again := l.reimported(parity, "parity"+format, replicates(1))
		for _, metric := range []string{"accuracy", "error", "nsse"} {
			if got, want := l.estimate(again, healthy("main"), metric), l.estimate(parity, healthy("main"), metric); got != want {
				t.Errorf("%s from %s is %g, want %g", metric, format, got, want)
			}
		}
		everyCase := l.predictions(l.reimported(table, "outcome"+format, "--set=task.split={}"), map[string]string{"replicate": "0"})
		for _, want := range lastFold {
			want["fold"] = "0" // a file's network has no folds
			if !slices.ContainsFunc(everyCase, func(got map[string]string) bool { return maps.Equal(got, want) }) {
				t.Fatalf("%s does not predict %v", format, want)
			}
		}
	}
}

func TestAwkwardTablesAndNetworksGiveOneClearError(t *testing.T) {
	t.Parallel()
	l := feedforwardLab(t)
	l.write("rare.csv", strings.Replace(l.read("synthetic-outcomes.csv"), "stable", "recovered", 1))
	l.write("sites.csv", "x,site,y\n1,p,a\n5,q,a\n2,r,b\n7,r,b\n")
	for setting, want := range map[string]string{
		"task.data.table=rare.csv": `5 folds need at least 5 .* "recovered" has 1; merge or remove`,
		"task={kind: classify, data: {table: sites.csv, label: y}, split: {folds: 2, group: site}}": `values of "site" in every class, but "b" has 1`,
		"task.data={table: synthetic-outcomes.csv, label: outcome}":                                 `"subject" is named like an identifier`,
	} {
		l.startRun("outcome.yaml", "--set", setting).fails(2, want)
	}
	l.startRun("outcome.yaml", "--set=model.activation=relu", "--set=model.rate=10000").fails(2, "model.rate: learning diverged .* lower the rate")
}

func TestAwkwardTablesAndNetworksGiveTruthfulRows(t *testing.T) {
	t.Parallel()
	l := feedforwardLab(t)
	plain := l.fresh("outcome.yaml")
	l.write("constant.csv", strings.Replace(strings.ReplaceAll(l.read("synthetic-outcomes.csv"), "\n", ",3\n"), ",3\n", ",dose\n", 1))
	constant := l.fresh("outcome.yaml", "--set=task.data.table=constant.csv")
	if !strings.Contains(l.read(filepath.Join(constant.Out, "report.html")), "had no effect (dose)") {
		t.Error("the report does not name the constant column")
	}
	if baseline := healthy("baseline/logistic"); l.estimate(constant, baseline, "brier") != l.estimate(plain, baseline, "brier") {
		t.Error("a constant column changed logistic regression")
	}
	saturated := l.fresh("outcome.yaml", "--set=model.rate=10000")
	if l.estimate(saturated, healthy("main"), "brier") <= l.estimate(plain, healthy("main"), "brier") {
		t.Error("a wild rate did no harm")
	}
	for _, series := range slices.Concat(l.trials(constant.Out), l.trials(saturated.Out)) {
		if len(series.Values) != 2 || slices.ContainsFunc(series.Values, func(v float64) bool { return !(v >= 0 && v <= 1) }) {
			t.Errorf("want two scores from 0 to 1 in %v", series)
		}
	}
}

func TestRetrainingOnRawInputsNeedsARate(t *testing.T) {
	t.Parallel()
	l := feedforwardLab(t)
	l.start("export", l.run("parity.yaml", replicates(1), "--set=task.bits=2").Out).succeeds()
	l.write("raw.csv", "u,v,y\n10,70,a\n50,20,a\n25,90,b\n70,40,b\n")
	l.write("raw.yaml", `
model: {kind: feedforward, weights: parity.safetensors, activation: logistic}
task: {kind: classify, data: {table: raw.csv, label: y}, split: {folds: 2}}
repair: retrain
`)
	l.start("check", "raw.yaml").fails(2, "could wreck this network.*set model.rate")
	l.start("check", "raw.yaml", "--set=model.rate=0.001").succeeds()
}
