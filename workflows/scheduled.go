package workflows

import (
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/lesionlab/lesionlab/activities"
)

// Scheduled runs the stored schedule with this key once. Workers of any build take it, so that a
// schedule outlasts an upgrade, and the study then belongs to the build that read its cohorts.
func Scheduled(ctx workflow.Context, key string) error {
	var admitted activities.Admitted
	if err := workflow.ExecuteActivity(withActivityOptions(ctx), stages.ReadCohorts, key).Get(ctx, &admitted); err != nil {
		return err
	}
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{WorkflowID: activities.WorkflowID(admitted.Run), TaskQueue: admitted.Queue})
	err := workflow.ExecuteChildWorkflow(ctx, Study, Request{Run: admitted.Run, Plan: admitted.Plan}).Get(ctx, nil)
	if temporal.IsWorkflowExecutionAlreadyStartedError(err) { // someone is running the very same study
		return nil
	}
	return err
}
