package e2e

import (
	"io"
	"net"
	"net/http"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/lesionlab/lesionlab/infra/store/open"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/worker"
)

// endless is a study that no test waits for.
var endless = []string{"random.yaml", "--set=name=endless", replicates(300_000)}

func (l lab) detach(args ...string) string {
	l.Helper()
	var run standing
	l.decode(l.startRun(append(args, "--detach")...).succeeds(), &run)
	return run.ID
}

func (l lab) fetch(args ...string) outcome {
	l.Helper()
	return l.outcomeOf(l.start(append([]string{"fetch", "--json"}, args...)...))
}

// until repeats a question until the answer is yes.
func (l lab) until(what string, condition func() bool) {
	l.Helper()
	for began := time.Now(); !condition(); time.Sleep(300 * time.Millisecond) {
		if time.Since(began) > hungAfter {
			l.Fatalf("it never came about that %s; the runs are %+v", what, l.list())
		}
	}
}

// serveWith runs a worker in this process, with its Hopfield family altered, on a store that is a folder.
func (c cluster) serveWith(l lab, alter func(hopfield *family.Family)) {
	l.Helper()
	engine := c.dial(l)
	objects, err := open.Store(l.Context(), l.store)
	l.must(err)
	endpoints, err := net.Listen("tcp", "127.0.0.1:0")
	l.must(err)
	options := worker.Options{TaskQueue: l.Name(), Store: objects, Families: worker.Families(), Capacity: worker.CapacityOf(1, 0)}
	alter(&options.Families[0])
	ended := make(chan error, 1)
	go func() {
		ended <- worker.Serve(l.Context(), engine, worker.Service{Options: options, Endpoints: endpoints, Log: zap.NewNop()})
	}()
	l.Cleanup(func() { l.must(<-ended) })
}

func (c cluster) aDetachedRunIsFollowedAndFetched(t *testing.T) {
	local := newLab(t)
	local.startRun("shapes.yaml", "--detach").fails(2, "needs a cluster")
	l := c.join(local)
	id := l.detach("shapes.yaml")
	if again := l.detach("shapes.yaml"); again != id || len(l.list()) != 1 {
		t.Errorf("submitting again gave %s beside %s", again, id)
	}
	if s := l.status("shapes"); s.State != "running" || !strings.Contains(s.Waiting, "no suitable one is polling") {
		t.Errorf("without a worker the status is %+v", s)
	}
	offline := l.withEnv("TEMPORAL_ADDRESS=")
	l.start("fetch", id).fails(1, "still running")
	l.start("gc", "--forget", id).fails(2, "is running")
	offline.start("gc", "--forget", id).fails(2, "may still be running")
	if got := offline.gc("--older-than-days=0"); got.Removed.Objects > 0 || len(got.Forgotten) > 0 {
		t.Errorf("gc gave %+v", got)
	}
	c.startWorker(t)
	want := local.fresh("shapes.yaml")
	l.wantSameResults(l.fetch(id, "--wait"), want)
	l.wantSameResults(offline.fetch("shapes"), want) // as after the cluster has dropped the history
	l.start("verify", "results/shapes").succeeds()
	done := 0
	for _, stage := range offline.status(id).Stages {
		done += stage.Done
	}
	if done != want.Blocks.Total {
		t.Errorf("status counts %d blocks of %d", done, want.Blocks.Total)
	}
}

func (c cluster) aCancelledRunCarriesOnLater(t *testing.T) {
	l := c.join(newLab(t))
	c.startWorker(t, "--cores=1")
	attached := l.startRun(endless...)
	l.until("the run is listed", func() bool { return len(l.list()) == 1 })
	l.until("the time left is known", func() bool { return l.status("endless").SecondsLeft > 0 })
	l.start("cancel", "endless").succeeds()
	attached.fails(1, "was cancelled")
	l.start("cancel", "endless").fails(2, "its state is cancelled")
	if got := l.gc(); got.Removed.Objects > 0 || got.Kept.Objects < 2 {
		t.Errorf("gc gave %+v", got)
	}
	if s := l.status(l.detach(endless...)); s.State != "running" {
		t.Errorf("submitted again, its status is %+v", s)
	}
	l.start("cancel", "endless").succeeds()
}

func (c cluster) anotherRevisionNeverContributes(t *testing.T) {
	l := c.join(newLab(t)).withStore(t.TempDir())
	var consulted atomic.Bool
	c.serveWith(l, func(hopfield *family.Family) {
		original := hopfield.New
		hopfield.Revision, hopfield.New = hopfield.Revision+1, func() family.Design { consulted.Store(true); return original() }
	})
	id := l.detach("random.yaml")
	l.until("status names the other build", func() bool { return strings.Contains(l.status(id).Waiting, "whose algorithms differ") })
	c.startWorker(t, "--store", l.store)
	if l.wantSameResults(l.fetch(id, "--wait"), newLab(t).run("random.yaml")); consulted.Load() {
		t.Error("the other build opened the study")
	}
}

