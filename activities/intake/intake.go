// Package intake reads a cohort's files, finds every problem in them, and gives the store their
// samples without their headers. It is the only code that sees both names and recordings.
package intake

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lesionlab/lesionlab/infra/cohorts"
	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/delimited"
	"github.com/lesionlab/lesionlab/infra/formats/recordings"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/internal/guard"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Examiner examines cohorts, and reads each file once however many variants name it.
type Examiner struct {
	// Folder is what paths are relative to.
	Folder files.Path
	// Progress, if set, is told of each file that has been read.
	Progress func(done, total int)
	surveys  sync.Map
}

// Examined is a cohort after every file has been read. The recordings with a fatal problem are
// in the roster's problems and nowhere else.
type Examined struct {
	Cohort *cohort.Cohort
	Roster *cohort.Roster
	// Listed counts the recordings that were selected, usable or not.
	Listed int
	// Forms are those that the cohort is wanted in. None stands for spikes.
	Forms []string

	request *cohort.Request
	root    files.Path
	outage  func() error
	// trained, if set, decides the preparation, and training is what a test cohort must not overlap.
	trained        *cohort.Cohort
	training       *Examined
	labelsOptional bool
	// classes are the cohort's, as its own tables spell them.
	classes []string
	// likeManifest marks a single text recording that has one of a manifest's columns.
	likeManifest bool
	// members are those still in the running, and in the end those of the cohort.
	members []*member
	layout  *prepare.VoxelLayout
	// layoutDigest covers the mask and the clusters.
	layoutDigest string
}

// Only returns the cohort of just one of the recordings, which can be prepared on its own.
func (e *Examined) Only(recording int) *Examined {
	one, c := *e, *e.Cohort
	c.Recordings = c.Recordings[recording : recording+1]
	one.Cohort, one.members = &c, e.members[recording:recording+1]
	return &one
}

// member is a recording under examination.
type member struct {
	cohorts.Member
	*surveyed
	entry    cohort.Recording
	label    string
	channels []int
	text     delimited.Options
	// seconds is an image's repetition time, and runs the number of volumes in each of its runs.
	seconds float64
	runs    []int
}

func (m *member) warn(format string, arguments ...any) {
	m.Problems = append(m.Problems, recording.Problem{Text: fmt.Sprintf(format, arguments...)})
}

func (m *member) refuse(format string, arguments ...any) {
	m.Problems = append(m.Problems, recording.Problem{Fatal: true, Text: fmt.Sprintf(format, arguments...)})
}

func (m *member) usable() bool { return !slices.ContainsFunc(m.Problems, isFatal) }

func isFatal(problem recording.Problem) bool { return problem.Fatal }

// Examine reads a cohort and any test cohort. Its error is a settings.Problem relative to the request, a failure to
// list the cohort at all, or a files.Outage, which is never a reason to exclude a recording.
func (x *Examiner) Examine(ctx context.Context, request *cohort.Request) (*Examined, error) {
	e, err := x.watch(ctx, &Examined{request: request})
	if err == nil && request.Test != nil && len(e.members) > 0 {
		err = x.addTest(ctx, e)
	}
	if err != nil {
		return nil, err
	}
	return e, nil
}

// watch puts an outage before whatever else came of the examination.
func (x *Examiner) watch(ctx context.Context, e *Examined) (*Examined, error) {
	folder, outage := x.Folder.Watched()
	e.Roster, e.outage = &cohort.Roster{}, outage
	e, err := x.examine(ctx, e, folder)
	if err = cmp.Or(outage(), err); err != nil {
		return nil, err
	}
	return e, nil
}

func (x *Examiner) examine(ctx context.Context, e *Examined, folder files.Path) (*Examined, error) {
	listed, err := e.list(ctx, folder)
	if err != nil {
		return nil, err
	}
	if e.trained != nil {
		e.adopt()
		err = e.chooseByLabel(listed)
	} else {
		err = e.settle(listed)
	}
	if err != nil {
		return nil, err
	}
	if err := x.survey(ctx, e); err != nil {
		return nil, err
	}
	if e.Cohort.Cutting == prepare.Volumes {
		err = e.examineImages(ctx, folder)
	} else {
		err = e.examineSignals()
	}
	if err == nil && e.Cohort.ByEvent {
		err = e.findEvents()
	}
	if err != nil {
		return nil, err
	}
	if m := e.members[0]; e.likeManifest && !m.usable() {
		m.Problems = slices.Insert(m.Problems, 0, recording.Problem{Fatal: true, Text: "read as a recording; if it is a manifest, its header needs both the columns path and subject"})
	}
	e.findDuplicates()
	if e.training != nil {
		e.refuseOverlap()
	}
	e.conclude()
	return e, nil
}

func (e *Examined) list(ctx context.Context, folder files.Path) (*cohorts.Cohort, error) {
	path, err := files.Resolve(ctx, folder, string(e.request.Cohort))
	if err != nil {
		return nil, settings.Under("cohort", err)
	}
	info, err := path.Stat()
	if err != nil {
		return nil, settings.Problemf("cohort", "%s: %v", path, err)
	}
	if e.root = path; !info.IsDir() {
		if e.root = path.Dir(); recordings.IsImage(path) || !cohorts.IsManifest(path) && (e.request.Label == "" || e.request.ByEvent() || e.labelsOptional) {
			e.likeManifest = recordings.IsText(path) && len(tables.NamesInHeader(path, "path", "subject", "participant_id")) > 0
			return cohorts.Single(path), nil
		}
	}
	if info.IsDir() && e.labelsOptional {
		if plain := plainFolder(path); plain != nil {
			return plain, nil
		}
	}
	r := e.request
	return cohorts.List(path, cohorts.Selection{Modality: r.Modality, Task: r.Task, Sessions: r.Sessions, Space: r.Space, Derivatives: r.Derivatives})
}

// shown returns a path relative to the cohort, so that outputs do not depend on where it lies.
func (e *Examined) shown(path string) string {
	return strings.ReplaceAll(path, strings.TrimSuffix(e.root.String(), "/")+"/", "")
}

// conclude numbers the subjects of the usable recordings, and gathers everyone's problems.
func (e *Examined) conclude() {
	e.Listed = len(e.members)
	for _, m := range e.members {
		for _, problem := range m.Problems {
			if problem.File != "" && problem.File != m.Path.String() {
				problem.Text = problem.File + ": " + problem.Text
			}
			problem.File = m.Path.String()
			e.Roster.Problems = append(e.Roster.Problems, problem)
		}
	}
	for i := range e.Roster.Problems {
		problem := &e.Roster.Problems[i]
		if e.root.String() != "." {
			problem.File, problem.Text = e.shown(problem.File), e.shown(problem.Text)
		}
	}
	e.members = slices.DeleteFunc(e.members, func(m *member) bool { return !m.usable() })
	subjects := map[string]int{}
	for _, m := range e.members {
		if _, seen := subjects[m.Subject]; !seen {
			subjects[m.Subject] = len(subjects)
		}
		m.entry.Subject = subjects[m.Subject]
		e.Cohort.Recordings = append(e.Cohort.Recordings, m.entry)
		e.Roster.Entries = append(e.Roster.Entries, cohort.Entry{Subject: m.Subject, File: cmp.Or(e.shown(m.Path.String()), m.Path.Base())})
	}
}

// onEveryCore runs work for each index, and stops at the first error.
func onEveryCore(ctx context.Context, count int, work func(i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0) + 1) // one may be waiting for a disk or a bucket
	for i := 0; i < count && running.Err() == nil; i++ {
		group.Go(func() error { return guard.Run(func() error { return work(i) }) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
