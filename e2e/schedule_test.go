package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

type schedule struct{ Name, When, State string }

// scheduleCalled returns the schedule, or else the zero one.
func (l lab) scheduleCalled(name string) schedule {
	var schedules []schedule
	l.decode(l.start("schedule", "list", "--json").succeeds(), &schedules)
	return append(slices.DeleteFunc(schedules, func(s schedule) bool { return s.Name != name }), schedule{})[0]
}

// trigger starts a schedule, and waits until the store has so many runs and the last has ended.
func (l lab) trigger(name string, runs int) {
	l.Helper()
	l.start("schedule", "trigger", name).succeeds()
	l.until("the scheduled run has ended", func() bool {
		listed := l.list()
		return len(listed) == runs && slices.Contains([]string{"finished", "failed"}, listed[runs-1].State)
	})
}

func (c cluster) aScheduleFollowsItsCohort(t *testing.T) {
	local := newCohortLab(t, 10)
	whole := local.read("cohort.csv")
	local.write("cohort.csv", whole[:strings.Index(whole, "p8.edf")])
	l := c.join(local).withStore(t.TempDir())
	folder := c.upload(l)
	create := []string{"schedule", "create", "cohort.yaml", "--name=weekly", "--set=task.data.cohort=" + folder + "/cohort.csv", "--cron=0 2 29 2 *"}
	l.start("schedule", "create", "cohort.yaml", "--every=1h").fails(2, "must be on s3://")
	l.start(append(create, "--cron=61 * * * *")...).fails(2, "cannot schedule")
	l.start(create...).succeeds()
	l.start(create...).fails(2, "already a schedule called weekly")
	l.start(append(create, "--set=replicates=3")...).fails(2, "already a schedule called weekly")
	l.start(append(create, "--cron=61 * * * *")...).fails(2, "cannot schedule")
	if stored := l.objects("schedules"); len(stored) != 1 {
		t.Fatalf("after refusals the store has the schedules %q, want only the one that was created", stored)
	}
	c.startWorker(t, "--store", l.store, "--cohorts", folder)
	l.trigger("weekly", 1)
	l.wantSameResults(l.fetch("weekly"), local.fresh("cohort.yaml"))

	local.write("cohort.csv", whole)
	c.upload(l)
	l.gc()
	rewritten := l.noteObjects()
	l.trigger("weekly", 2)
	if l.wantSameResults(l.fetch("weekly"), local.fresh("cohort.yaml")); len(l.objects("spikes")) != 10 || len(rewritten()) > 0 {
		t.Errorf("there are %d spike objects, and %q were rewritten", len(l.objects("spikes")), rewritten())
	}

	c.record(l, "cohort")
	l.start("schedule", "pause", "weekly").succeeds()
	l.until("the pause is listed", func() bool { return l.scheduleCalled("weekly") == schedule{"weekly", "0 2 29 2 * UTC", "paused"} })
	l.start("schedule", "resume", "weekly").succeeds()
	if got := l.scheduleCalled("weekly"); got.State != "waiting" {
		t.Errorf("the resumed schedule is %+v", got)
	}
	l.start("schedule", "delete", "weekly").succeeds()
	l.start("schedule", "trigger", "weekly").fails(2, "no schedule called")
	if l.scheduleCalled("weekly").Name != "" || len(l.objects("schedules")) > 0 {
		t.Error("the deleted schedule is still listed or stored")
	}
}

func (c cluster) aScheduleReadsOnlyWhatItsWorkersMay(t *testing.T) {
	l := c.join(newCohortLab(t, 8))
	// The manifest lies in the permitted folder, and names a recording beside it.
	l.write("permitted/cohort.csv", strings.ReplaceAll(strings.Replace(l.read("cohort.csv"), "p0.edf", "MRN-7000.edf", 1), "\n", "\n../"))
	l.write("permitted/cohort.csv", strings.TrimSuffix(l.read("permitted/cohort.csv"), "../"))
	l.write("MRN-7000.edf", l.read("p0.edf"))
	folder := c.upload(l) + "/permitted"
	l.start("schedule", "create", "cohort.yaml", "--name=confined", "--set=task.data.cohort="+folder+"/cohort.csv", "--every=8760h").succeeds()
	running := c.startWorker(t, "--cohorts", folder, "--verbose")
	l.trigger("confined", 1)
	if s := l.status("confined"); s.State != "failed" || !strings.Contains(s.Failure, ".edf: outside the folders that may be read") {
		t.Errorf("the status is %+v", s)
	}
	history := c.histories(l, "lesionlab status says why")
	running.interrupt().succeeds()
	if found := regexp.MustCompile(`.{0,80}(MRN-|\.edf).{0,80}`).FindString(history + running.String()); found != "" {
		t.Errorf("a history or the worker's log holds %s", found)
	}
}
