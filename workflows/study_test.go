package workflows

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/lesionlab/lesionlab/activities"
)

func stage(name string, blocks int) activities.Stage {
	return activities.Stage{Activity: name, Blocks: blocks}
}

func TestEveryBlockRunsOnceWithinTheLimits(t *testing.T) {
	for _, c := range []struct{ blocks, workflows, mostInFlight int }{
		{0, 0, 0},
		{1, 1, 1},
		{mostBlocks, 1, window},
		{mostBlocks + 1, 1 + 2, window},
		{20*mostBlocks - 7, 1 + 20, window},
		// Each of two children divides its range again.
		{mostChildren*mostBlocks + 1, 1 + 2 + mostChildren + 1, window},
	} {
		t.Run(fmt.Sprint(c.blocks), func(t *testing.T) {
			h := newHarness(oneRound(stage("Work", c.blocks)))
			result, err := h.run()
			if want := (activities.Tally{Total: c.blocks, Computed: c.blocks - c.blocks/4, Reused: c.blocks / 4}); err != nil || result != want {
				t.Fatalf("got %+v, %v; want %+v", result, err, want)
			}
			runs := make([]int, c.blocks)
			for _, started := range h.starts {
				runs[started.Index]++
			}
			if block := slices.IndexFunc(runs, func(count int) bool { return count != 1 }); block >= 0 {
				t.Errorf("block %d ran %d times", block, runs[block])
			}
			if len(h.partsOf) != c.workflows || h.mostInFlight != c.mostInFlight {
				t.Errorf("%d workflows had up to %d blocks in flight, want %d and %d", len(h.partsOf), h.mostInFlight, c.workflows, c.mostInFlight)
			}
			for id, parts := range h.partsOf {
				if parts > mostBlocks {
					t.Errorf("the history of %s holds %d parts", id, parts)
				}
			}
		})
	}
}

func TestShortBlocksShareAnActivity(t *testing.T) {
	for further, mostActivities := range map[int]int{0: mostBlocks, 3: mostBlocks / 3, mostBlocks: mostBlocks / 10} {
		h := newHarness(func(activities.Round) (activities.Work, error) {
			return activities.Work{Stages: []activities.Stage{stage("Work", mostBlocks)}, Last: true, Window: 4}, nil
		})
		h.further = further
		result, err := h.run()
		ran := map[int]bool{}
		for _, started := range h.starts {
			ran[started.Index] = started.Index < mostBlocks
		}
		if err != nil || result.Total != mostBlocks || len(ran) != mostBlocks || slices.Contains(slices.Collect(maps.Values(ran)), false) {
			t.Errorf("with time for %d more, %d different blocks ran and gave %+v, %v", further, len(ran), result, err)
		}
		for _, count := range h.partsOf {
			if count > mostActivities || h.mostInFlight != 4 {
				t.Errorf("with time for %d more, %d activities ran, up to %d at once", further, count, h.mostInFlight)
			}
		}
	}
}

func TestStagesAndRoundsFollowOneAnother(t *testing.T) {
	const large = mostBlocks + 1 // the same stage runs twice, so its children need IDs of their own
	h := newHarness(func(round activities.Round) (activities.Work, error) {
		return activities.Work{
			Plan: fmt.Sprint(round.Plan, "-", round.Number), Stages: []activities.Stage{stage("Large", large), stage("Small", 2)}, Last: round.Number == 1, Window: window,
		}, nil
	})
	result, err := h.run()
	if err != nil || h.ending.Plan != "plan-1" || result.Total != 2*(large+2) || !slices.Equal(h.ending.Outcome.Stages, []activities.Count{{Stage: "Large", Blocks: 2 * large, Done: 2 * large}, {Stage: "Small", Blocks: 4, Done: 4}}) {
		t.Fatalf("got %+v, %v and %+v", result, err, h.ending)
	}
	var order []string
	for _, started := range h.starts {
		if name := started.stage + " of " + started.Plan; len(order) == 0 || order[len(order)-1] != name {
			if order = append(order, name); started.alongside > 0 {
				t.Errorf("%s began with %d earlier blocks in flight", name, started.alongside)
			}
		}
	}
	if want := []string{"Large of plan-0", "Small of plan-0", "Large of plan-1", "Small of plan-1"}; !slices.Equal(order, want) {
		t.Errorf("the order was %q, want %q", order, want)
	}
	if len(h.partsOf) != 1+2*2 {
		t.Errorf("the workflows were %v, want the study and four children", h.partsOf)
	}
}

