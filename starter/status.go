package starter

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/worker"
	"github.com/lesionlab/lesionlab/workflows"
)

func (a *app) statusCommand() *cobra.Command {
	return a.withRegistry(&cobra.Command{Use: "status ID|NAME", Short: "Show how far a run has got, or why it failed", Args: oneArgument}, a.status)
}

// status is a run's standing in detail.
type status struct {
	*standing
	Stages []activities.Count `json:"stages"`
	// Stage is the one under way, which needs about SecondsLeft. Unless Last, results will decide more work.
	Stage       string  `json:"stage,omitempty"`
	SecondsLeft float64 `json:"seconds_left,omitempty"`
	Last        bool    `json:"last_round"`
	// Waiting says why nothing moves, and Retrying why a block is being tried again.
	Waiting  string              `json:"waiting,omitempty"`
	Retrying string              `json:"retrying,omitempty"`
	Problems []recording.Problem `json:"problems,omitempty"`
}

func (a *app) status(ctx context.Context, r *registry, arguments []string) error {
	found, err := r.find(ctx, arguments[0])
	if err != nil {
		return err
	}
	s := status{standing: found, Stages: []activities.Count{}, Last: found.State == succeeded}
	if outcome := found.run.Outcome; found.onCluster {
		a.follow(ctx, r, &s)
	} else if outcome != nil && !found.Ended.IsZero() {
		s.Stages, s.Problems = append(s.Stages, outcome.Stages...), outcome.Problems
	}
	if s.Failure != "" {
		s.Failure = r.library.Reveal(ctx, found.run, s.Failure)
	}
	if a.json {
		return printJSON(s)
	}
	_, err = os.Stdout.WriteString(s.String())
	return err
}

// follow adds what the cluster and its workers know.
func (a *app) follow(ctx context.Context, r *registry, s *status) {
	// A question for a worker that has died is passed on to the others after 5 s.
	within := 8 * time.Second
	if pollers, err := worker.Pollers(ctx, r.engine, s.Queue); err == nil && len(pollers) == 0 {
		within = time.Second
	}
	progress, err := progressOf(ctx, r.engine, activities.WorkflowID(s.ID), within)
	if err != nil {
		s.Waiting = a.whyStalled(ctx, r.engine, s.run)
	} else {
		s.Stages, s.Stage, s.Last, s.SecondsLeft = append(s.Stages, progress.Stages...), progress.Stage, progress.Last, timeLeft(progress).Seconds()
	}
	for _, id := range slices.Concat([]string{activities.WorkflowID(s.ID)}, progress.Children) {
		described, _ := r.engine.DescribeWorkflowExecution(ctx, id, "") // a child may have ended
		for _, pending := range described.GetPendingActivities() {
			if failure := pending.GetLastFailure(); failure != nil {
				s.Retrying = fmt.Sprintf("%s is on attempt %d of %d, after: %s", pending.GetActivityType().GetName(), pending.GetAttempt(), workflows.Attempts, failure.GetMessage())
			}
		}
	}
}

func (s status) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%s): %s, started %s", cell(s.Name), s.ID, s.State, clock(s.Started))
	if !s.Ended.IsZero() {
		fmt.Fprintf(&text, ", ended %s", clock(s.Ended))
	}
	text.WriteString("\n")
	lines := [][]string{{"stage", "blocks", "done", ""}}
	for _, count := range s.Stages {
		left := ""
		if count.Stage == s.Stage && s.SecondsLeft > 0 {
			left = fmt.Sprintf("about %s left", time.Duration(s.SecondsLeft)*time.Second)
		}
		lines = append(lines, []string{count.Stage, strconv.Itoa(count.Blocks), strconv.Itoa(count.Done), left})
	}
	if len(s.Stages) > 0 {
		text.WriteString("\n")
		writeTable(&text, lines)
	}
	for _, sentence := range []string{s.Waiting, s.Retrying, s.Failure, s.advice()} {
		if sentence != "" {
			fmt.Fprintf(&text, "\n%s\n", printable(sentence))
		}
	}
	if len(s.Problems) > 0 {
		text.WriteString("\n")
		writeProblems(&text, s.Problems)
	}
	return text.String()
}

func (s status) advice() string {
	switch {
	case s.State == succeeded && !s.run.Encodes:
		return "Results: lesionlab fetch " + s.ID
	case s.State == submitted:
		return "Name its cluster with --temporal to see how far it has got."
	case s.State == running && !s.onCluster:
		return "Another command is working on it, and shows its progress."
	case s.State == running && !s.Last && len(s.Stages) > 0:
		return "These stages decide which follow."
	case s.State == cancelled || s.State == interrupted:
		return "Finished work is kept, and running the study again carries on."
	}
	return ""
}
