package starter

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/infra/store/claims"
)

type gcFlags struct {
	dryRun bool
	forget []string
	// days is negative unless it was given.
	days float64
}

func (a *app) gcCommand() *cobra.Command {
	var f gcFlags
	command := &cobra.Command{
		Use: "gc", Short: "Forget runs, and free the space that no other run needs", Args: cobra.NoArgs,
		Example: "  lesionlab gc --forget letters --dry-run\n  lesionlab gc --older-than-days 30",
	}
	command.Flags().BoolVarP(&f.dryRun, "dry-run", "n", false, "only say what would be removed")
	command.Flags().StringArrayVar(&f.forget, "forget", nil, "forget the run with this ID, or all with this name; may be repeated")
	command.Flags().Float64Var(&f.days, "older-than-days", 0, "forget every run that started and ended longer ago than this")
	return a.withRegistry(command, func(ctx context.Context, r *registry, _ []string) error {
		if !command.Flags().Changed("older-than-days") {
			f.days = -1
		} else if !(f.days >= 0) {
			return badInput{errors.New("--older-than-days cannot be negative")}
		}
		return a.gc(ctx, r, f)
	})
}

func (a *app) gc(ctx context.Context, r *registry, f gcFlags) error {
	var forgotten []*standing
	collected, err := r.library.Collect(ctx, f.dryRun, func() (ids []string, err error) {
		forgotten, err = r.toForget(ctx, f)
		for _, s := range forgotten {
			ids = append(ids, s.ID)
		}
		return ids, err
	})
	if err != nil {
		return err
	} else if a.json {
		return printJSON(struct {
			DryRun    bool        `json:"dry_run"`
			Forgotten []*standing `json:"forgotten"`
			claims.Collected
		}{f.dryRun, forgotten, collected})
	}
	var text strings.Builder
	forgot, removed := "Forgot", "Removed"
	if f.dryRun {
		forgot, removed = "Would forget", "Would remove"
	}
	if len(forgotten) > 0 {
		fmt.Fprintf(&text, "%s %s:\n\n", forgot, counted(len(forgotten), "run"))
		writeStandings(&text, forgotten)
		text.WriteString("\n")
	}
	amount := func(a claims.Amount) string {
		return counted(a.Objects, "object") + " (" + humanize.Bytes(uint64(a.Bytes)) + ")"
	}
	fmt.Fprintf(&text, "%s %s from %s. Kept runs need %s.\n", removed, amount(collected.Removed), printable(r.location), amount(collected.Kept))
	if len(f.forget) == 0 && f.days < 0 && collected.Kept.Objects > 0 {
		text.WriteString("To free more, forget runs with --forget or --older-than-days. lesionlab list shows them.\n")
	}
	_, err = os.Stdout.WriteString(text.String())
	return err
}

// toForget never chooses a run that may be running. Naming one is an error.
func (r *registry) toForget(ctx context.Context, f gcFlags) ([]*standing, error) {
	runs, err := r.library.Runs(ctx)
	if err != nil {
		return nil, err
	}
	named := map[string]bool{}
	for _, name := range f.forget {
		matches, err := r.matching(runs, name)
		if err != nil {
			return nil, err
		}
		for _, run := range matches {
			named[run.ID] = true
		}
	}
	isOld := func(t time.Time) bool { return f.days >= 0 && time.Since(t).Hours()/24 >= f.days }
	chosen := []*standing{}
	for _, run := range runs {
		if !named[run.ID] && !isOld(run.Started) {
			continue
		}
		s, err := r.standingOf(ctx, run)
		if err != nil {
			return nil, err
		}
		// A command that attends a finished run is still reading its results.
		switch isBusy := slices.Contains([]string{running, submitted}, s.State) || run.IsAttended(); {
		case isBusy && named[run.ID] && s.State == submitted:
			return nil, s.errNotAsked()
		case isBusy && named[run.ID]:
			return nil, badInput{fmt.Errorf("run %s is running, so nothing was removed; cancel it or wait for it, or for a minute if its command was killed", s.ID)}
		case !isBusy && (named[run.ID] || isOld(s.Ended)):
			chosen = append(chosen, s)
		}
	}
	return chosen, nil
}
