package activities

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"runtime"

	"go.temporal.io/sdk/activity"

	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/study"
)

// Schedule is a study that runs again and again. Only its cohorts are read afresh.
type Schedule struct {
	Name   string       `json:"name"`
	Study  string       `json:"study"`
	Source study.Source `json:"source"`
	// Inputs holds the others as they were, by their source.
	Inputs map[string][]byte `json:"inputs"`
}

// NewSchedule checks a study against its data, and keeps the inputs that read gives. Any error but a
// files.Outage is a mistake in the study or its data.
func NewSchedule(ctx context.Context, name string, source study.Source, parsed *study.Study, x *intake.Examiner, read intake.Reader) (*Schedule, error) {
	s := &Schedule{Name: name, Study: parsed.Name, Source: source, Inputs: map[string][]byte{}}
	x.Folder = files.Confined("s3://")
	_, err := x.Bind(ctx, parsed, func(input dataset.Input, digest string) (*dataset.Table, error) {
		table, err := read(input, digest)
		if err == nil {
			s.Inputs[intake.SourceOf(input)], err = table.Encode()
		}
		return table, err
	})
	if errors.Is(err, files.ErrOutside) { // not wrapped, since it may count as an outage
		return nil, errors.New(err.Error() + ": workers read a schedule's recordings, so they must be on s3://")
	}
	return s, err
}

// SaveSchedule stores a schedule under a key that no other has, so deleting it never harms its like.
func (l *Library) SaveSchedule(ctx context.Context, s *Schedule) (key string, err error) {
	key = study.Key("schedules", study.Digest([]byte(rand.Text())))
	return key, l.saveJSON(ctx, key, s)
}

// Admitted is a run that is ready to start.
type Admitted struct{ Run, Plan, Queue string }

// errUnread stands in for the cause, which may name a subject and so goes only to the store.
var errUnread = errors.New("the scheduled study could not be submitted; lesionlab status says why")

// ReadCohorts submits the stored schedule's study with its cohorts as they are now.
func (a *Activities) ReadCohorts(ctx context.Context, key string) (admitted Admitted, err error) {
	info := activity.GetInfo(ctx)
	err = attempt(ctx, func() error {
		var s Schedule
		if err := a.library.loadJSON(ctx, key, &s); store.Lacking(err) {
			return a.library.elsewhere()
		} else if err != nil {
			return err
		}
		// Failures before there is a plan share one record.
		unread := Run{Name: s.Study, Plan: key, Schedule: s.Name, Namespace: info.Namespace, Queue: BuildQueue(info.TaskQueue, Build(runtime.GOARCH, a.host.Families))}
		run := unread
		cause := a.submit(ctx, &s, &run)
		if admitted = (Admitted{run.ID, run.Plan, run.Queue}); cause == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		outcome := Outcome{Failure: cause.Error()}
		if unusable, found := errors.AsType[intake.Unusable](cause); found {
			outcome.Problems = unusable.Roster.Problems
		}
		leave, err := a.library.attend(ctx, &unread, nil)
		if err != nil {
			return err
		}
		defer leave()
		if err := a.library.End(ctx, unread.ID, outcome); err != nil {
			return err
		}
		if store.Permanent(cause) {
			return store.MarkPermanent(errUnread)
		}
		return errUnread
	})
	return admitted, err
}

func (a *Activities) submit(ctx context.Context, s *Schedule, run *Run) error {
	parsed, err := study.Parse(s.Source, a.host.Families)
	if err != nil {
		return fromModel(err)
	}
	examiner := intake.Examiner{Folder: files.Confined(a.host.Cohorts...)}
	bound, err := examiner.Bind(ctx, parsed, func(input dataset.Input, _ string) (*dataset.Table, error) {
		content, found := s.Inputs[intake.SourceOf(input)]
		if !found {
			return nil, errors.New("this build reads the input otherwise than the one that made the schedule; create it again")
		}
		return dataset.Decode(content)
	})
	if errors.Is(err, files.ErrOutside) {
		return fromModel(fmt.Errorf("%w; start the workers with --cohorts and that folder", err))
	} else if files.IsOutage(err) {
		return err
	} else if err != nil {
		return fromModel(err)
	}
	leave, err := a.library.Submit(ctx, run, bound)
	if err == nil {
		leave()
	}
	return err
}
