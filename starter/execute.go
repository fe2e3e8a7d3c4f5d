package starter

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	enums "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"
	"go.uber.org/zap"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/temporal/embedded"
	"github.com/lesionlab/lesionlab/worker"
	"github.com/lesionlab/lesionlab/workflows"
)

// finished is a study that has run.
type finished struct {
	*activities.Outputs
	blocks activities.Tally
}

// newRun returns a run on the cluster if one is named, and otherwise in this process.
func (a *app) newRun() *activities.Run {
	if a.cluster.address == "" {
		return &activities.Run{}
	}
	return &activities.Run{Namespace: a.cluster.namespace, Queue: a.buildQueue(), Arch: a.cluster.arch}
}

// execute starts a study or attaches to it, and returns its results unless it detaches.
func (a *app) execute(ctx context.Context, study *loaded, objects *store.Store, detach bool) (*finished, *activities.Run, error) {
	engine, stop, err := a.connect(ctx, objects)
	if err != nil {
		return nil, nil, err
	}
	defer stop()
	library, run := activities.NewLibrary(objects, a.families), a.newRun()
	if run.Folder, err = filepath.Abs(study.folder); err != nil {
		return nil, nil, err
	}
	leave, err := library.Submit(ctx, run, study.Bound)
	if err != nil {
		return nil, nil, err
	}
	defer leave()
	if err := a.launch(ctx, engine, run, workflows.Study, workflows.Request{Run: run.ID, Plan: run.Plan}); err != nil || detach {
		return nil, run, err
	}
	if err := a.await(ctx, engine, run, nil); err != nil {
		return nil, run, reveal(err, study.Cohorts...)
	}
	result, err := fetchResults(ctx, library, run)
	return result, run, err
}

// fetchResults reads the outputs of a run that has finished.
func fetchResults(ctx context.Context, library *activities.Library, run *activities.Run) (_ *finished, err error) {
	if run.Outcome, err = library.Outcome(ctx, run.ID); err != nil {
		return nil, err
	} else if !run.Outcome.Succeeded() {
		return nil, fmt.Errorf("the store has no results of run %s; running the study again will restore them", run.ID)
	}
	outputs, err := library.Outputs(ctx, run.Outcome.Results)
	return &finished{outputs, run.Outcome.Blocks}, err
}

// executeEncoding runs the one stage that encodes a cohort.
func (a *app) executeEncoding(ctx context.Context, library *activities.Library, run *activities.Run, examined *intake.Examined, objects *store.Store) (activities.Tally, error) {
	var done activities.Done
	engine, stop, err := a.connect(ctx, objects)
	if err != nil {
		return done.Tally, err
	}
	defer stop()
	leave, err := library.SubmitEncoding(ctx, run, examined)
	if err != nil {
		return done.Tally, err
	}
	defer leave()
	stage := activities.EncodingStage(run.Plan, examined.Cohort)
	if err := a.launch(ctx, engine, run, workflows.Blocks, workflows.Range{Plan: stage.Plan, Activity: stage.Activity, End: stage.Blocks, Window: worker.OwnWindow}); err != nil {
		return done.Tally, err
	}
	if err := a.await(ctx, engine, run, &done); err != nil {
		return done.Tally, reveal(err, examined)
	}
	return done.Tally, library.End(ctx, run.ID, activities.Outcome{Blocks: done.Tally, Stages: []activities.Count{{Stage: stage.Activity, Blocks: done.Total, Done: done.Total}}})
}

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
