package workflows

import (
	"log/slog"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/lesionlab/lesionlab/activities"
)

// A harness runs the workflows with made-up rounds, and watches the blocks that they start.
// Blocks take time only on the test environment's clock, so how they overlap is exact.
type harness struct {
	interceptor.WorkerInterceptorBase
	env *testsuite.TestWorkflowEnvironment

	// outcome decides how a block ends.
	outcome func(stage string, index int) error

	// window is what blocks advise, unless it is zero.
	window int
	// further is how many following blocks an activity has time for.
	further int

	ending                 activities.Ending
	starts                 []start
	inFlight, mostInFlight int
	// partsOf counts the blocks and children that each workflow started, by its ID.
	partsOf map[string]int
}

type start struct {
	stage string
	activities.Block
	// alongside is the number of blocks that were in flight already.
	alongside int
}

func newHarness(plan func(activities.Round) (activities.Work, error)) *harness {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	h := &harness{env: suite.NewTestWorkflowEnvironment(), outcome: func(string, int) error { return nil }, partsOf: map[string]int{}}
	h.env.SetWorkerOptions(worker.Options{Interceptors: []interceptor.WorkerInterceptor{h}, DeadlockDetectionTimeout: time.Minute})
	h.env.SetTestTimeout(time.Minute)
	h.env.RegisterWorkflow(Blocks)
	h.env.RegisterActivityWithOptions(plan, activity.RegisterOptions{Name: "Plan"})
	h.env.RegisterActivityWithOptions(func(ending activities.Ending) error {
		h.ending = ending
		return nil
	}, activity.RegisterOptions{Name: "Conclude"})
	return h
}

// window is what the plans advise.
const window = 64

// oneRound plans these stages and no more.
func oneRound(stages ...activities.Stage) func(activities.Round) (activities.Work, error) {
	return func(round activities.Round) (activities.Work, error) {
		return activities.Work{Plan: round.Plan, Stages: stages, Last: true, Window: window}, nil
	}
}

func (h *harness) run() (blocks activities.Tally, err error) {
	return h.resume(Request{Run: "run", Plan: "plan"})
}

func (h *harness) resume(request Request) (blocks activities.Tally, err error) {
	h.env.ExecuteWorkflow(Study, request)
	err = h.env.GetWorkflowResult(&blocks)
	return blocks, err
}

func (h *harness) InterceptWorkflow(_ workflow.Context, next interceptor.WorkflowInboundInterceptor) interceptor.WorkflowInboundInterceptor {
	return &inbound{interceptor.WorkflowInboundInterceptorBase{Next: next}, h}
}

type inbound struct {
	interceptor.WorkflowInboundInterceptorBase
	*harness
}

func (i *inbound) Init(next interceptor.WorkflowOutboundInterceptor) error {
	return i.Next.Init(&outbound{interceptor.WorkflowOutboundInterceptorBase{Next: next}, i.harness, nil})
}

type outbound struct {
	interceptor.WorkflowOutboundInterceptorBase
	*harness
	// due holds the ends of blocks, by the second from now in which they come.
	due [][]func()
}

func (o *outbound) ExecuteChildWorkflow(ctx workflow.Context, name string, args ...any) workflow.ChildWorkflowFuture {
	o.partsOf[workflow.GetInfo(ctx).WorkflowExecution.ID]++
	return o.Next.ExecuteChildWorkflow(ctx, name, args...)
}

// ExecuteActivity stands in for blocks. They take unequal times, and every fourth is reused.
func (o *outbound) ExecuteActivity(ctx workflow.Context, name string, args ...any) workflow.Future {
	block, isBlock := args[0].(activities.Block)
	if !isBlock {
		return o.Next.ExecuteActivity(ctx, name, args...)
	}
	o.partsOf[workflow.GetInfo(ctx).WorkflowExecution.ID]++
	var tally activities.Tally
	for index := block.Index; index <= block.Index+min(block.Following, o.further); index++ {
		o.starts = append(o.starts, start{name, activities.Block{Plan: block.Plan, Index: index}, o.inFlight})
		if tally.Total++; index%4 == 3 {
			tally.Reused++
		} else {
			tally.Computed++
		}
	}
	o.inFlight++
	o.mostInFlight = max(o.mostInFlight, o.inFlight)
	future, settle := workflow.NewFuture(ctx)
	if len(o.due) == 0 {
		workflow.Go(ctx, o.finishBlocks)
	}
	second := block.Index % 3
	for len(o.due) <= second {
		o.due = append(o.due, nil)
	}
	o.due[second] = append(o.due[second], func() {
		o.inFlight--
		settle.Set(activities.Done{Tally: tally, Window: o.window}, o.outcome(name, block.Index))
	})
	return future
}

// finishBlocks serves all of a workflow's blocks, since a timer for each makes the tests slow.
func (o *outbound) finishBlocks(ctx workflow.Context) {
	for ; len(o.due) > 0; o.due = o.due[1:] {
		_ = workflow.Sleep(ctx, time.Second) // after a failure nobody waits for the blocks
		for _, finish := range o.due[0] {
			finish()
		}
	}
}
