package e2e

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	common "go.temporal.io/api/common/v1"
	enums "go.temporal.io/api/enums/v1"
	history "go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap"

	"github.com/lesionlab/lesionlab/infra/temporal"
)

func (c cluster) dial(l lab) client.Client {
	l.Helper()
	engine, err := temporal.Connect(l.Context(), c.address, "default", zap.NewNop())
	l.must(err)
	l.Cleanup(engine.Close)
	return engine
}

// workflows lists the executions on the lab's task queue, which lags a little behind them.
func (c cluster) workflows(l lab) (executions []*common.WorkflowExecution) {
	l.Helper()
	engine := c.dial(l)
	request := &workflowservice.ListWorkflowExecutionsRequest{Query: "TaskQueue = '" + l.Name() + "' OR TaskQueue STARTS_WITH '" + l.Name() + "@'"}
	for {
		listed, err := engine.ListWorkflow(l.Context(), request)
		l.must(err)
		for _, workflow := range listed.GetExecutions() {
			executions = append(executions, workflow.GetExecution())
		}
		if request.NextPageToken = listed.GetNextPageToken(); len(request.NextPageToken) == 0 {
			return executions
		}
	}
}

// events returns the history of each of the lab's executions, by its workflow ID and run ID.
func (c cluster) events(l lab) map[string][]*history.HistoryEvent {
	l.Helper()
	engine, events := c.dial(l), map[string][]*history.HistoryEvent{}
	for _, run := range c.workflows(l) {
		id := run.GetWorkflowId() + " " + run.GetRunId()
		for history := engine.GetWorkflowHistory(l.Context(), run.GetWorkflowId(), run.GetRunId(), false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); history.HasNext(); {
			event, err := history.Next()
			l.must(err)
			events[id] = append(events[id], event)
		}
	}
	return events
}

// histories returns the lab's events as text, once that holds each of these phrases.
func (c cluster) histories(l lab, phrases ...string) (all string) {
	l.Helper()
	l.until("the histories are listed", func() bool {
		var text strings.Builder
		for _, events := range c.events(l) {
			for _, event := range events {
				text.WriteString(event.String() + "\n")
			}
		}
		all = text.String()
		return !slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(all, phrase) })
	})
	return all
}

var record = flag.Bool("record", false, "save the histories that workflows/replay_test.go replays")

// record saves a history of each of the lab's workflow types, without the name of this machine.
func (c cluster) record(l lab, name string) {
	l.Helper()
	if !*record {
		return
	}
	host, err := os.Hostname()
	l.must(err)
	all := c.events(l)
	for _, id := range slices.Sorted(maps.Keys(all)) {
		encoded, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(&history.History{Events: all[id]})
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, writeErr := packer.Write(bytes.ReplaceAll(encoded, []byte(host), []byte("host")))
		l.must(errors.Join(err, writeErr, packer.Close()))
		kind := all[id][0].GetWorkflowExecutionStartedEventAttributes().GetWorkflowType().GetName()
		l.must(os.WriteFile(fmt.Sprintf("../workflows/testdata/%s-%s.json.gz", name, kind), packed.Bytes(), 0o644))
	}
}
