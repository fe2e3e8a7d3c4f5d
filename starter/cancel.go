package starter

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/activities"
)

func (a *app) cancelCommand() *cobra.Command {
	return a.withRegistry(&cobra.Command{Use: "cancel ID|NAME", Short: "Stop a run on a cluster, and keep its finished work", Args: oneArgument}, a.cancel)
}

func (a *app) cancel(ctx context.Context, r *registry, arguments []string) error {
	s, err := r.findRunning(ctx, arguments[0])
	if err != nil {
		return err
	}
	outcome := activities.Outcome{Cancelled: true}
	if progress, err := progressOf(ctx, r.engine, activities.WorkflowID(s.ID), patience/3); err == nil {
		outcome.Stages = progress.Stages
	}
	// A request to cancel would wait for a worker, and a mistaken run often has none.
	if err := r.engine.TerminateWorkflow(ctx, activities.WorkflowID(s.ID), "", "lesionlab cancel"); err != nil {
		return fmt.Errorf("cannot cancel run %s: %w", s.ID, err)
	}
	if err := r.library.End(ctx, s.ID, outcome); err != nil {
		return err
	}
	if s.State = cancelled; a.json {
		return printJSON(s)
	}
	_, err = fmt.Printf("Cancelled %s (%s). Finished work is kept, and running the study again carries on.\n", cell(s.Name), s.ID)
	return err
}

// findRunning returns the one run of that name or ID that is open on the cluster.
func (r *registry) findRunning(ctx context.Context, name string) (*standing, error) {
	runs, err := r.called(ctx, name)
	if err != nil {
		return nil, err
	}
	standings, err := r.standingsOf(ctx, runs)
	if err != nil {
		return nil, err
	}
	var open []*standing
	for _, s := range standings {
		if s.onCluster {
			open = append(open, s)
		}
	}
	switch last := standings[len(standings)-1]; {
	case len(open) == 1:
		return open[0], nil
	case len(open) > 1:
		return nil, badInput{fmt.Errorf("%d runs called %q are running; give the ID of one, such as %s", len(open), name, open[0].ID)}
	case r.engine == nil && last.Queue != "" && last.Ended.IsZero(), last.State == submitted:
		return nil, last.errNotAsked()
	case last.State == running:
		return nil, badInput{fmt.Errorf("run %s is in the hands of another command; interrupt that", last.ID)}
	default:
		return nil, badInput{fmt.Errorf("run %s is not running; its state is %s", last.ID, last.State)}
	}
}
