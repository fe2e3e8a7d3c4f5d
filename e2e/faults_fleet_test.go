//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	enums "go.temporal.io/api/enums/v1"
	history "go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/internal/testserver"
)

// A fleet is one study's starter and three workers, each of which reaches S3 through a proxy.
type fleet struct {
	lab
	*campaign
	engine     client.Client
	file, out  string
	workflowID string
	traffic    traffic
	proxies    [3]string

	starter      *process
	workers      [3]*process
	everyProcess []*process
	// A restarted Temporal does not know, for a moment, who polls.
	hasRestartedTemporal bool
}

func newFleet(c *campaign, l lab, file string) *fleet {
	f := &fleet{lab: l, campaign: c, engine: c.dial(l), file: file, out: l.TempDir()}
	for i := range f.workers {
		f.proxies[i] = c.s3.Proxy(l.T, func(r *http.Request) testserver.Mishap { return f.traffic.decide(i, r) })
		f.startWorker(i)
	}
	for _, worker := range f.workers {
		worker.says("worker ready")
	}
	l.Cleanup(func() {
		if l.Failed() {
			for _, p := range f.everyProcess {
				log := p.stderr.String()
				l.Logf("%s %d ends:\n%s", p.command.Args[1], p.command.Process.Pid, log[max(len(log)-3000, 0):])
			}
		}
	})
	return f
}

func (f *fleet) startWorker(i int) *process {
	f.workers[i] = f.join(emptyLab(f.T)).withEnv(testserver.AWSEnv(f.proxies[i])...).start("worker", "--cores=1", "--verbose", "--listen=127.0.0.1:0")
	f.everyProcess = append(f.everyProcess, f.workers[i])
	return f.workers[i]
}

func (f *fleet) startStudy() {
	f.starter = f.startRun(f.file, "--verbose", "--out", f.out).says("study started")
	f.everyProcess = append(f.everyProcess, f.starter)
	if f.workflowID == "" {
		f.workflowID = activities.WorkflowID(f.list()[0].ID)
	}
}

// A heldBlock is an attempt that Temporal has given to a worker.
type heldBlock struct {
	workflow, run, activity, worker string
	attempt                         int32
}

// heldBlocks lists those of a workflow and its children.
func (f *fleet) heldBlocks(workflow, run string) (blocks []heldBlock) {
	described, err := f.engine.DescribeWorkflowExecution(f.Context(), workflow, run)
	f.must(err)
	run = described.GetWorkflowExecutionInfo().GetExecution().GetRunId()
	for _, pending := range described.GetPendingActivities() {
		block := heldBlock{workflow, run, pending.GetActivityId(), "", pending.GetAttempt()}
		if pending.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED {
			block.worker = pending.GetLastWorkerIdentity()
		}
		blocks = append(blocks, block)
	}
	for _, child := range described.GetPendingChildren() {
		if child.GetRunId() != "" { // it has started
			blocks = append(blocks, f.heldBlocks(child.GetWorkflowId(), child.GetRunId())...)
		}
	}
	return blocks
}

func (f *fleet) blocksOn(worker *process) []heldBlock {
	return slices.DeleteFunc(f.heldBlocks(f.workflowID, ""), func(block heldBlock) bool {
		return !strings.HasPrefix(block.worker, fmt.Sprint(worker.command.Process.Pid, "@"))
	})
}

// hasMovedOn reports whether a block has ended, or a later attempt has started.
func (f *fleet) hasMovedOn(block heldBlock) bool {
	return !slices.ContainsFunc(f.heldBlocks(block.workflow, block.run), func(now heldBlock) bool {
		return now.run == block.run && now.activity == block.activity && (now.attempt == block.attempt || now.worker == "")
	})
}

// lastAttempt waits for a block to end, since only then does its history say when that attempt started.
func (f *fleet) lastAttempt(block heldBlock) *history.HistoryEvent {
	var scheduled int64
	for events := f.engine.GetWorkflowHistory(f.Context(), block.workflow, block.run, true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		f.must(err)
		if event.GetActivityTaskScheduledEventAttributes().GetActivityId() == block.activity {
			scheduled = event.GetEventId()
		} else if started := event.GetActivityTaskStartedEventAttributes(); started != nil && started.GetScheduledEventId() == scheduled {
			return event
		}
	}
	f.Fatalf("%+v was never taken up", block)
	return nil
}
