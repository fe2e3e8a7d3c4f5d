package starter

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/activities"
)

func (a *app) fetchCommand() *cobra.Command {
	var out string
	var wait bool
	command := &cobra.Command{Use: "fetch ID|NAME", Short: "Write the results of a run that has finished", Args: oneArgument}
	command.Flags().StringVar(&out, "out", "", "the results folder (default results/NAME)")
	command.Flags().BoolVar(&wait, "wait", false, "wait for a run that is still on its cluster")
	return a.withRegistry(command, func(ctx context.Context, r *registry, arguments []string) error {
		return a.fetch(ctx, r, arguments[0], out, wait)
	})
}

func (a *app) fetch(ctx context.Context, r *registry, name, out string, wait bool) error {
	s, err := r.find(ctx, name)
	if err != nil {
		return err
	} else if s.run.Encodes {
		return badInput{fmt.Errorf("run %s only encoded recordings, and the same command writes its files again", s.ID)}
	}
	if out, err = resultsFolder(out, s.Name); err != nil {
		return err
	}
	switch {
	case s.run.Outcome.Succeeded():
	case s.onCluster && wait:
		a.detachable = s.ID
		if err := a.await(ctx, r.engine, s.run, nil); err != nil {
			return errors.New(r.library.Reveal(ctx, s.run, err.Error()))
		}
	case s.onCluster:
		return fmt.Errorf("run %s is still running; add --wait to wait for it", s.ID)
	case s.State == submitted:
		return s.errNotAsked()
	case s.State == failed:
		return fmt.Errorf("run %s has no results: %s", s.ID, r.library.Reveal(ctx, s.run, s.Failure))
	default:
		return fmt.Errorf("run %s has no results; its state is %s", s.ID, s.State)
	}
	result, err := fetchResults(ctx, r.library, s.run)
	if err != nil {
		return err
	}
	return a.deliver(out, s.run, result, max(s.run.Outcome.Ended.Sub(s.Started), 0))
}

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
	runs, err := r.library.Runs(ctx)
	if err == nil {
		runs, err = r.matching(runs, name)
	}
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
