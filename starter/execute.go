package starter

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/infra/store"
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
