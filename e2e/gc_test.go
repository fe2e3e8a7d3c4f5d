package e2e

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

type collected struct {
	Forgotten     []standing
	Removed, Kept struct{ Objects, Bytes int }
}

// standing is what list and status print with --json.
type standing struct {
	ID, Name, State, Schedule, Failure, Waiting, Retrying, Stage string

	SecondsLeft float64 `json:"seconds_left"`
	Stages      []struct {
		Stage        string
		Blocks, Done int
	}
}

func (l lab) gc(args ...string) (c collected) {
	l.Helper()
	l.decode(l.start(append([]string{"gc", "--json"}, args...)...).succeeds(), &c)
	return c
}

func (l lab) list() (runs []standing) {
	l.Helper()
	l.decode(l.start("list", "--json").succeeds(), &runs)
	return runs
}

func (l lab) status(run string) (s standing) {
	l.Helper()
	l.decode(l.start("status", "--json", run).succeeds(), &s)
	return s
}

func TestGCRemovesOnlyWhatForgottenRunsAloneNeed(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	const level = "--set=damage.0.levels=[0.3, 0.9]"
	first, second := l.run("random.yaml"), l.run("random.yaml", level)
	before := l.files(l.store)
	dry := l.gc("--forget", first.ID, "--dry-run")
	if !maps.Equal(l.files(l.store), before) || l.gc("--older-than-days=1").Removed.Objects > 0 {
		t.Fatal("a dry run changed the store, or a new run was forgotten")
	}
	// The first run alone has a plan, one level's trials, and findings, trials.parquet and a report.
	if got := l.gc("--forget", first.ID[:6]); got.Removed.Objects != 5 || got.Removed != dry.Removed || got.Kept != dry.Kept {
		t.Errorf("gc gave %+v, and its dry run %+v", got, dry)
	}
	if runs := l.list(); len(runs) != 1 || runs[0].ID != second.ID || runs[0].State != "finished" {
		t.Errorf("the runs are %+v", runs)
	}
	if offered := l.start("__complete", "fetch", "").succeeds(); !strings.HasPrefix(offered, second.ID+"\trandom\nrandom\n") {
		t.Errorf("a shell is offered %q", offered)
	}
	var fetched outcome
	l.decode(l.start("fetch", "random", "--json", "--out=fetched").succeeds(), &fetched)
	if l.read("fetched/report.html") != l.read("results/random/report.html") || fetched.Digest != second.Digest {
		t.Errorf("fetch gave %+v", fetched)
	}
	l.wantComputed(l.run("random.yaml", level), 0)
	l.start("gc", "--forget=randon").fails(2, `has no run "randon"; did you mean "random"`)
	l.start("gc", "--forget=study-").fails(2, `has no run "study-"`)
	if got := l.status("study-" + second.ID[:4]); got.ID != second.ID {
		t.Errorf("the start of its workflow's ID finds %+v", got)
	}
}

func TestGCSparesARunningStudy(t *testing.T) {
	t.Parallel()
	want, _ := undisturbedRun(t)
	l := newLab(t)
	run := l.startRun("everything.yaml")
	run.reaches(l.stores(1))
	l.start("gc", "--forget=everything").fails(2, "is running, so nothing was removed")
	run.reaches(func() bool {
		// Once the study has ended, it is old enough to forget.
		got := l.gc("--older-than-days=0")
		if got.Removed.Objects > 0 && len(got.Forgotten) == 0 {
			t.Errorf("gc gave %+v", got)
		}
		return got.Kept.Objects > 200 || len(got.Forgotten) > 0
	})
	got := l.outcomeOf(run)
	l.wantSameResults(got, want)
	l.wantComputed(got, want.Blocks.Total)
}

func TestCheckSaysWhyAStageIsRecomputed(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	want := func(stage, reason string, args ...string) {
		t.Helper()
		var plan struct {
			Stages []struct {
				Stage string
				Why   []string
			}
		}
		l.decode(l.start(append([]string{"check", "shapes.yaml", "--json"}, args...)...).succeeds(), &plan)
		for _, got := range plan.Stages {
			if got.Stage == stage && !slices.Equal(got.Why, strings.FieldsFunc(reason, func(r rune) bool { return r == ';' })) {
				t.Errorf("with %q, %s is computed because %q, want %q", args, stage, got.Why, reason)
			}
		}
	}
	want("TrainHealthy", "the store has no earlier run of this name")
	id := l.run("shapes.yaml").ID
	want("TrainHealthy", "")
	want("TrainHealthy", "seed changed from 1 to 2", "--set=seed=2", "--set=damage.0.levels=[0.125]")
	want("TrainHealthy", "", "--set=description=New")
	want("Aggregate", `description changed from unset to "New"`, "--set=description=New")
	l.must(os.Remove(l.objects("trials")[0]))
	want("DamageAndEvaluate", "what run "+id+" stored has been lost or damaged")
	l.write("cues.csv", strings.Replace(l.read("cues.csv"), ",1", ",0", 1))
	want("PrepareInputs", "the content of an input changed")
}
