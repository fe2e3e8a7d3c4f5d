package workflows

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/lesionlab/lesionlab/activities"
)

// These keep every history to a few thousand events, far from Temporal's limits.
const (
	// A range of at most mostBlocks runs as activities; a longer one is divided among at most
	// mostChildren child workflows.
	mostBlocks   = 256
	mostChildren = 64
	// childWindow is about how many blocks a child has under way. With more, its last few would
	// leave workers idle for a larger share of its time.
	childWindow = 16
)

// Range is the blocks of one stage from First up to End.
type Range struct {
	Plan, Activity string
	First, End     int
	// Window is the study's when the range began, which Sharers ranges divide among them.
	Window  int
	Sharers int `json:",omitempty"`
}

// ProgressQuery is the query that [Study] and [Blocks] answer with a Progress.
const ProgressQuery = "progress"

// Progress is how far a workflow has got.
type Progress struct {
	// Stage is the present one. It Began with so many Blocks, of which some are Done.
	Stage  string
	Began  time.Time
	Blocks int
	Done   activities.Tally
	// Children are the IDs of running child workflows, whose blocks are not yet counted.
	Children []string
	// Stages are those planned so far, and Last says that no more will be.
	Stages []activities.Count
	Last   bool
}

// Blocks runs part of a large stage as a child workflow.
func Blocks(ctx workflow.Context, blocks Range) (activities.Done, error) {
	runner, err := newRunner(ctx)
	if err != nil {
		return activities.Done{}, err
	}
	runner.expect(activities.Stage{Activity: blocks.Activity, Blocks: blocks.End - blocks.First})
	runner.progress.Last = true
	err = runner.run(ctx, blocks)
	return runner.done, err
}

// runner runs ranges one after another. It has only a window of blocks under way, a little more than
// the workers can take. The queue therefore stays short, and studies take turns in it.
type runner struct {
	progress Progress
	done     activities.Done
	ranges   int
}

func newRunner(ctx workflow.Context) (*runner, error) {
	r := &runner{}
	return r, workflow.SetQueryHandler(ctx, ProgressQuery, func() (Progress, error) { return r.progress, nil })
}

func (r *runner) count(stage string) *activities.Count {
	return &r.progress.Stages[slices.IndexFunc(r.progress.Stages, func(c activities.Count) bool { return c.Stage == stage })]
}

// expect adds stages that are yet to run.
func (r *runner) expect(stages ...activities.Stage) {
	for _, stage := range stages {
		if !slices.ContainsFunc(r.progress.Stages, func(c activities.Count) bool { return c.Stage == stage.Activity }) {
			r.progress.Stages = append(r.progress.Stages, activities.Count{Stage: stage.Activity})
		}
		r.count(stage.Activity).Blocks += stage.Blocks
	}
}

func ceiling(dividend, divisor int) int { return (dividend + divisor - 1) / divisor }

func (r *runner) run(ctx workflow.Context, blocks Range) error {
	count := blocks.End - blocks.First
	r.progress.Stage, r.progress.Began, r.progress.Blocks, r.progress.Done = blocks.Activity, workflow.Now(ctx), count, activities.Tally{}
	r.done.Window = blocks.Window
	r.ranges++
	if count <= mostBlocks {
		return r.runActivities(ctx, blocks)
	}
	widest := mostBlocks
	for widest*mostChildren < count {
		widest *= mostChildren
	}
	parts := ceiling(count, widest)
	atOnce := func() int {
		if widest > mostBlocks { // each has children enough for the whole window
			return 1
		}
		return max(ceiling(r.done.Window, childWindow), 1)
	}
	started := 0
	return r.fanOut(ctx, atOnce, func() (workflow.Future, func(int)) {
		i := started
		if started++; i >= parts {
			return nil, nil
		}
		part := Range{
			Plan: blocks.Plan, Activity: blocks.Activity, First: blocks.First + count*i/parts, End: blocks.First + count*(i+1)/parts,
			Window: r.done.Window, Sharers: min(atOnce(), parts-i+i%atOnce()),
		}
		// The children of an earlier, cancelled execution may not have ended yet.
		parent := workflow.GetInfo(ctx).WorkflowExecution
		id := fmt.Sprintf("%s/%d-%s-%d-%s", parent.ID, r.ranges, part.Activity, part.First, parent.RunID[max(len(parent.RunID)-8, 0):])
		r.progress.Children = append(r.progress.Children, id)
		return workflow.ExecuteChildWorkflow(workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{WorkflowID: id}), Blocks, part), func(int) {
			r.progress.Children = slices.DeleteFunc(r.progress.Children, func(child string) bool { return child == id })
		}
	})
}

// runActivities offers each activity a share of the waiting blocks, and takes back those that it had
// no time for. Short blocks thus share the cost of scheduling, and long ones still spread over the fleet.
func (r *runner) runActivities(ctx workflow.Context, blocks Range) error {
	var waiting []int
	for index := blocks.First; index < blocks.End; index++ {
		waiting = append(waiting, index)
	}
	window := func() int { return max(ceiling(r.done.Window, max(blocks.Sharers, 1)), 1) }
	return r.fanOut(ctx, window, func() (workflow.Future, func(int)) {
		if len(waiting) == 0 {
			return nil, nil
		}
		count := 1
		for count < len(waiting)/window() && waiting[count] == waiting[0]+count {
			count++
		}
		offered := slices.Clone(waiting[:count])
		waiting = waiting[count:]
		block := activities.Block{Plan: blocks.Plan, Index: offered[0], Following: count - 1}
		return workflow.ExecuteActivity(withActivityOptions(ctx), blocks.Activity, block), func(done int) {
			waiting = append(waiting, offered[done:]...)
			slices.Sort(waiting)
		}
	})
}

// fanOut keeps atOnce parts under way while next has any, and stops at the first failure. A part is
// a future Done, with a function that is told how many blocks it did.
func (r *runner) fanOut(ctx workflow.Context, atOnce func() int, next func() (workflow.Future, func(done int))) error {
	selector := workflow.NewSelector(ctx)
	var failure error
	for underWay := 0; failure == nil; underWay-- {
		for ; underWay < atOnce(); underWay++ {
			part, ended := next()
			if part == nil {
				break
			}
			selector.AddFuture(part, func(workflow.Future) {
				var done activities.Done
				failure = part.Get(ctx, &done)
				r.done.Add(done.Tally)
				r.done.Window = cmp.Or(done.Window, r.done.Window)
				r.progress.Done.Add(done.Tally)
				r.count(r.progress.Stage).Done += done.Total
				ended(done.Total)
			})
		}
		if underWay == 0 {
			break
		}
		selector.Select(ctx)
	}
	return failure
}
