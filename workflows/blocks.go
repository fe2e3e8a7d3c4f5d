package workflows

import (
	"fmt"
	"slices"

	"go.temporal.io/sdk/workflow"

	"github.com/lesionlab/lesionlab/activities"
)

// These keep every history to a few thousand events, far from Temporal's limits.
const (
	// A range of at most mostBlocks runs as activities; a longer one is divided among at most
	// mostChildren child workflows.
	mostBlocks   = 256
	mostChildren = 64

	activitiesAtOnce = 128
	childrenAtOnce   = 8
)

// Range is the blocks of one stage from First up to End.
type Range struct {
	Plan, Activity string
	First, End     int
}

// Blocks runs part of a large stage as a child workflow.
func Blocks(ctx workflow.Context, blocks Range) (activities.Tally, error) {
	runner, err := newRunner(ctx)
	if err != nil {
		return activities.Tally{}, err
	}
	err = runner.run(ctx, blocks)
	return runner.tally, err
}

// runner runs ranges one after another.
type runner struct {
	progress Progress
	tally    activities.Tally
	ranges   int
}

func newRunner(ctx workflow.Context) (*runner, error) {
	r := &runner{}
	return r, workflow.SetQueryHandler(ctx, ProgressQuery, func() (Progress, error) { return r.progress, nil })
}

func (r *runner) run(ctx workflow.Context, blocks Range) error {
	count := blocks.End - blocks.First
	r.progress = Progress{Stage: blocks.Activity, Blocks: count}
	r.ranges++
	if count <= mostBlocks {
		return r.fanOut(ctx, count, activitiesAtOnce, func(i int) (workflow.Future, string) {
			return workflow.ExecuteActivity(withActivityOptions(ctx), blocks.Activity, activities.Block{Plan: blocks.Plan, Index: blocks.First + i}), ""
		})
	}
	width := mostBlocks
	for width*mostChildren < count {
		width *= mostChildren
	}
	return r.fanOut(ctx, (count+width-1)/width, childrenAtOnce, func(i int) (workflow.Future, string) {
		part := blocks
		part.First, part.End = blocks.First+i*width, min(blocks.First+(i+1)*width, blocks.End)
		id := fmt.Sprintf("%s/%d-%s-%d", workflow.GetInfo(ctx).WorkflowExecution.ID, r.ranges, part.Activity, part.First)
		return workflow.ExecuteChildWorkflow(workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{WorkflowID: id}), Blocks, part), id
	})
}

// fanOut starts count parts, at most atOnce at a time, and stops at the first failure. A part is
// a future Tally with, for a child workflow, its ID.
func (r *runner) fanOut(ctx workflow.Context, count, atOnce int, start func(i int) (workflow.Future, string)) error {
	selector := workflow.NewSelector(ctx)
	var failure error
	for started, finished := 0, 0; finished < count && failure == nil; finished++ {
		for ; started < min(count, finished+atOnce); started++ {
			part, child := start(started)
			if child != "" {
				r.progress.Children = append(r.progress.Children, child)
			}
			selector.AddFuture(part, func(workflow.Future) {
				var tally activities.Tally
				failure = part.Get(ctx, &tally)
				r.tally.Add(tally)
				r.progress.Done += tally.Total
				r.progress.Children = slices.DeleteFunc(r.progress.Children, func(id string) bool { return id == child })
			})
		}
		selector.Select(ctx)
	}
	return failure
}
