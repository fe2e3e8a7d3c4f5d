package activities

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/claims"
	"github.com/lesionlab/lesionlab/internal/periodic"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/recording"
)

// A command that attends a run says so at this interval, and is taken for dead after several.
const (
	attendInterval = 10 * time.Second
	attendLapse    = 6 * attendInterval
)

// Run is the store's record of a study that was started. The same study on the same queue is the same run.
type Run struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Started time.Time `json:"started"`
	Plan    string    `json:"plan"`
	// Encodes marks a run that only encodes recordings, and leaves no results to fetch.
	Encodes bool `json:"encodes,omitempty"`
	// Folder is the study file's.
	Folder string `json:"folder,omitempty"`
	// Queue is the build's task queue on a cluster, and empty for the embedded engine.
	Queue     string `json:"queue,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	// Arch is that of the workers, if it may differ from the starter's.
	Arch     string `json:"arch,omitempty"`
	Schedule string `json:"schedule,omitempty"`
	// Attended is when a command last worked on the run, and zero once it has left.
	Attended time.Time `json:"attended,omitzero"`

	// Outcome is that of the last time the run ended, if it has. It is an object of its own.
	Outcome *Outcome `json:"-"`
}

// WorkflowID returns that of the run with this ID.
func WorkflowID(runID string) string { return "study-" + runID }

// IsAttended reports whether a command is submitting the run, or running it in its own process.
func (r *Run) IsAttended() bool { return time.Since(r.Attended) < attendLapse }

// Count is how far a stage has got, over all rounds so far.
type Count struct {
	Stage  string `json:"stage"`
	Blocks int    `json:"blocks"`
	Done   int    `json:"done"`
}

// Outcome is how a run ended. It outlasts the cluster's history.
type Outcome struct {
	Ended     time.Time `json:"ended"`
	Stages    []Count   `json:"stages"`
	Blocks    Tally     `json:"blocks"`
	Results   *Results  `json:"results,omitempty"`
	Cancelled bool      `json:"cancelled,omitempty"`
	Failure   string    `json:"failure,omitempty"`
	// Problems are those that kept a scheduled cohort from being used.
	Problems []recording.Problem `json:"problems,omitempty"`
}

// Succeeded reports whether there is an outcome, and it is a success.
func (o *Outcome) Succeeded() bool { return o != nil && !o.Cancelled && o.Failure == "" }

func runKey(id string) string     { return "runs/" + id }
func outcomeKey(id string) string { return "outcomes/" + id }

func (r *Run) identify() { r.ID = cohort.Digest(r.Plan, r.Namespace, r.Queue)[:12] }

// attend records a run and claims its first keys. The record stays fresh until leave is called.
func (l *Library) attend(ctx context.Context, run *Run, keys []string) (leave func(), err error) {
	run.identify()
	run.Started = time.Now().UTC()
	record := *run
	save := func(ctx context.Context, attended time.Time) error {
		record.Attended = attended.UTC()
		return l.saveJSON(ctx, runKey(run.ID), record)
	}
	if err := claims.Claim(ctx, l.objects, run.ID, keys, func() error { return save(ctx, time.Now()) }); err != nil {
		return nil, err
	}
	// Results stay valid while the run is kept, but an earlier failure says nothing of this attempt.
	if earlier, err := l.Outcome(ctx, run.ID); err != nil {
		return nil, err
	} else if earlier != nil && !earlier.Succeeded() {
		if err := l.objects.Delete(ctx, outcomeKey(run.ID)); err != nil {
			return nil, err
		}
	}
	// A save that fails only lets the record lapse, so the errors below are dropped.
	stop := periodic.Start(ctx, attendInterval, func(ctx context.Context) { _ = save(ctx, time.Now()) })
	return func() {
		stop()
		leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
		defer cancel()
		_ = save(leaving, time.Time{})
	}, nil
}

// Runs returns the store's runs, oldest first. One whose record is damaged has only its ID.
func (l *Library) Runs(ctx context.Context) ([]*Run, error) {
	keys, err := l.objects.List(ctx, runKey(""))
	if err != nil {
		return nil, err
	}
	runs := make([]*Run, len(keys))
	err = together(len(keys), func(i int) error {
		run := &Run{ID: path.Base(keys[i])}
		err := l.loadJSON(ctx, keys[i], run)
		if errors.Is(err, store.ErrNotFound) { // forgotten meanwhile
			return nil
		} else if err == nil || store.Lacking(err) {
			runs[i] = run
			run.Outcome, err = l.Outcome(ctx, run.ID)
		}
		return err
	})
	runs = slices.DeleteFunc(runs, func(run *Run) bool { return run == nil })
	slices.SortStableFunc(runs, func(a, b *Run) int { return a.Started.Compare(b.Started) })
	return runs, err
}

// Outcome returns how a run ended, or nil.
func (l *Library) Outcome(ctx context.Context, runID string) (outcome *Outcome, err error) {
	if err = l.loadJSON(ctx, outcomeKey(runID), &outcome); store.Lacking(err) {
		return nil, nil
	}
	return outcome, err
}

// End records how a run ended, unless it has finished before and now has not.
func (l *Library) End(ctx context.Context, runID string, outcome Outcome) error {
	if !outcome.Succeeded() {
		if earlier, err := l.Outcome(ctx, runID); err != nil || earlier.Succeeded() {
			return err
		}
	}
	outcome.Ended = time.Now().UTC()
	return l.saveJSON(ctx, outcomeKey(runID), outcome)
}

// Ending is the end of a run, with the plan of its last round if it has results.
type Ending struct {
	Run, Plan string
	Outcome   Outcome
}

// Conclude records how a run ended, in the store that holds the run and in no other.
func (a *Activities) Conclude(ctx context.Context, ending Ending) error {
	return attempt(ctx, func() error {
		if recorded, err := a.library.objects.List(ctx, runKey(ending.Run)); err != nil || len(recorded) == 0 {
			return cmp.Or(err, a.library.elsewhere())
		}
		if ending.Plan != "" {
			plan, err := a.library.plan(ctx, ending.Plan)
			if err != nil {
				return err
			}
			ending.Outcome.Results = resultsOf(ending.Plan, plan)
		}
		return a.library.End(ctx, ending.Run, ending.Outcome)
	})
}
