package workflows

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/temporal"

	"github.com/lesionlab/lesionlab/activities"
)

func stage(name string, blocks int) activities.Stage {
	return activities.Stage{Activity: name, Blocks: blocks}
}

func TestEveryBlockRunsOnceWithinTheLimits(t *testing.T) {
	for _, c := range []struct{ blocks, workflows, mostInFlight int }{
		{0, 0, 0},
		{1, 1, 1},
		{mostBlocks, 1, activitiesAtOnce},
		{mostBlocks + 1, 1 + 2, activitiesAtOnce + 1},
		{20*mostBlocks - 7, 1 + 20, childrenAtOnce * activitiesAtOnce},
		// The first child divides its range again.
		{mostChildren*mostBlocks + 1, 1 + 2 + mostChildren, childrenAtOnce*activitiesAtOnce + 1},
	} {
		t.Run(fmt.Sprint(c.blocks), func(t *testing.T) {
			h := newHarness(oneRound(stage("Work", c.blocks)))
			result, err := h.run()
			if want := (activities.Tally{Total: c.blocks, Computed: c.blocks - c.blocks/4, Reused: c.blocks / 4}); err != nil || result.Blocks != want {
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

func TestStagesAndRoundsFollowOneAnother(t *testing.T) {
	const large = mostBlocks + 1 // the same stage runs twice, so its children need IDs of their own
	h := newHarness(func(round activities.Round) (activities.Work, error) {
		return activities.Work{
			Plan: fmt.Sprint(round.Plan, "-", round.Number), Stages: []activities.Stage{stage("Large", large), stage("Small", 2)}, Last: round.Number == 1,
		}, nil
	})
	result, err := h.run()
	if err != nil || result.Plan != "plan-1" || result.Blocks.Total != 2*(large+2) {
		t.Fatalf("got %+v, %v", result, err)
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
		if _, err := h.run(); err == nil || !strings.Contains(err.Error(), "the disk is full") {
			t.Errorf("got %v, want the block's failure", err)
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
		"lasting":   {errors.New("busy"), 100, 6},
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
	for second := range 9 {
		h.env.RegisterDelayedCallback(func() {
			progress := ask("default-test-workflow-id")
			for _, child := range progress.Children {
				progress.Done += ask(child).Done
			}
			if finished := len(h.starts) - h.inFlight; progress.Stage != "Work" || progress.Blocks != blocks || progress.Done != finished {
				t.Errorf("progress is %+v with %d blocks finished", progress, finished)
			}
			seen = append(seen, progress.Done)
		}, time.Duration(second)*time.Second+time.Second/2)
	}
	if _, err := h.run(); err != nil || len(seen) == 0 || slices.Max(seen) <= childrenAtOnce*mostBlocks {
		t.Errorf("saw %v and %v, want progress from after the first children had finished", seen, err)
	}
}
