package e2e

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	history "go.temporal.io/api/history/v1"

	"github.com/lesionlab/lesionlab/internal/synthetic"
	"github.com/lesionlab/lesionlab/internal/testserver"
)

var atFullScale = flag.Bool("scale", false, "run TestScale at its full sizes, which takes minutes")

const (
	mostEvents = 10_000
	// mostEventBytes bounds an event, and so any payload in it.
	mostEventBytes  = 256 << 10
	mostWorkerBytes = 1e9
)

// sized chooses between a size that every test run can afford and the full one.
func sized(reduced, full int) int {
	if *atFullScale {
		return full
	}
	return reduced
}

func TestScale(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("peak memory is read from /proc")
	}
	if *atFullScale {
		defer func(usual time.Duration) { hungAfter = usual }(hungAfter)
		hungAfter = time.Hour
	} else {
		t.Parallel()
	}
	c := cluster{address: testserver.Temporal(t)}
	t.Run("blocks", c.manyBlocksLeaveShortHistories)
	t.Run("rounds", c.manyRoundsContinueAsNew)
	t.Run("recordings", c.manyRecordingsAreAggregated)
	t.Run("trials", c.manyTrialsAreAggregated)
}

func list(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

const tinyNetworks = `
model: {kind: hopfield}
task: {patterns: {random: 2, size: 16}, cues: {count: 2, flip: 0.1}}
`

// Training is as long as a stage without children can be. At full size the evaluation's children
// have children of their own.
func (c cluster) manyBlocksLeaveShortHistories(t *testing.T) {
	const variants = 256
	l, entries := emptyLab(t), sized(2, 80)
	l.write("study.yaml", tinyNetworks+"replicates: 2\nsweep: {seed: "+list(variants, strconv.Itoa)+"}\ndamage: "+
		list(entries, func(i int) string {
			return fmt.Sprintf("{name: cut-%d, kind: prune, levels: [%g]}", i, float64(i+1)/100)
		}))
	got, seen := c.runWithinLimits(l, "study.yaml")
	if got.Blocks.Computed < variants*(entries+1) || seen.children == 0 {
		t.Errorf("the study of %+v had %d children", got.Blocks, seen.children)
	}
}

func (c cluster) manyRoundsContinueAsNew(t *testing.T) {
	if !*atFullScale {
		t.Skip("it takes 600 activities to fill a history; run with -scale")
	}
	l := emptyLab(t)
	l.write("study.yaml", tinyNetworks+`replicates: 2
search: {method: random, population: 4, generations: 300, objective: overlap, parameters: {task.cues.flip: {from: 0.05, to: 0.4}}}`)
	if _, seen := c.runWithinLimits(l, "study.yaml"); seen.continued == 0 {
		t.Error("the study never continued as new")
	}
}

func (c cluster) manyRecordingsAreAggregated(t *testing.T) {
	l, people := emptyLab(t), sized(100, 5000)
	var manifest strings.Builder
	for i := range people {
		l.writeEDF(fmt.Sprintf("p%d.edf", i), synthetic.Person{Seed: uint64(i), Slowing: float64(i % 2)}.Rest(0, synthetic.Electrodes, 200, 9))
		fmt.Fprintf(&manifest, "p%d.edf,%[1]d,%s\n", i, []string{"typical", "slowed"}[i%2])
	}
	l.write("cohort.csv", "path,subject,group\n"+manifest.String())
	l.write("study.yaml", cohortStudy)
	c.runWithinLimits(l, "study.yaml", replicates(sized(2, 10)))
	if last := fmt.Sprintf("\n%d,p%[1]d.edf,", people-1); !strings.Contains(l.read("results/study/predictions.csv"), last) {
		t.Error("the last recording has no prediction")
	}
}

func (c cluster) manyTrialsAreAggregated(t *testing.T) {
	l := emptyLab(t)
	l.write("study.yaml", tinyNetworks+"damage: [{kind: prune, levels: "+list(40, func(i int) string { return fmt.Sprint(float64(i+1) / 50) })+"}]")
	got, _ := c.runWithinLimits(l, "study.yaml", replicates(sized(1000, 200_000)))
	rows := 0
	for _, summary := range got.Summary {
		rows += summary.N
	}
	if t.Logf("%d rows of trials", rows); rows < sized(100_000, 20_000_000) {
		t.Errorf("the study has only %d rows of trials", rows)
	}
}

// runWithinLimits runs a study on two one-core workers, and then the commands that go through all
// that it stored.
func (c cluster) runWithinLimits(l lab, args ...string) (outcome, footprint) {
	l.Helper()
	l = c.join(l).withStore(l.store)
	workers := []*process{c.startWorker(l.T, "--store", l.store, "--cores=1"), c.startWorker(l.T, "--store", l.store, "--cores=1")}
	got := l.run(args...)
	for _, worker := range workers {
		peak := l.peakBytes(worker)
		if l.Logf("a worker peaked at %d MB", peak/1e6); peak > mostWorkerBytes {
			l.Errorf("a worker needed %d bytes", peak)
		}
	}
	var seen footprint
	l.until("every history is listed", func() bool {
		seen = footprintOf(c.events(l))
		return seen.concluded && seen.ended == 1+seen.children+seen.continued
	})
	if l.Logf("%d blocks left %+v", got.Blocks.Total, seen); seen.longestHistory > mostEvents || seen.largestEvent > mostEventBytes {
		l.Errorf("the longest history has %d events, and the largest event %d bytes", seen.longestHistory, seen.largestEvent)
	}
	if status, collected := l.status(got.ID), l.gc(); status.State != "finished" || collected.Removed.Objects > 0 {
		l.Errorf("the status is %+v, and gc gave %+v", status, collected)
	}
	if pending := l.pending(args...); len(pending) > 0 {
		l.Errorf("check finds blocks still to do: %v", pending)
	}
	return got, seen
}

// peakBytes is the most memory that a running process has had. What Linux reports when one exits is
// never below its parent's.
func (l lab) peakBytes(p *process) int {
	l.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.command.Process.Pid))
	l.must(err)
	peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if peak == nil {
		l.Fatalf("the process has ended: %v", p)
	}
	kilobytes, err := strconv.Atoi(string(peak[1]))
	l.must(err)
	return kilobytes << 10
}

// footprint is what a study left in Temporal.
type footprint struct {
	concluded                                   bool
	ended, children, continued, activities      int
	events, bytes, longestHistory, largestEvent int
}

func footprintOf(histories map[string][]*history.HistoryEvent) (f footprint) {
	for _, events := range histories {
		f.events, f.longestHistory = f.events+len(events), max(f.longestHistory, len(events))
		for _, event := range events {
			size := event.Size()
			f.bytes, f.largestEvent = f.bytes+size, max(f.largestEvent, size)
			switch event.GetAttributes().(type) {
			case *history.HistoryEvent_ActivityTaskScheduledEventAttributes:
				f.activities++
				f.concluded = f.concluded || event.GetActivityTaskScheduledEventAttributes().GetActivityType().GetName() == "Conclude"
			case *history.HistoryEvent_ChildWorkflowExecutionStartedEventAttributes:
				f.children++
			case *history.HistoryEvent_WorkflowExecutionContinuedAsNewEventAttributes:
				f.continued, f.ended = f.continued+1, f.ended+1
			case *history.HistoryEvent_WorkflowExecutionCompletedEventAttributes:
				f.ended++
			}
		}
	}
	return f
}
