package starter

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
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
