// Package workflows orchestrates a study. It is deterministic, does no I/O and no numerics, and
// sees only a plan's key and ranges of block indexes.
package workflows

import (
	"cmp"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/lesionlab/lesionlab/activities"
)

// Request starts a study.
type Request struct {
	Plan string
	// A study that continues as a new workflow has finished Rounds, and counted Blocks.
	Rounds int              `json:",omitempty"`
	Blocks activities.Tally `json:",omitzero"`
}

// roundsPerHistory bounds the history of a search, however many generations it has.
const roundsPerHistory = 8

// Result is the key of the last round's plan, and what the run had to compute.
type Result struct {
	Plan   string
	Blocks activities.Tally
}

// ProgressQuery is the query that both workflows answer with a Progress.
const ProgressQuery = "progress"

// Progress is how far a workflow has got with its present stage.
type Progress struct {
	Stage        string
	Done, Blocks int
	// Children are the IDs of running child workflows, whose blocks are not yet counted in Done.
	Children []string
}

// Study runs rounds of planned stages until the plan says that one was the last.
func Study(ctx workflow.Context, request Request) (Result, error) {
	runner, err := newRunner(ctx)
	if err != nil {
		return Result{}, err
	}
	var stages *activities.Activities
	var work activities.Work
	runner.tally = request.Blocks
	for number := request.Rounds; !work.Last; number++ {
		if number == request.Rounds+roundsPerHistory {
			return Result{}, workflow.NewContinueAsNewError(ctx, Study, Request{request.Plan, number, runner.tally})
		}
		work = activities.Work{} // decoding would keep the last round's omitted fields
		round := activities.Round{Plan: request.Plan, Number: number}
		if err := workflow.ExecuteActivity(withActivityOptions(ctx), stages.Plan, round).Get(ctx, &work); err != nil {
			return Result{}, err
		}
		for _, stage := range work.Stages {
			if err := runner.run(ctx, Range{Plan: cmp.Or(stage.Plan, work.Plan), Activity: stage.Activity, End: stage.Blocks}); err != nil {
				return Result{}, err
			}
		}
	}
	return Result{work.Plan, runner.tally}, nil
}

func withActivityOptions(ctx workflow.Context) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		// Heartbeats notice a dead worker, so a live one may take as long as it needs.
		StartToCloseTimeout: 30 * 24 * time.Hour,
		HeartbeatTimeout:    5 * activities.HeartbeatInterval,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: 500 * time.Millisecond, MaximumInterval: 8 * time.Second, MaximumAttempts: 6},
	})
}
