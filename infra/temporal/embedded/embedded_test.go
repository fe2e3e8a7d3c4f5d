package embedded_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/lesionlab/lesionlab/infra/temporal/embedded"
	"github.com/lesionlab/lesionlab/internal/testserver"
)

func square(ctx context.Context, n int) (int, error) {
	activity.RecordHeartbeat(ctx)
	return n * n, nil
}

func child(ctx workflow.Context, n int) (result int, err error) {
	ctx = workflow.WithActivityOptions(ctx,
		workflow.ActivityOptions{StartToCloseTimeout: time.Minute, HeartbeatTimeout: time.Minute})
	err = workflow.ExecuteActivity(ctx, square, n).Get(ctx, &result)
	return result, err
}

func parent(ctx workflow.Context, n int) error {
	var result int
	if err := workflow.SetQueryHandler(ctx, "result", func() (int, error) { return result, nil }); err != nil {
		return err
	}
	if err := workflow.Sleep(ctx, time.Millisecond); err != nil {
		return err
	}
	return workflow.ExecuteChildWorkflow(ctx, child, n).Get(ctx, &result)
}

// With no socket, there is nothing that another user could call and nothing
// that could reach the outside.
func TestEnginesRunWorkflowsQuietlyWithoutSockets(t *testing.T) {
	collector := "http://" + testserver.Silent(t)
	testserver.Setenv(t, "HTTPS_PROXY="+collector, "OTEL_TRACES_EXPORTER=otlp", "OTEL_EXPORTER_OTLP_ENDPOINT="+collector)
	before := openSockets(t)
	core, logged := observer.New(zap.InfoLevel)

	// Both use one workflow ID, which would clash if they shared any state.
	var engines []*embedded.Engine
	for n := 2; n <= 3; n++ {
		engine, err := embedded.Start(t.Context(), zap.New(core))
		if err != nil {
			t.Fatal(err)
		}
		defer engine.Stop()
		engines = append(engines, engine)
		if got := runParent(t, engine.Client(), n); got != n*n {
			t.Errorf("the square of %d is %d", n, got)
		}
	}
	if after := openSockets(t); !slices.Equal(after, before) {
		t.Errorf("open sockets went from %v to %v", before, after)
	}
	for _, engine := range engines {
		engine.Stop()
	}
	if logged.Len() != 0 {
		t.Errorf("logged above debug level: %v", logged.All())
	}
}

func runParent(t *testing.T, c client.Client, n int) (result int) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	w := worker.New(c, "queue", worker.Options{})
	w.RegisterWorkflow(parent)
	w.RegisterWorkflow(child)
	w.RegisterActivity(square)
	check(w.Start())
	defer w.Stop()

	run, err := c.ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{
		ID: "study", TaskQueue: "queue",
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}, parent, n)
	check(err)
	check(run.Get(t.Context(), nil))
	answer, err := c.QueryWorkflow(t.Context(), "study", "", "result")
	check(err)
	check(answer.Get(&result))
	return result
}

func openSockets(t *testing.T) (sockets []string) {
	t.Helper()
	descriptors, _ := filepath.Glob("/proc/self/fd/*") // the pattern is valid
	if len(descriptors) == 0 {
		t.Log("sockets are not checked, since this system has no /proc")
	}
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, "socket:") {
			sockets = append(sockets, target)
		}
	}
	return sockets
}
