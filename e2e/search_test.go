package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// It has more generations than one workflow history holds.
const longSearch = `
replicates: 4
model: {kind: hopfield}
task: {patterns: {random: 10, size: 40}}
damage: [{kind: prune, levels: [0.3]}]
search:
  method: qea
  population: 3
  generations: 12
  parameters:
    model.rule: [hebb, storkey]
    model.sweeps: {from: 1, to: 1000}
`

func TestAKilledSearchCarriesOn(t *testing.T) {
	t.Parallel()
	undisturbed, l := emptyLab(t), emptyLab(t)
	undisturbed.write("search.yaml", longSearch)
	l.write("search.yaml", longSearch)
	want := undisturbed.run("search.yaml")
	trials := len(undisturbed.objects("trials"))
	for _, moment := range []int{trials / 4, trials / 2} {
		run := l.startRun("search.yaml")
		if !run.reaches(func() bool { return len(l.objects("trials")) >= moment }) {
			run.succeeds()
		}
		run.kill()
	}
	changed := l.noteObjects()
	got := l.run("search.yaml")
	l.wantSameResults(got, want)
	l.wantNoneRedone(changed())
	if got.Blocks.Total != want.Blocks.Total || got.Blocks.Reused < trials/2 || got.Blocks.Computed == 0 {
		t.Errorf("blocks are %+v, and were %+v undisturbed", got.Blocks, want.Blocks)
	}
	table := l.read("results/search/search.csv")
	if table != undisturbed.read("results/search/search.csv") || strings.Count(table, "\n") != 1+3*12 {
		t.Errorf("search.csv is:\n%s", table)
	}
	l.wantComputed(l.run("search.yaml"), 0)
	l.start("export", "results/search").succeeds()
}

const cohortSearch = `
replicates: 2
model: {kind: classical}
task: {kind: classify, data: {cohort: cohort.csv, label: group}, split: {folds: 2}}
search:
  method: dqipso
  population: 5
  generations: 2
  features: true
  parameters:
    task.data.preprocess.window_s: [1, 2]
`

func TestANestedSearchOfACohortIsReusedAndVerifies(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 12)
	l.write("search.yaml", cohortSearch)
	if text := l.start("check", "search.yaml").succeeds(); !strings.Contains(text, "3 × 10 = 30 candidates") {
		t.Errorf("check shows no budget:\n%s", text)
	}
	l.start("run", "search.yaml", "--set", "search.parameters.task.data.preprocess.window_s={from: 1, to: 2}").fails(2, "give a list of values rather than a range")
	for _, row := range l.run("search.yaml").Summary {
		if row.Variant != "main" && !strings.HasPrefix(row.Variant, "baseline/") || strings.Contains(row.Variant, "fold") {
			t.Errorf("%s is among the results", row.Variant)
		}
	}
	table := l.read("results/search/search.csv")
	for window := 1; window <= 2; window++ {
		if !strings.Contains(table, fmt.Sprint("window_s=", window)) || strings.Count(table, ",\n") != 30 {
			t.Errorf("not every window was scored:\n%s", table)
		}
	}
	if pending := l.pending("search.yaml"); len(pending) > 0 {
		t.Errorf("a finished search still needs %v", pending)
	}
	l.wantComputed(l.run("search.yaml"), 0)
	l.start("verify", "results/search").succeeds()
	if text := l.start("predict", "results/search", "--data", "cohort.csv").succeeds(); !strings.Contains(text, "recommended") {
		t.Errorf("predict says:\n%s", text)
	}
	if text := l.start("export", "results/search").succeeds(); !strings.Contains(text, "variant recommended") {
		t.Errorf("export says:\n%s", text)
	}
	l.start("export", "results/search", "--variant", "main/fold-1", "--force").succeeds()
}

func TestASearchNeverSelectsOnTheTestCohort(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 12)
	l.write("search.yaml", cohortSearch)
	var tables []string
	for _, groups := range [][]string{{"typical", "slowed"}, {"slowed", "typical"}} {
		manifest := "path,subject,group\n"
		for i := 20; i < 26; i++ {
			l.writeEDF(fmt.Sprintf("p%d.edf", i), restOf(i))
			manifest += fmt.Sprintf("p%d.edf,other-%d,%s\n", i, i, groups[i%2])
		}
		l.write("test.csv", manifest)
		l.run("search.yaml", "--set", "task.split=", "--set", "task.data.test=test.csv")
		tables = append(tables, l.read("results/search/search.csv"))
	}
	if tables[0] != tables[1] || strings.Count(tables[0], "\n") != 1+10 {
		t.Errorf("with the test cohort's labels exchanged, search.csv goes from\n%s\nto\n%s", tables[0], tables[1])
	}
}