func (c cluster) anotherArchitectureIsNamed(t *testing.T) {
	l := c.join(newLab(t))
	c.startWorker(t)
	id := l.detach("random.yaml", "--workers-arch", map[bool]string{true: "arm64", false: "amd64"}[runtime.GOARCH == "amd64"])
	l.until("status names the workers' architecture", func() bool { return strings.Contains(l.status(id).Waiting, "--workers-arch "+runtime.GOARCH) })
	l.run("random.yaml", "--workers-arch", runtime.GOARCH)
}

// faultyDesign builds models whose networks cannot be opened.
type faultyDesign struct {
	family.Design
	isFaulty *atomic.Bool
}

type faultyModel struct {
	family.Model
	isFaulty *atomic.Bool
}

func (d faultyDesign) Build(inputs []*dataset.Table) (family.Model, error) {
	model, err := d.Design.Build(inputs)
	return faultyModel{model, d.isFaulty}, err
}

func (m faultyModel) Open(seed uint64) family.Networks {
	if m.isFaulty.Load() {
		panic("a fault in the family")
	}
	return m.Model.Open(seed)
}

func (c cluster) aFaultyBlockEndsOnlyItsStudy(t *testing.T) {
	l := c.join(newLab(t)).withStore(t.TempDir())
	var isFaulty atomic.Bool
	isFaulty.Store(true)
	c.serveWith(l, func(hopfield *family.Family) {
		original := hopfield.New
		hopfield.New = func() family.Design { return faultyDesign{original(), &isFaulty} }
	})
	const cause = "DamageAndEvaluate failed: panic: a fault in the family"
	l.startRun("random.yaml").fails(1, cause)
	if s := l.withEnv("TEMPORAL_ADDRESS=").status("random"); s.State != "failed" || s.Failure != cause {
		t.Errorf("the status is %+v", s)
	}
	c.record(l, "failed")
	isFaulty.Store(false)
	if got := l.run("random.yaml"); got.Blocks.Reused == 0 {
		t.Errorf("the finished training was not kept: %+v", got.Blocks)
	}
}

func (c cluster) aSmallStudyPassesALargeOne(t *testing.T) {
	l := c.join(newLab(t))
	c.startWorker(t, "--cores=1")
	done := func() (blocks int) {
		for _, stage := range l.status("endless").Stages {
			blocks += stage.Done
		}
		return blocks
	}
	l.detach(endless...)
	l.until("the large study is under way", func() bool { return done() > 0 })
	l.run("random.yaml")
	before := done()
	l.until("the large study goes on", func() bool { return done() > before })
	l.start("cancel", "endless").succeeds()
	// The small one never queued behind more than the window of a one-core fleet.
	most := 0
	for _, events := range c.events(l) {
		underWay := 0
		for _, event := range events {
			if event.GetActivityTaskScheduledEventAttributes() != nil {
				underWay++
			} else if event.GetActivityTaskCompletedEventAttributes() != nil {
				underWay--
			}
			most = max(most, underWay)
		}
	}
	if most != 4 {
		t.Errorf("a study had up to %d blocks under way, want 4", most)
	}
}

func (c cluster) aWorkerDrainsAndIsWatched(t *testing.T) {
	l := c.join(newLab(t))
	l.start("worker", "--memory=lots").fails(2, "expected a size")
	running := c.startWorker(t, "--memory=400MB", "--drain=2m")
	address := regexp.MustCompile(`"slots": 1, .*"endpoints": "(127\.0\.0\.1:\d+)"`).FindStringSubmatch(running.stderr.String())
	if address == nil {
		t.Fatalf("want one slot for so little memory, and endpoints on loopback: %v", running)
	}
	get := func(path string) string {
		response, err := http.Get("http://" + address[1] + path)
		l.must(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		l.must(err)
		return string(body)
	}
	l.run("shapes.yaml", "--set=damage=[{kind: prune, levels: [0.5]}, {kind: neuron-loss, levels: [0.5]}]") // two blocks read one checkpoint
	if metrics := get("/metrics"); get("/healthz")+get("/readyz") != "ok\nok\n" || !strings.Contains(metrics, `lesionlab_blocks_total{outcome="computed",stage="WriteReport"} 1`) || strings.Contains(metrics, "lesionlab_cache_hits_total 0") {
		t.Errorf("the worker is not healthy, or its metrics are wrong:\n%s", metrics)
	}
	id := l.detach(endless...)
	l.until("blocks are under way", func() bool { return l.status(id).SecondsLeft > 0 })
	l.must(running.command.Process.Signal(syscall.SIGTERM))
	running.says("worker draining").succeeds()
	for _, workflow := range c.workflows(l) {
		described, err := c.dial(l).DescribeWorkflowExecution(l.Context(), workflow.GetWorkflowId(), workflow.GetRunId())
		l.must(err)
		for _, pending := range described.GetPendingActivities() {
			if pending.GetLastFailure() != nil {
				t.Errorf("the worker abandoned a block: %v", pending)
			}
		}
	}
	l.start("cancel", id).succeeds()
}
