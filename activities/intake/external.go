package intake

import (
	"context"
	"errors"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/settings"
)

// testMark precedes the names from a test cohort, which may be those of the training cohort too.
const testMark = "test:"

// ExamineLike reads a new cohort, to be prepared exactly as trained was. The request says only how
// to find and read it, and how its labels are spelt. Labels are optional: a recording without one
// of the classes has the class -1, and one without a value in a column has no such cell. Errors
// are as for Examine.
func (x *Examiner) ExamineLike(ctx context.Context, request *cohort.Request, trained *cohort.Cohort) (*Examined, error) {
	if count := len(request.Classes); count > 0 && count != len(trained.Classes) {
		return nil, settings.Problemf("classes", "must match the model's classes one for one, in their order: %s", strings.Join(trained.Classes, ", "))
	}
	return x.watch(ctx, &Examined{request: request, trained: trained, labelsOptional: true})
}

// adopt takes everything that decides the preparation from the trained cohort.
func (e *Examined) adopt() {
	t := e.trained
	e.Cohort = &cohort.Cohort{
		Revision: cohort.Revision, Cutting: t.Cutting, Preprocess: t.Preprocess, Encoder: t.Encoder, Channels: t.Channels,
		Space: t.Space, Region: t.Region, Classes: t.Classes, ByEvent: t.ByEvent, AllowExclusion: e.request.AllowExclusion,
	}
	if e.classes = e.request.Classes; len(e.classes) == 0 {
		e.classes = t.Classes
	}
}

// addTest appends the test cohort to one that is already settled, and so cannot be changed by it.
func (x *Examiner) addTest(ctx context.Context, e *Examined) error {
	test, err := x.watch(ctx, &Examined{request: e.request.TestRequest(), trained: e.Cohort, training: e})
	if _, isOutage := errors.AsType[*files.Outage](err); isOutage {
		return err
	} else if err != nil {
		return settings.Under("test", err)
	}
	subjects := e.Cohort.Subjects()
	for i, r := range test.Cohort.Recordings {
		entry := test.Roster.Entries[i]
		if entry.File = testMark + entry.File; e.request.Test.OtherPeople {
			entry.Subject = testMark + entry.Subject
		}
		r.External, r.Subject = true, subjects+r.Subject
		e.Cohort.Recordings, e.Roster.Entries = append(e.Cohort.Recordings, r), append(e.Roster.Entries, entry)
	}
	for _, problem := range test.Roster.Problems {
		problem.File = testMark + problem.File
		e.Roster.Problems = append(e.Roster.Problems, problem)
	}
	for _, phrase := range test.Roster.Unselected {
		e.Roster.Unselected = append(e.Roster.Unselected, phrase+" in the test cohort")
	}
	e.members, e.Listed = append(e.members, test.members...), e.Listed+test.Listed
	return nil
}

// refuseOverlap refuses the recordings and people of a test cohort that would be trained on.
func (e *Examined) refuseOverlap() {
	owners, subjects := map[uint64]*member{}, map[string]bool{}
	for _, m := range e.training.members {
		subjects[subjectKey(m.Subject)] = true
		for _, mark := range m.fingerprints() {
			owners[mark] = m
		}
	}
	// Whoever has one recording in both cohorts is in both, whatever they are called.
	twins, trainedOn := map[*member]*member{}, map[string]bool{}
	for _, m := range e.members {
		for _, mark := range m.fingerprints() {
			if owners[mark] != nil {
				twins[m], trainedOn[m.Subject] = owners[mark], true
			}
		}
	}
	for _, m := range e.members {
		switch {
		case twins[m] != nil:
			m.refuse("the same recording is in the training cohort, as %s", e.training.shown(twins[m].Path.String()))
		case trainedOn[m.Subject]:
			m.refuse("another recording of subject %s is in the training cohort", m.Subject)
		case subjects[subjectKey(m.Subject)] && !e.training.request.Test.OtherPeople:
			m.refuse("subject %s is also in the training cohort; if that is someone else, set test.other_people: true", m.Subject)
		}
	}
}

// subjectKey returns what sub-007, Sub-7 and 7 share.
func subjectKey(subject string) string {
	return cohort.LabelKey(strings.TrimPrefix(strings.ToLower(subject), "sub-"))
}
