// Package activities holds the stages of a study. Each block of a stage loads from the store,
// calls the models and saves to the store, and computes only what the store lacks, which makes
// resuming, caching and retrying one mechanism.
package activities

import (
	"context"
	"runtime/debug"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/internal/guard"
	"github.com/lesionlab/lesionlab/models/family"
)

// HeartbeatInterval is how often a running block tells Temporal that its worker is alive.
const HeartbeatInterval = 3 * time.Second

// Host is what a worker gives the stages.
type Host struct {
	Store    *store.Store
	Families []family.Family
	// Memory is the number of bytes that blocks running together may need.
	Memory int64
	// Window returns how many blocks a study should have under way to keep all workers busy.
	Window func() int
	// Cohorts are the s3:// folders from which a schedule may read recordings.
	Cohorts []string
}

// Activities are the stages, bound to one store. Every exported method is a Temporal activity.
type Activities struct {
	host    Host
	library *Library
	// memory admits blocks while their estimated needs fit the host's.
	memory *semaphore.Weighted
}

// New returns the stages.
func New(host Host) *Activities {
	return &Activities{host, NewLibrary(host.Store, host.Families), semaphore.NewWeighted(host.Memory)}
}

// Block is one unit of a stage's work. Payloads hold keys and indexes, never data.
type Block struct {
	Plan  string
	Index int
	// Following is how many of the next blocks the activity may go on to, until its turn is over.
	Following int `json:",omitempty"`
}

// turn is how long an activity goes on taking blocks. Scheduling one costs a cluster about a
// hundredth of that.
const turn = time.Second

// Tally counts blocks.
type Tally struct {
	Total    int `json:"total"`
	Computed int `json:"computed"`
	Reused   int `json:"reused"`
}

// Add counts the blocks of another tally.
func (t *Tally) Add(other Tally) {
	t.Total, t.Computed, t.Reused = t.Total+other.Total, t.Computed+other.Computed, t.Reused+other.Reused
}

// Done is what came of one block or of several.
type Done struct {
	Tally
	// Window is the latest that a worker advised.
	Window int `json:"window"`
}

// run does the work of a block and of those that follow it within a turn. The work reports whether
// it computed anything.
func (a *Activities) run(ctx context.Context, first Block, work func(Block) (computed bool, err error)) (Done, error) {
	var tally Tally
	err := attempt(ctx, func() error {
		for began := time.Now(); tally.Total == 0 || tally.Total <= first.Following && time.Since(began) < turn; tally.Total++ {
			if computed, err := work(Block{Plan: first.Plan, Index: first.Index + tally.Total}); err != nil {
				return err
			} else if computed {
				tally.Computed++
			} else {
				tally.Reused++
			}
		}
		return nil
	})
	return Done{tally, a.host.Window()}, err
}

// withMemory runs work once there is room for it. A block larger than the budget runs alone.
func (a *Activities) withMemory(ctx context.Context, bytes int64, work func() error) error {
	bytes = min(bytes, a.host.Memory)
	if err := a.memory.Acquire(ctx, bytes); err != nil {
		return err
	}
	defer a.memory.Release(bytes)
	if bytes > 128<<20 {
		defer debug.FreeOSMemory() // or the next block would allocate beside this one's garbage
	}
	return work()
}

// together overlaps requests to the store, which mostly wait.
func together(count int, request func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(8)
	for i := range count {
		group.Go(func() error { return guard.Run(func() error { return request(i) }) })
	}
	return group.Wait()
}
