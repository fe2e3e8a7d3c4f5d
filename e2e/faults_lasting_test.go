package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/internal/testserver"
	"github.com/lesionlab/lesionlab/workflows"
)

func (c cluster) aBlockThatAlwaysFailsEndsItsStudy(t *testing.T) {
	var isCured atomic.Bool
	proxy := c.s3.Proxy(t, func(r *http.Request) testserver.Mishap {
		if r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/trials/") && !isCured.Load() {
			return testserver.Refusal
		}
		return testserver.NoMishap
	})
	l := c.join(newLab(t))
	worker := c.join(emptyLab(t)).withEnv(testserver.AWSEnv(proxy)...).start("worker", "--patience=10ms").says("worker ready")
	run := l.startRun("random.yaml")
	const cause = `.*trials/.* answered HTTP 500`
	retrying := regexp.MustCompile(fmt.Sprintf(`^DamageAndEvaluate is on attempt \d+ of %d, after: %s`, workflows.Attempts, cause))
	l.until("the run is listed", func() bool { return len(l.list()) == 1 })
	l.until("status tells of the retries", func() bool { return retrying.MatchString(l.status("random").Retrying) })
	run.fails(1, "DamageAndEvaluate failed: "+cause)
	if s := l.status("random"); s.State != "failed" || !regexp.MustCompile("^DamageAndEvaluate failed: "+cause).MatchString(s.Failure) {
		t.Errorf("the status is %+v", s)
	}
	pending := l.pending("random.yaml")
	if pending[activities.TrainHealthy] > 0 || pending[activities.DamageAndEvaluate] == 0 {
		t.Errorf("want the training kept and the trials still to do; check foresees %v", pending)
	}
	isCured.Store(true)
	got := l.run("random.yaml")
	l.wantComputed(got, total(pending))
	l.wantSameResults(got, newLab(t).run("random.yaml"))
	worker.interrupt().succeeds()
}
