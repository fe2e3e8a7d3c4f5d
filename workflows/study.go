// Package workflows orchestrates a study. It is deterministic, does no I/O and no numerics, and
// sees only a plan's key and ranges of block indexes.
package workflows

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/lesionlab/lesionlab/activities"
)

// Request starts a study, or continues it as a new workflow.
type Request struct {
	Run, Plan string
	// Rounds have been planned, and Work is what remains of the latest.
	Rounds int                `json:",omitempty"`
	Work   activities.Work    `json:",omitzero"`
	Stages []activities.Count `json:",omitempty"`
	Blocks activities.Tally   `json:",omitzero"`
}

// longHistory is the number of events from which a study continues as a new workflow. One more
// stage adds at most about 2,000.
const longHistory = 3000

// stages names the activities. Nothing is called on it.
var stages *activities.Activities

// Study runs rounds of planned stages until the plan says that one was the last, and records the
// outcome in the store.
func Study(ctx workflow.Context, request Request) (activities.Tally, error) {
	runner, err := newRunner(ctx)
	if err != nil {
		return activities.Tally{}, err
	}
	runner.progress.Stages, runner.progress.Last, runner.done.Tally = request.Stages, request.Work.Last, request.Blocks
	working, abandon := workflow.WithCancel(ctx)
	err = runner.study(working, &request)
	abandon() // after a failure, so that the other blocks give way
	if workflow.IsContinueAsNewError(err) {
		return activities.Tally{}, err
	}
	ending := activities.Ending{Run: request.Run, Outcome: activities.Outcome{Stages: runner.progress.Stages, Blocks: runner.done.Tally}}
	if err == nil {
		ending.Plan = request.Work.Plan
		return runner.done.Tally, workflow.ExecuteActivity(withActivityOptions(ctx), stages.Conclude, ending).Get(ctx, nil)
	}
	if ending.Outcome.Cancelled = temporal.IsCanceledError(err); !ending.Outcome.Cancelled {
		ending.Outcome.Failure, _ = Cause(err)
	}
	// The store may be what failed, and then the history alone tells the cause.
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: 10 * time.Second, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1}})
	_ = workflow.ExecuteActivity(ctx, stages.Conclude, ending).Get(ctx, nil)
	return activities.Tally{}, err
}

func (r *runner) study(ctx workflow.Context, request *Request) error {
	for work := &request.Work; len(work.Stages) > 0 || !work.Last; {
		if workflow.GetInfo(ctx).GetCurrentHistoryLength() >= longHistory {
			request.Stages, request.Blocks = r.progress.Stages, r.done.Tally
			return workflow.NewContinueAsNewError(ctx, Study, *request)
		}
		if len(work.Stages) == 0 {
			*work = activities.Work{} // decoding would keep the last round's omitted fields
			round := activities.Round{Run: request.Run, Plan: request.Plan, Number: request.Rounds}
			if err := workflow.ExecuteActivity(withActivityOptions(ctx), stages.Plan, round).Get(ctx, work); err != nil {
				return err
			}
			request.Rounds, r.progress.Last = request.Rounds+1, work.Last
			r.expect(work.Stages...)
			continue
		}
		stage := work.Stages[0]
		if err := r.run(ctx, Range{Plan: cmp.Or(stage.Plan, work.Plan), Activity: stage.Activity, End: stage.Blocks, Window: work.Window}); err != nil {
			return err
		}
		work.Stages, work.Window = work.Stages[1:], r.done.Window
	}
	return nil
}

// Attempts is how often an activity is tried, whether it fails or its worker is lost.
const Attempts = 10

func withActivityOptions(ctx workflow.Context) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		// Heartbeats notice a dead worker, so a live one may take as long as it needs.
		StartToCloseTimeout: 30 * 24 * time.Hour,
		HeartbeatTimeout:    5 * activities.HeartbeatInterval,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: 250 * time.Millisecond, MaximumInterval: 4 * time.Second, MaximumAttempts: Attempts},
	})
}

// Cause strips Temporal's layers from a failure, leaving the stage and what it said, and reports
// whether the study's settings are to blame.
func Cause(err error) (cause string, isSetting bool) {
	stage, inStage := errors.AsType[*temporal.ActivityError](err)
	if !inStage {
		return err.Error(), false
	}
	switch said := errors.Unwrap(stage).(type) { //nolint:errorlint // deeper layers are earlier attempts
	case *temporal.ApplicationError:
		if cause = said.Message(); said.Type() == activities.BadSetting {
			return cause, true
		}
	case *temporal.TimeoutError:
		cause = fmt.Sprintf("its worker was lost, on the last of %d attempts; it may have run out of memory", Attempts)
	default:
		cause = said.Error()
	}
	return fmt.Sprintf("%s failed: %s", stage.ActivityType().GetName(), cause), false
}
