package starter

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"go.temporal.io/sdk/client"
	"golang.org/x/term"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/worker"
	"github.com/lesionlab/lesionlab/workflows"
)

var stageTitles = map[string]string{
	activities.EncodeRecordings:  "Encoding recordings",
	activities.PrepareInputs:     "Preparing inputs",
	activities.TrainHealthy:      "Training healthy networks",
	activities.DamageAndEvaluate: "Damaging and evaluating",
	activities.Attribute:         "Finding what performance rests on",
	activities.TrainFinal:        "Training on everyone",
	activities.Aggregate:         "Computing statistics",
	activities.WriteReport:       "Writing the report",
}

// watch shows a run's progress on standard error until the returned function is called: as a bar
// on a terminal, and otherwise as a line now and then.
func (a *app) watch(ctx context.Context, engine client.Client, run *activities.Run) (stop func()) {
	if a.quiet {
		return func() {}
	}
	display, interval := &display{}, 5*time.Second
	if display.live = term.IsTerminal(int(os.Stderr.Fd())) && !a.verbose; display.live {
		interval = 250 * time.Millisecond
	}
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		defer display.clear()
		for wait := min(interval, time.Second); ; wait = interval {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
			if progress, err := progressOf(ctx, engine, activities.WorkflowID(run.ID), patience); err == nil {
				display.show(progress)
			} else if reason := a.whyStalled(ctx, engine, run); ctx.Err() == nil {
				display.note(reason)
			}
		}
	})
	return func() { cancel(); watching.Wait() }
}

const patience = 3 * time.Second

// progressOf asks a workflow and its children, which takes a worker.
func progressOf(ctx context.Context, engine client.Client, workflowID string, within time.Duration) (progress workflows.Progress, err error) {
	asking, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	answer, err := engine.QueryWorkflow(asking, workflowID, "", workflows.ProgressQuery)
	if err != nil {
		return progress, err
	}
	err = answer.Get(&progress)
	stage := slices.IndexFunc(progress.Stages, func(c activities.Count) bool { return c.Stage == progress.Stage })
	for _, child := range progress.Children {
		if part, err := progressOf(ctx, engine, child, within); err == nil { // a child may not have started yet
			progress.Done.Add(part.Done)
			progress.Stages[stage].Done += part.Done.Total
		}
	}
	return progress, err
}

// timeLeft is what the present stage needs at its pace so far, or 0 if there is no telling yet.
// Reused blocks take next to no time, so they do not count.
func timeLeft(progress workflows.Progress) time.Duration {
	if progress.Done.Computed == 0 || progress.Done.Total == progress.Blocks {
		return 0
	}
	left := time.Since(progress.Began) / time.Duration(progress.Done.Computed) * time.Duration(progress.Blocks-progress.Done.Total)
	return max(left.Round(time.Second), time.Second)
}

// whyStalled says why a cluster gave no answer.
func (a *app) whyStalled(ctx context.Context, engine client.Client, run *activities.Run) string {
	if run.Queue == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	mark := strings.LastIndex(run.Queue, "@")
	queue, build := run.Queue[:mark], run.Queue[mark+1:]
	polling, err := worker.Pollers(ctx, engine, queue)
	if err != nil {
		return fmt.Sprintf("Waiting for Temporal at %s to answer again.", a.cluster.address)
	}
	if slices.ContainsFunc(polling, func(p worker.Poller) bool { return p.Build == build }) {
		return fmt.Sprintf("Waiting for a worker on task queue %q to answer; one may be busy, or have just been lost.", queue)
	}
	advice := "Start one with lesionlab worker, with the same --temporal and --store."
	if len(polling) > 0 {
		advice = fmt.Sprintf("It needs build %s, and %s is of build %s, whose algorithms differ.", build, cell(polling[0].Process), cell(polling[0].Build))
		arch, revisions, _ := strings.Cut(polling[0].Build, "-")
		if strings.HasSuffix(build, "-"+revisions) {
			advice = fmt.Sprintf("The workers are %s machines: cancel this run, and run the study with --workers-arch %[1]s.", cell(arch))
		}
	}
	return fmt.Sprintf("Waiting for a worker on task queue %q: no suitable one is polling. %s", queue, advice)
}

// display shows one stage at a time.
type display struct {
	live bool
	bar  *progressbar.ProgressBar
	said string
	// The stage that is shown began then, and so many of its blocks are done.
	began time.Time
	done  int
}

func (d *display) show(progress workflows.Progress) {
	if progress.Done.Total >= progress.Blocks { // between stages
		return
	}
	if !progress.Began.Equal(d.began) {
		d.clear()
		d.began, d.done = progress.Began, 0
	}
	if progress.Done.Total < d.done { // a child workflow did not answer
		return
	}
	d.done = progress.Done.Total
	text := fmt.Sprintf("%s: %d of %d blocks", stageTitles[progress.Stage], progress.Done.Total, progress.Blocks)
	if left := timeLeft(progress); left > 0 {
		text += fmt.Sprintf(", about %s left", left)
	}
	if !d.live {
		d.note(text)
		return
	}
	if d.bar == nil {
		d.bar = progressbar.NewOptions(progress.Blocks, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(12), progressbar.OptionUseANSICodes(true),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish())
	}
	d.bar.Describe(text)
	_ = d.bar.Set(progress.Done.Total) // a broken terminal must not stop the study
}

// note prints a line, unless it is empty or the same as the last.
func (d *display) note(text string) {
	if text != "" && text != d.said {
		d.clear()
		fmt.Fprintln(os.Stderr, text)
		d.said = text
	}
}

func (d *display) clear() {
	if d.bar != nil {
		_ = d.bar.Clear()
		d.bar = nil
	}
}