func TestAFailedBlockStopsTheStudy(t *testing.T) {
	for _, blocks := range []int{mostBlocks, 20 * mostBlocks} {
		h := newHarness(oneRound(stage("Work", blocks), stage("Next", 1)))
		h.outcome = func(_ string, index int) error {
			if index == 3 {
				return errors.New("the disk is full")
			}
			return nil
		}
		if _, err := h.run(); err == nil || !strings.Contains(err.Error(), "the disk is full") || !strings.Contains(h.ending.Outcome.Failure, "the disk is full") {
			t.Errorf("got %v and %+v, want the block's failure", err, h.ending)
		}
		if len(h.starts) >= blocks || slices.ContainsFunc(h.starts, func(s start) bool { return s.stage == "Next" }) {
			t.Errorf("%d of %d blocks started, and the last was %+v", len(h.starts), blocks, h.starts[len(h.starts)-1])
		}
	}
}

func TestOnlyPassingFailuresAreRetriedAndNotForEver(t *testing.T) {
	for name, c := range map[string]struct {
		failure            error
		failures, attempts int
	}{
		"passing":   {errors.New("busy"), 2, 3},
		"lasting":   {errors.New("busy"), 100, Attempts},
		"permanent": {temporal.NewNonRetryableApplicationError("full", "Permanent", nil), 100, 1},
	} {
		attempts := 0
		_, err := newHarness(func(round activities.Round) (activities.Work, error) {
			if attempts++; attempts <= c.failures {
				return activities.Work{}, c.failure
			}
			return oneRound()(round)
		}).run()
		if attempts != c.attempts || (err == nil) != (attempts > c.failures) {
			t.Errorf("a %s failure gave %v after %d attempts, want %d", name, err, attempts, c.attempts)
		}
	}
}

func TestProgressAddsUpOverChildren(t *testing.T) {
	const blocks = 10 * mostBlocks
	h := newHarness(oneRound(stage("Work", blocks)))
	ask := func(workflowID string) (progress Progress) {
		answer, err := h.env.QueryWorkflowByID(workflowID, ProgressQuery)
		if err == nil {
			err = answer.Get(&progress)
		}
		if err != nil {
			t.Error(err)
		}
		return progress
	}
	var seen []int
	for second := range 45 {
		h.env.RegisterDelayedCallback(func() {
			progress := ask("default-test-workflow-id")
			for _, child := range progress.Children {
				progress.Done.Add(ask(child).Done)
			}
			if finished := len(h.starts) - h.inFlight; progress.Stage != "Work" || progress.Blocks != blocks || progress.Done.Total != finished {
				t.Errorf("progress is %+v with %d blocks finished", progress, finished)
			}
			seen = append(seen, progress.Done.Total)
		}, time.Duration(second)*time.Second+time.Second/2)
	}
	if _, err := h.run(); err != nil || len(seen) == 0 || slices.Max(seen) <= window/childWindow*mostBlocks {
		t.Errorf("saw %v and %v, want progress from after the first children had finished", seen, err)
	}
}

func TestTheWindowFollowsTheFleet(t *testing.T) {
	for _, blocks := range []int{mostBlocks, 4 * mostBlocks} {
		h := newHarness(oneRound(stage("Work", blocks)))
		h.window = 2 * window
		if _, err := h.run(); err != nil || h.mostInFlight != h.window {
			t.Errorf("of %d blocks, up to %d were in flight; %v", blocks, h.mostInFlight, err)
		}
	}
}

func TestALongHistoryContinuesWithTheStagesLeft(t *testing.T) {
	h := newHarness(oneRound(stage("First", 3), stage("Second", 2)))
	h.outcome = func(string, int) error {
		h.env.SetCurrentHistoryLength(longHistory)
		return nil
	}
	_, err := h.run()
	continued, isContinued := errors.AsType[*workflow.ContinueAsNewError](err)
	var request Request
	if !isContinued || converter.GetDefaultDataConverter().FromPayloads(continued.Input, &request) != nil {
		t.Fatalf("got %v", err)
	}
	next := newHarness(oneRound(stage("Unwanted", 1)))
	blocks, err := next.resume(request)
	if err != nil || blocks.Total != 5 || len(next.starts) != 2 || next.ending.Run != "run" || next.ending.Outcome.Stages[0].Done != 3 {
		t.Errorf("got %+v and %v after %+v, ending as %+v", blocks, err, next.starts, next.ending)
	}
}
