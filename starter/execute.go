package starter

import (
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	enums "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"
	"go.uber.org/zap"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/open"
	"github.com/lesionlab/lesionlab/infra/temporal"
	"github.com/lesionlab/lesionlab/infra/temporal/embedded"
	"github.com/lesionlab/lesionlab/worker"
	"github.com/lesionlab/lesionlab/workflows"
)

// finished is a study that has run.
type finished struct {
	*activities.Outputs
	blocks activities.Tally
}

// openStore opens a store and proves that it can be written.
func openStore(ctx context.Context, location string) (*store.Store, error) {
	objects, err := open.Store(ctx, location)
	if err != nil {
		return nil, err
	}
	return objects, objects.Probe(ctx)
}

// execute runs a study to its end, on the cluster if one is named and otherwise in this process.
func (a *app) execute(ctx context.Context, study *loaded, objects *store.Store) (*finished, error) {
	engine, stop, err := a.connect(ctx, objects)
	if err != nil {
		return nil, err
	}
	defer stop()
	library := activities.NewLibrary(objects, a.families)
	planKey, err := library.Submit(ctx, study.plan.Study, study.inputs)
	if err != nil {
		return nil, err
	}
	for _, examined := range study.cohorts {
		if err := library.Supply(ctx, examined); err != nil {
			return nil, err
		}
	}
	var result workflows.Result
	if err := a.runWorkflow(ctx, engine, path.Base(planKey), workflows.Study, workflows.Request{Plan: planKey}, &result); err != nil {
		return nil, reveal(err, study.cohorts)
	}
	outputs, err := library.Outputs(ctx, result.Plan)
	return &finished{outputs, result.Blocks}, err
}

// runWorkflow runs the workflow that a digest identifies, or attaches to it, and shows its progress.
func (a *app) runWorkflow(ctx context.Context, engine client.Client, digest string, workflow, request, result any) error {
	run, err := engine.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		// With the queue in its ID, a run never attaches to one that waits for other workers.
		ID:                       a.cluster.taskQueue + "-" + digest[:16],
		TaskQueue:                a.cluster.taskQueue,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}, workflow, request)
	if err != nil {
		return fmt.Errorf("cannot start the study: %w", err)
	}
	a.log.Info("study started", zap.String("workflow", run.GetID()), zap.String("plan", digest))
	defer a.watch(ctx, engine, run.GetID())()
	return causeOf(await(ctx, run, result))
}

// await waits for a workflow's result, asking afresh at intervals that grow with the wait. A busy
// server can drop its notice that a workflow has ended, and then holds the question for 20 s.
func await(ctx context.Context, run client.WorkflowRun, result any) error {
	for began := time.Now(); ; {
		asking, cancel := context.WithCancel(ctx)
		renewal := time.AfterFunc(min(200*time.Millisecond+time.Since(began)/10, 10*time.Second), cancel)
		err := run.Get(asking, result)
		cancel()
		if answered := renewal.Stop(); answered || err == nil || ctx.Err() != nil {
			return err
		}
	}
}

// connect returns a client of the cluster, or of an engine and worker that it starts.
func (a *app) connect(ctx context.Context, objects *store.Store) (engine client.Client, stop func(), err error) {
	if a.cluster.address != "" {
		if engine, err = temporal.Connect(ctx, a.cluster.address, a.cluster.namespace, a.log); err != nil {
			return nil, nil, err
		}
		return engine, engine.Close, nil
	}
	server, err := embedded.Start(ctx, a.log)
	if err != nil {
		return nil, nil, err
	}
	local, err := worker.Start(server.Client(), worker.Options{TaskQueue: a.cluster.taskQueue, Store: objects, Families: a.families})
	if err != nil {
		server.Stop()
		return nil, nil, err
	}
	return server.Client(), func() { local.Stop(); server.Stop() }, nil
}

// causeOf strips Temporal's layers from a failure, leaving the stage and what it said.
func causeOf(err error) error {
	stage, inStage := errors.AsType[*sdk.ActivityError](err)
	if !inStage {
		return err
	}
	cause := errors.Unwrap(stage).Error()
	if said, ok := errors.AsType[*sdk.ApplicationError](stage); ok {
		if cause = said.Message(); said.Type() == activities.BadSetting {
			return badInput{errors.New(cause)}
		}
	}
	return fmt.Errorf("%s failed: %s", stage.ActivityType().GetName(), cause)
}
