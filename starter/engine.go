package starter

import (
	"context"
	"errors"
	"fmt"
	"time"

	enums "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"
	"go.uber.org/zap"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/temporal/embedded"
	"github.com/lesionlab/lesionlab/worker"
	"github.com/lesionlab/lesionlab/workflows"
)

// launch starts a run's workflow, unless it is running already.
func (a *app) launch(ctx context.Context, engine client.Client, run *activities.Run, workflow, request any) error {
	_, err := engine.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID:                       activities.WorkflowID(run.ID),
		TaskQueue:                a.buildQueue(),
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}, workflow, request)
	if err != nil {
		return fmt.Errorf("cannot start the study: %w", err)
	}
	if a.log.Info("study started", zap.String("run", run.ID), zap.String("plan", run.Plan)); run.Queue != "" {
		a.detachable = run.ID
	}
	return nil
}

// await shows a run's progress until it ends, whatever becomes of the cluster meanwhile. It asks
// afresh at intervals that grow with the wait: a busy server can drop its notice that a workflow has
// ended, and then holds the question for 20 s.
func (a *app) await(ctx context.Context, engine client.Client, run *activities.Run, result any) error {
	defer a.watch(ctx, engine, run)()
	for began := time.Now(); ; {
		asking, cancel := context.WithCancel(ctx)
		renewal := time.AfterFunc(min(200*time.Millisecond+time.Since(began)/10, 10*time.Second), cancel)
		err := engine.GetWorkflow(asking, activities.WorkflowID(run.ID), "").Get(asking, result)
		if err == nil || ctx.Err() != nil || isAnswer(err) {
			renewal.Stop()
			cancel()
			return explain(err, run)
		}
		<-asking.Done()
	}
}

// isAnswer tells what a cluster says of a workflow from its own passing trouble.
func isAnswer(err error) bool {
	_, hasEnded := errors.AsType[*sdk.WorkflowExecutionError](err)
	_, isGone := errors.AsType[*serviceerror.NotFound](err)
	_, isRefused := errors.AsType[*serviceerror.PermissionDenied](err)
	return hasEnded || isGone || isRefused
}

func wasCancelled(err error) bool { return sdk.IsTerminatedError(err) || sdk.IsCanceledError(err) }

// explain words a workflow's failure for its user.
func explain(err error, run *activities.Run) error {
	if err == nil {
		return nil
	} else if wasCancelled(err) {
		return fmt.Errorf("run %s was cancelled; finished work is kept, and running the study again carries on", run.ID)
	}
	cause, isSetting := workflows.Cause(err)
	if isSetting {
		return badInput{errors.New(cause)}
	}
	return errors.New(cause)
}

// connect returns a client of the cluster, or of an engine and worker that it starts.
func (a *app) connect(ctx context.Context, objects *store.Store) (engine client.Client, stop func(), err error) {
	if a.cluster.address != "" {
		if engine, err = a.dial(ctx); err != nil {
			return nil, nil, err
		}
		return engine, engine.Close, nil
	}
	server, err := embedded.Start(ctx, a.log)
	if err != nil {
		return nil, nil, err
	}
	capacity := worker.CapacityOf(0, 0)
	local, err := worker.Start(server.Client(), worker.Options{TaskQueue: a.cluster.taskQueue, Store: fitTo(capacity, objects), Families: a.families, Capacity: capacity})
	if err != nil {
		server.Stop()
		return nil, nil, err
	}
	return server.Client(), func() { local.Stop(); server.Stop() }, nil
}
