package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync/atomic"

	"github.com/lesionlab/lesionlab/infra/formats/delimited"
	"github.com/lesionlab/lesionlab/infra/formats/recordings"
	"github.com/lesionlab/lesionlab/models/recording"
)

// surveyed is what one pass through a file showed. It has a signal or an image, or else an error.
type surveyed struct {
	err error

	header *recording.Header
	signal *recording.Survey

	image  *recording.Image
	voxels *recording.ImageSurvey
}

// survey reads every file, also those that are already refused, so that all problems show at once.
func (x *Examiner) survey(ctx context.Context, e *Examined) error {
	var done atomic.Int64
	return onEveryCore(ctx, len(e.members), func(i int) error {
		if err := e.outage(); err != nil {
			return err
		}
		m := e.members[i]
		m.text = delimited.Options{Rate: cmp.Or(m.Rate, e.request.RecordedRate), Decimal: e.request.Decimal, Names: e.request.ColumnNames}
		key := fmt.Sprintf("%q %#v %t", m.Path, m.text, e.Cohort.ByEvent)
		known, found := x.surveys.Load(key)
		if !found {
			known, _ = x.surveys.LoadOrStore(key, e.read(m))
		}
		switch m.surveyed = known.(*surveyed); {
		case m.err != nil && !m.usable() && errors.Is(m.err, fs.ErrNotExist): // the listing has said why
		case m.err != nil:
			m.refuse("%v", m.err)
		case (m.image != nil) != e.Cohort.HasImages() && e.trained != nil:
			m.refuse("is not %s, as the training cohort is", map[bool]string{true: "an image", false: "EEG"}[e.Cohort.HasImages()])
			m.surveyed = &surveyed{}
		case (m.image != nil) != e.Cohort.HasImages():
			m.refuse("the cohort mixes images and EEG; choose one with modality")
			m.surveyed = &surveyed{}
		}
		if x.Progress != nil {
			x.Progress(int(done.Add(1)), len(e.members))
		}
		return nil
	})
}

func (e *Examined) read(m *member) *surveyed {
	s := &surveyed{}
	if _, s.err = m.Path.Stat(); s.err != nil {
		return s
	}
	if recordings.IsImage(m.Path) {
		reader, err := recordings.OpenImage(m.Path)
		if s.err = err; err != nil {
			return s
		}
		defer reader.Close()
		if s.voxels, s.err = recording.SurveyOfImage(reader); s.err == nil {
			s.image = s.voxels.Image
		}
		return s
	}
	reader, err := recordings.Open(m.Path, m.text)
	if s.err = err; err != nil {
		return s
	}
	defer reader.Close()
	if s.signal, s.err = recording.SurveyOf(reader); s.err == nil {
		if s.header = s.signal.Header; !e.Cohort.ByEvent {
			s.header.Annotations = nil
		}
	}
	return s
}

// findDuplicates refuses both copies of a recording that two subjects share, since neither can be
// trusted, and the later copy of one subject's.
func (e *Examined) findDuplicates() {
	owners := map[uint64]*member{}
	for _, m := range e.members {
		var first *member
		for _, mark := range m.fingerprints() {
			if owner := owners[mark]; owner == nil {
				owners[mark] = m
			} else if owner != m {
				first = cmp.Or(first, owner)
			}
		}
		switch {
		case first == nil || !m.usable() && first.Path.String() == m.Path.String(): // the listing has said so
		case first.Subject != m.Subject:
			first.refuse("the same recording is also filed under subject %s, as %s", m.Subject, m.Path)
			m.refuse("the same recording is also filed under subject %s, as %s", first.Subject, first.Path)
		case first.entry.Class != m.entry.Class:
			first.refuse("has the label %s, but the same recording has %s as %s", first.label, m.label, m.Path)
			m.refuse("has the label %s, but the same recording has %s as %s", m.label, first.label, first.Path)
		default:
			m.refuse("the same recording as %s", first.Path)
		}
	}
}

// fingerprints returns keys, of which two copies of a recording share at least one.
func (m *member) fingerprints() []uint64 {
	switch {
	case m.image != nil:
		return []uint64{m.voxels.Digest}
	case m.header != nil:
		return m.signal.Fingerprints(m.channels)
	}
	return nil
}

// listed joins the first few names.
func listed(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
