package starter

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	enums "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"golang.org/x/term"

	"github.com/lesionlab/lesionlab/activities"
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

// watch shows a workflow's progress on standard error until the returned function is called:
// as a bar on a terminal, and otherwise as a line now and then.
func (a *app) watch(ctx context.Context, engine client.Client, workflowID string) (stop func()) {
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
			if progress, err := progressOf(ctx, engine, workflowID); err == nil {
				display.show(progress)
			} else if reason := a.whyStalled(ctx, engine); ctx.Err() == nil {
				display.note(reason)
			}
		}
	})
	return func() { cancel(); watching.Wait() }
}

const patience = 3 * time.Second

func progressOf(ctx context.Context, engine client.Client, workflowID string) (progress workflows.Progress, err error) {
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answer, err := engine.QueryWorkflow(asking, workflowID, "", workflows.ProgressQuery)
	if err != nil {
		return progress, err
	}
	err = answer.Get(&progress)
	for _, child := range progress.Children {
		if part, err := progressOf(ctx, engine, child); err == nil { // a child may not have started yet
			progress.Done += part.Done
		}
	}
	return progress, err
}

// whyStalled says why a cluster gave no answer.
func (a *app) whyStalled(ctx context.Context, engine client.Client) string {
	if a.cluster.address == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := engine.DescribeTaskQueue(ctx, a.cluster.taskQueue, enums.TASK_QUEUE_TYPE_WORKFLOW); err != nil {
		return fmt.Sprintf("Waiting for Temporal at %s to answer again.", a.cluster.address)
	}
	return fmt.Sprintf("Waiting for a worker on task queue %q. Start one with lesionlab worker, with the same --temporal and --store.", a.cluster.taskQueue)
}

// display shows one stage at a time.
type display struct {
	live bool
	bar  *progressbar.ProgressBar
	said string

	// first is the stage as it was first seen, at began; the pace since gives the time left.
	first workflows.Progress
	began time.Time
}

func (d *display) show(progress workflows.Progress) {
	if progress.Done >= progress.Blocks { // between stages
		return
	}
	if progress.Stage != d.first.Stage || progress.Blocks != d.first.Blocks {
		d.clear()
		d.first, d.began = progress, time.Now()
	}
	text := fmt.Sprintf("%s: %d of %d blocks", stageTitles[progress.Stage], progress.Done, progress.Blocks)
	if gained := progress.Done - d.first.Done; gained > 0 {
		left := time.Since(d.began) / time.Duration(gained) * time.Duration(progress.Blocks-progress.Done)
		text += fmt.Sprintf(", about %s left", max(left.Round(time.Second), time.Second))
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
	_ = d.bar.Set(progress.Done) // a broken terminal must not stop the study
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
