//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/internal/testserver"
)

var (
	faultCount = flag.Int("faults", len(faultKinds), "how many faults TestFaults injects; the default is one of each kind")
	faultSeed  = flag.Uint64("fault-seed", 1, "decides the order of the faults and where in a study they land")
)

// mostFaultsPerStudy keeps a study well within hungAfter, and spreads few faults over all studies.
const mostFaultsPerStudy = 4

// A campaign injects a schedule of faults into one study after another.
type campaign struct {
	cluster
	temporal *testserver.Process
	draws    *rand.Rand
	// schedule is the kinds of fault that are yet to land.
	schedule []string
	landed   map[string]int
	takeUps  []time.Duration
}

// A cleanRun is a study, run undisturbed in one process.
type cleanRun struct {
	lab
	file    string
	process *process
}

func startClean(l lab, file string) cleanRun {
	return cleanRun{l, file, l.startRun(file, "--out", l.TempDir())}
}

func TestFaults(t *testing.T) {
	t.Parallel()
	c := &campaign{draws: rand.New(rand.NewPCG(*faultSeed, 0)), landed: map[string]int{}}
	c.address, c.temporal = testserver.DurableTemporal(t)
	studies := []cleanRun{startClean(newLab(t), "rounds.yaml"), startClean(newCohortLab(t, 8), "cohort.yaml")}
	if *faultCount > len(faultKinds) { // it has child workflows, and costs more than all the rest
		studies = append(studies, startClean(newLab(t), "everything.yaml"))
	}
	c.s3 = testserver.S3(t)

	kinds := slices.Sorted(maps.Keys(faultKinds))
	for len(c.schedule) < *faultCount {
		c.draws.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
		c.schedule = append(c.schedule, kinds[:min(len(kinds), *faultCount-len(c.schedule))]...)
	}
	count := 0
	for ; len(c.schedule) > 0; count++ {
		study, before := studies[count%len(studies)], len(c.schedule)
		passed := t.Run(fmt.Sprintf("%d-%s", count, strings.TrimSuffix(study.file, ".yaml")), func(t *testing.T) { c.disturb(t, study) })
		if !passed || len(c.schedule) == before {
			t.Fatalf("stopped with %d faults to go, after %v", len(c.schedule), c.landed)
		}
	}
	t.Logf("%d faults in %d studies: %v", *faultCount, count, c.landed)
	if len(c.takeUps) > 0 {
		t.Logf("%d blocks of killed workers were taken up after %v to %v", len(c.takeUps), slices.Min(c.takeUps), slices.Max(c.takeUps))
	}
}

// disturb runs a study on a new fleet and prefix. Each fault comes a random number of writes after
// the last, while a worker waits for a write, so the study is running on however fast a machine.
func (c *campaign) disturb(t *testing.T, study cleanRun) {
	study.T, study.process.t = t, t
	want, writes := study.outcomeOf(study.process), len(study.objects("*"))
	f := newFleet(c, c.join(study.lab), study.file)
	for faults := 0; faults < mostFaultsPerStudy && len(c.schedule) > 0; faults++ {
		f.traffic.holdAfter(c.draws.IntN(writes / mostFaultsPerStudy))
		if faults == 0 {
			f.startStudy()
		}
		if !f.starter.reaches(func() bool { return f.traffic.waiting() >= 0 }) {
			break
		}
		kind, began := c.schedule[0], time.Now()
		if faultKinds[kind](f) {
			c.schedule = c.schedule[1:]
			c.landed[kind]++
			t.Logf("%s, for %.1f s", kind, time.Since(began).Seconds())
		}
	}
	f.traffic.release(0)
	f.wantSameResults(f.outcomeOf(f.starter), want)
	for _, worker := range f.workers {
		worker.interrupt()
	}
	for _, worker := range f.workers {
		worker.succeeds()
	}
	if strings.Contains(f.starter.stderr.String(), "no suitable one is polling") && !f.hasRestartedTemporal {
		t.Errorf("the starter denies that there are workers: %v", f.starter)
	}
	f.wantNothingPrivate()
}

var private = regexp.MustCompile(testserver.SecretKey + `|MRN-|p\d\.edf`)

func (f *fleet) wantNothingPrivate() {
	texts := []string{f.histories(f.lab, activities.WriteReport)}
	for _, p := range f.everyProcess {
		texts = append(texts, p.stderr.String())
	}
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if private.MatchString(line) {
				f.Errorf("a history or log holds: %s", line)
			}
		}
	}
}
