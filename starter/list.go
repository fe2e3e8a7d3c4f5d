package starter

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) listCommand() *cobra.Command {
	return a.withRegistry(&cobra.Command{Use: "list", Short: "List the store's runs, oldest first", Args: cobra.NoArgs}, a.list)
}

func (a *app) list(ctx context.Context, r *registry, _ []string) error {
	runs, err := r.library.Runs(ctx)
	if err != nil {
		return err
	}
	standings, err := r.standingsOf(ctx, runs)
	if err != nil {
		return err
	} else if a.json {
		return printJSON(standings)
	}
	var text strings.Builder
	if len(standings) == 0 {
		fmt.Fprintf(&text, "The store %s has no runs.\n", printable(r.location))
	} else {
		writeStandings(&text, standings)
	}
	_, err = os.Stdout.WriteString(text.String())
	return err
}

func writeStandings(text *strings.Builder, standings []*standing) {
	lines := [][]string{{"id", "name", "state", "started", "ended", "where"}}
	for _, s := range standings {
		where := cmp.Or(s.Queue, "local")
		if s.Schedule != "" {
			where += ", schedule " + s.Schedule
		}
		lines = append(lines, []string{s.ID, s.Name, s.State, clock(s.Started), clock(s.Ended), where})
	}
	writeTable(text, lines)
}
