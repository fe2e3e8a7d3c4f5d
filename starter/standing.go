package starter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	enums "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/workflows"
)

// The states of a run.
const (
	running     = "running"
	succeeded   = "finished"
	failed      = "failed"
	cancelled   = "cancelled"
	interrupted = "interrupted"
	// submitted is that of a run on a cluster that was not asked.
	submitted = "submitted"
)

// standing is a run's state, as far as the store and the cluster tell it.
type standing struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	State    string    `json:"state"`
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended,omitzero"`
	Queue    string    `json:"task_queue,omitempty"`
	Schedule string    `json:"schedule,omitempty"`
	Failure  string    `json:"failure,omitempty"`

	run *activities.Run
	// onCluster says that its workflow is open there.
	onCluster bool
}

func (r *registry) standingOf(ctx context.Context, run *activities.Run) (*standing, error) {
	s := &standing{ID: run.ID, Name: run.Name, Started: run.Started, Queue: run.Queue, Schedule: run.Schedule, run: run}
	canAsk := r.engine != nil && run.Queue != "" && run.Namespace == r.namespace
	outcome := run.Outcome
	if canAsk {
		ended, err := r.ask(ctx, s)
		if err != nil {
			return nil, err
		} else if outcome == nil {
			outcome = ended
		}
	}
	// Results from before the latest start say nothing of whether that has ended.
	isCurrent := outcome != nil && (!outcome.Succeeded() || outcome.Ended.After(run.Started))
	switch {
	case s.onCluster || !isCurrent && run.IsAttended():
		s.State = running
	case !isCurrent && run.Queue != "" && !canAsk:
		s.State = submitted
	case outcome == nil:
		s.State = interrupted
	case outcome.Succeeded():
		s.State, s.Ended = succeeded, outcome.Ended
	case outcome.Cancelled:
		s.State, s.Ended = cancelled, outcome.Ended
	default:
		s.State, s.Ended, s.Failure = failed, outcome.Ended, outcome.Failure
	}
	return s, nil
}

// ask notes whether a run's workflow is open, and returns any outcome that the store should have and lacks.
func (r *registry) ask(ctx context.Context, s *standing) (*activities.Outcome, error) {
	id := activities.WorkflowID(s.ID)
	described, err := r.engine.DescribeWorkflowExecution(ctx, id, "")
	if _, isGone := errors.AsType[*serviceerror.NotFound](err); isGone {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot ask Temporal about run %s: %w", s.ID, err)
	}
	info := described.GetWorkflowExecutionInfo()
	s.onCluster = slices.Contains([]enums.WorkflowExecutionStatus{enums.WORKFLOW_EXECUTION_STATUS_RUNNING, enums.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW}, info.GetStatus())
	if s.onCluster || s.run.Outcome != nil || s.run.IsAttended() && info.GetCloseTime().AsTime().Before(s.Started) {
		return nil, nil
	}
	err = r.engine.GetWorkflow(ctx, id, info.GetExecution().GetRunId()).Get(ctx, nil)
	if err == nil { // it has finished since the store was read
		s.run.Outcome, err = r.library.Outcome(ctx, s.ID)
		return s.run.Outcome, err
	} else if !isAnswer(err) {
		return nil, fmt.Errorf("cannot ask Temporal about run %s: %w", s.ID, err)
	}
	outcome := &activities.Outcome{Ended: info.GetCloseTime().AsTime(), Cancelled: wasCancelled(err)}
	if !outcome.Cancelled {
		outcome.Failure, _ = workflows.Cause(err)
	}
	return outcome, nil
}

func (r *registry) standingsOf(ctx context.Context, runs []*activities.Run) ([]*standing, error) {
	standings := make([]*standing, len(runs))
	for i, run := range runs {
		var err error
		if standings[i], err = r.standingOf(ctx, run); err != nil {
			return nil, err
		}
	}
	return standings, nil
}

// errNotAsked says that only its cluster knows more of a run.
func (s *standing) errNotAsked() error {
	return badInput{fmt.Errorf("run %s was submitted to a cluster and may still be running; name that with --temporal and --namespace %s", s.ID, s.run.Namespace)}
}

func clock(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format("2006-01-02 15:04")
}
