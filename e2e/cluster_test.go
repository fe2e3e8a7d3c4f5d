package e2e

import (
	"os"
	"testing"

	"github.com/lesionlab/lesionlab/internal/testserver"
)

// A cluster is real Temporal and S3 servers, of which each test gets a task queue and a prefix.
type cluster struct {
	address string
	s3      testserver.S3Server
}

func (c cluster) join(l lab) lab {
	return l.withEnv(c.s3.Env...).withEnv("TEMPORAL_ADDRESS="+c.address, "LESIONLAB_TASK_QUEUE="+l.Name()).
		withStore("s3://" + c.s3.Bucket + "/" + l.Name())
}

// startWorker starts one in a folder and home of its own, so that it shares only the servers.
func (c cluster) startWorker(t *testing.T, args ...string) *process {
	t.Helper()
	return c.join(emptyLab(t)).withEnv("GOMAXPROCS=2").start(append([]string{"worker"}, args...)...).says("worker ready")
}

func TestCluster(t *testing.T) {
	t.Parallel()
	c := cluster{testserver.Temporal(t), testserver.S3(t)}
	for name, test := range map[string]func(*testing.T){
		"two-workers":      c.twoWorkersGiveTheLocalResults,
		"no-shared-disk":   c.workersNeedOnlyTheStore,
		"killed-worker":    c.aKilledWorkerIsReplaced,
		"another-store":    c.aWorkerWithAnotherStoreSaysSo,
		"another-queue":    c.aMisspeltQueueCanBeCorrected,
		"mistaken-servers": c.mistakesAreNamed,
		"cohort-privacy":   c.subjectsStayOutOfHistoriesAndLogs,
		"cohort-on-s3":     c.aCohortOnS3GivesTheLocalResults,
		"cohort-outage":    c.anOutageExcludesNobody,
		"detached":         c.aDetachedRunIsFollowedAndFetched,
		"cancelled":        c.aCancelledRunCarriesOnLater,
		"another-build":    c.anotherRevisionNeverContributes,
		"another-arch":     c.anotherArchitectureIsNamed,
		"faulty-block":     c.aFaultyBlockEndsOnlyItsStudy,
		"always-failing":   c.aBlockThatAlwaysFailsEndsItsStudy,
		"fair":             c.aSmallStudyPassesALargeOne,
		"drained":          c.aWorkerDrainsAndIsWatched,
		"scheduled":        c.aScheduleFollowsItsCohort,
		"confined":         c.aScheduleReadsOnlyWhatItsWorkersMay,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func (c cluster) twoWorkersGiveTheLocalResults(t *testing.T) {
	want, _ := undisturbedRun(t)
	workers := []*process{c.startWorker(t), c.startWorker(t)}
	l := c.join(newLab(t))
	got := l.run("everything.yaml")
	l.wantSameResults(got, want)
	l.wantComputed(got, want.Blocks.Total)
	c.wantActivitiesOn(l, len(workers))
	c.record(l, "large")
	for _, worker := range workers {
		worker.interrupt().succeeds()
	}
}

// wantActivitiesOn requires the histories of the lab's workflows to name so many workers.
func (c cluster) wantActivitiesOn(l lab, workers int) {
	l.Helper()
	l.until("every worker has run an activity", func() bool { // listings lag behind workflows
		identities := map[string]bool{}
		for _, events := range c.events(l) {
			for _, event := range events {
				if completed := event.GetActivityTaskCompletedEventAttributes(); completed != nil {
					identities[completed.GetIdentity()] = true
				}
			}
		}
		return len(identities) == workers
	})
}

func (c cluster) workersNeedOnlyTheStore(t *testing.T) {
	local := newLab(t)
	want, l := local.fresh("shapes.yaml"), c.join(local)
	run := l.startRun("shapes.yaml").says("Waiting for a worker")
	for _, file := range []string{"shapes.yaml", "patterns.csv", "cues.csv"} {
		l.must(os.Remove(l.path(file)))
	}
	c.startWorker(t)
	l.wantSameResults(l.outcomeOf(run), want)
	l.start("verify", "results/shapes").succeeds()
}

func (c cluster) aKilledWorkerIsReplaced(t *testing.T) {
	want, _ := undisturbedRun(t)
	l := c.join(newLab(t))
	l = l.withStore(t.TempDir()) // a folder shows how far the study has got
	doomed := c.startWorker(t, "--store", l.store)
	run := l.startRun("everything.yaml")
	run.reaches(l.stores(100))
	doomed.kill()
	c.startWorker(t, "--store", l.store)
	l.wantSameResults(l.outcomeOf(run), want)
}

func (c cluster) aWorkerWithAnotherStoreSaysSo(t *testing.T) {
	l, other := c.join(newLab(t)), t.TempDir()
	stray := c.startWorker(t, "--store", other)
	l.startRun("random.yaml").fails(1, "the worker's store, .*, does not hold this study; give the run and its workers the same --store")
	stray.interrupt().succeeds()
	if written := l.files(other); len(written) > 0 {
		t.Errorf("the worker's store gained %d files", len(written))
	}
	c.startWorker(t)
	l.wantSameResults(l.run("random.yaml"), newLab(t).run("random.yaml"))
}

func (c cluster) aMisspeltQueueCanBeCorrected(t *testing.T) {
	l := c.join(newLab(t))
	c.startWorker(t)
	l.startRun("random.yaml", "--task-queue", "misspelt").says(`Waiting for a worker on task queue "misspelt"`).interrupt().fails(130, "goes on in the cluster")
	l.run("random.yaml")
	l.start("cancel", "random").succeeds()
	if runs := l.list(); len(runs) != 2 || runs[0].State != "cancelled" || runs[1].State != "finished" {
		t.Errorf("the runs are %+v", runs)
	}
}

func (c cluster) mistakesAreNamed(t *testing.T) {
	l := c.join(newLab(t))
	l.startRun("random.yaml", "--namespace", "absent").fails(1, `has no namespace "absent"`)
	l.startRun("random.yaml", "--store", "s3://absent/x").fails(1, `s3://absent/x.*bucket`)
	l.withEnv("AWS_SECRET_ACCESS_KEY=mistyped").startRun("random.yaml").fails(1, "credentials")
}
